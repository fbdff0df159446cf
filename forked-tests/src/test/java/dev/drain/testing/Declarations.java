package dev.drain.testing;

import java.lang.reflect.Field;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

import dev.drain.internal.adapter.Declaration;
import dev.drain.internal.adapter.Library;
import dev.drain.internal.adapter.ReflectedMember;

/**
 * Stands in for versions of a library that do not exist yet.
 */
public final class Declarations {

	private Declarations() {
	}

	/**
	 * Return whether a library is on the class path, by its auto-configuration's
	 * condition.
	 * @param library the library
	 * @return whether it is, which the core's always are
	 */
	public static boolean isPresent(Library library) {
		String name = library.getClass().getName();
		if (!name.endsWith("Library")) {
			return library.declarations().stream().anyMatch(Declaration::exists);
		}
		return Stream
			.of(ClassUtils.resolveClassName(name.replaceFirst("Library$", "DrainAutoConfiguration"), null)
				.getAnnotation(ConditionalOnClass.class)
				.name())
			.allMatch((marker) -> ClassUtils.isPresent(marker, null));
	}

	/**
	 * Have the starter miss a member or a class, as if the library had renamed it.
	 * @param declaration what to hide
	 * @return an action that brings it back
	 */
	public static Runnable hide(Declaration<?> declaration) {
		boolean isMember = declaration instanceof ReflectedMember;
		Field field = ReflectionUtils.findField(declaration.getClass(), isMember ? "member" : "owner");
		field.setAccessible(true);
		Object original = ReflectionUtils.getField(field, declaration);
		ReflectionUtils.setField(field, declaration, (Supplier<?>) Optional::empty);
		return () -> ReflectionUtils.setField(field, declaration, original);
	}

}
