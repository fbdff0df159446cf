package dev.drain.autoconfigure;

import java.lang.reflect.Field;
import java.lang.reflect.Method;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

import org.springframework.aot.hint.RuntimeHints;
import org.springframework.aot.hint.predicate.RuntimeHintsPredicates;

import dev.drain.internal.support.Internals;

import static org.assertj.core.api.Assertions.assertThat;

class DrainRuntimeHintsTests {

	@ParameterizedTest
	// These libraries are not on this class path. Their own tests check the members.
	@EnumSource(mode = EnumSource.Mode.MATCH_NONE, names = "(NACOS|ROCKETMQ|DUBBO|AXON)_.*")
	void memberIsDeclaredWhereAndAsTheStarterExpectsAndHasAHint(Internals internal) {
		RuntimeHints hints = new RuntimeHints();
		new DrainRuntimeHints().registerHints(hints, getClass().getClassLoader());
		Object member = internal.member().find();
		assertThat(member).as(internal.member()::toString).isNotNull();
		assertThat((member instanceof Method method) ? RuntimeHintsPredicates.reflection().onMethodInvocation(method)
				: RuntimeHintsPredicates.reflection().onFieldAccess((Field) member))
			.accepts(hints);
	}

}
