package dev.drain.internal.policy;

import java.lang.reflect.Field;
import java.lang.reflect.Method;

import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

import org.springframework.util.ReflectionUtils;

/**
 * The starter's only reflection, for what Spring and the servers do not offer or have
 * moved between versions. A member that is not there gives {@code null}, and the drain
 * goes on without it.
 */
public final class Internals {

	private static final Log logger = LogFactory.getLog(Internals.class);

	private Internals() {
	}

	public static <T> @Nullable T field(Object target, String name, Class<T> type) {
		Field field = ReflectionUtils.findField(target.getClass(), name);
		if (field == null || !field.trySetAccessible()) {
			logMissing(target, name);
			return null;
		}
		return cast(ReflectionUtils.getField(field, target), type);
	}

	public static boolean hasField(Object target, String name) {
		Field field = ReflectionUtils.findField(target.getClass(), name);
		return field != null && field.trySetAccessible();
	}

	/**
	 * Return whether a field is sure to be {@code null}.
	 * @param target the object
	 * @param name the field's name
	 * @return {@code false} if the field is not there
	 */
	public static boolean isNull(Object target, String name) {
		return hasField(target, name) && field(target, name, Object.class) == null;
	}

	public static void set(Object target, String name, Object value) {
		Field field = ReflectionUtils.findField(target.getClass(), name);
		try {
			if (field != null && field.trySetAccessible()) {
				field.set(target, value);
			}
		}
		catch (IllegalAccessException ex) {
			logMissing(target, name);
		}
	}

	public static <T> @Nullable T call(Object target, String name, Class<T> type) {
		Method method = ReflectionUtils.findMethod(target.getClass(), name);
		if (method == null || !method.trySetAccessible()) {
			logMissing(target, name);
			return null;
		}
		return cast(ReflectionUtils.invokeMethod(method, target), type);
	}

	private static <T> @Nullable T cast(@Nullable Object value, Class<T> type) {
		return type.isInstance(value) ? type.cast(value) : null;
	}

	private static void logMissing(Object target, String name) {
		if (logger.isDebugEnabled()) {
			logger.debug(target.getClass().getName() + " has no accessible member '" + name + "'");
		}
	}

}
