package dev.drain.autoconfigure;

import org.springframework.boot.autoconfigure.condition.ConditionOutcome;
import org.springframework.boot.autoconfigure.condition.SpringBootCondition;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.core.env.Environment;
import org.springframework.core.type.AnnotatedTypeMetadata;

/**
 * Matches unless {@code drain.enabled} is false. {@code @ConditionalOnProperty} would
 * take {@code yes}, or a slip of the finger, for false.
 */
final class OnDrainEnabledCondition extends SpringBootCondition {

	@Override
	public ConditionOutcome getMatchOutcome(ConditionContext context, AnnotatedTypeMetadata metadata) {
		boolean enabled = isEnabled(context.getEnvironment());
		return new ConditionOutcome(enabled, "drain.enabled is " + enabled);
	}

	static boolean isEnabled(Environment environment) {
		return Binder.get(environment).bind("drain.enabled", Boolean.class).orElseGet(() -> true);
	}

}
