package dev.drain.internal.adapter;

import org.springframework.boot.autoconfigure.condition.ConditionOutcome;
import org.springframework.boot.autoconfigure.condition.SpringBootCondition;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.core.env.Environment;
import org.springframework.core.type.AnnotatedTypeMetadata;

/**
 * Matches unless {@code drain.dry-run} is true.
 */
public final class OnSteeringCondition extends SpringBootCondition {

	@Override
	public ConditionOutcome getMatchOutcome(ConditionContext context, AnnotatedTypeMetadata metadata) {
		boolean dryRun = isDryRun(context.getEnvironment());
		return new ConditionOutcome(!dryRun, "drain.dry-run is " + dryRun);
	}

	public static boolean isDryRun(Environment environment) {
		return Binder.get(environment).bind("drain.dry-run", Boolean.class).orElseGet(() -> false);
	}

}
