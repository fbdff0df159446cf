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
	// Nacos is not on this class path, and NacosIT fails without its member
	@EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "NACOS_WAIT")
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
