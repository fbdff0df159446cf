package dev.drain.internal.integration;

import java.lang.reflect.Field;

import org.jspecify.annotations.Nullable;

import org.springframework.util.ReflectionUtils;
import org.springframework.util.StringUtils;

/**
 * Reads a library's private fields. A field that is missing or has another type throws a
 * {@link LinkageError}, so the library is reported as not watched, like one whose public
 * API has changed.
 */
final class PrivateFields {

	private PrivateFields() {
	}

	/**
	 * Follow a path of field names, such as {@code worker.slotSupplier}.
	 * @return the last field's value, or {@code null} if any field on the path is null
	 */
	static <T> @Nullable T read(Object target, String path, Class<T> type) {
		Object value = target;
		for (String name : StringUtils.delimitedListToStringArray(path, ".")) {
			Field field = ReflectionUtils.findField(value.getClass(), name);
			if (field == null || !field.trySetAccessible()) {
				throw new NoSuchFieldError(name + " in " + value.getClass().getName());
			}
			value = ReflectionUtils.getField(field, value);
			if (value == null) {
				return null;
			}
		}
		if (!type.isInstance(value)) {
			throw new NoSuchFieldError(type.getSimpleName() + " " + path + " in " + target.getClass().getName());
		}
		return type.cast(value);
	}

	/**
	 * Follow a path of fields that are never null.
	 */
	static <T> T require(Object target, String path, Class<T> type) {
		T value = read(target, path, type);
		if (value == null) {
			throw new NoSuchFieldError(path + " in " + target.getClass().getName() + " is null");
		}
		return value;
	}

}
