package dev.drain.autoconfigure;

import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;

import org.jspecify.annotations.Nullable;

import org.springframework.aot.hint.ExecutableMode;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.aot.hint.RuntimeHintsRegistrar;
import org.springframework.boot.context.properties.bind.BindableRuntimeHintsRegistrar;

import dev.drain.Drainable;
import dev.drain.internal.integration.LibraryTable;
import dev.drain.internal.integration.batch.BatchAdapter;
import dev.drain.internal.support.Internals;

/**
 * Hints for what the starter reaches by reflection.
 */
final class DrainRuntimeHints implements RuntimeHintsRegistrar {

	@Override
	public void registerHints(RuntimeHints hints, @Nullable ClassLoader classLoader) {
		BindableRuntimeHintsRegistrar.forTypes(DrainProperties.class).registerHints(hints);
		hints.proxies().registerJdkProxy(Drainable.class);
		for (Internals internal : Internals.values()) {
			register(hints, internal.member().find());
		}
		new LibraryTable(classLoader).reflectedMembers().forEach((member) -> register(hints, member));
		Method register = BatchAdapter.registrationMethod();
		if (register != null) {
			hints.reflection().registerMethod(register, ExecutableMode.INVOKE);
			hints.proxies().registerJdkProxy(register.getParameterTypes());
		}
	}

	private static void register(RuntimeHints hints, @Nullable Member member) {
		if (member instanceof Field field) {
			hints.reflection().registerField(field);
			// ReflectedMember.intercept may put a proxy in it
			if (field.getType().isInterface() && !field.getType().getName().startsWith("java.")) {
				hints.proxies().registerJdkProxy(field.getType());
			}
		}
		else if (member instanceof Method method) {
			hints.reflection().registerMethod(method, ExecutableMode.INVOKE);
		}
	}

}
