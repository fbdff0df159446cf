package dev.drain.internal.context;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.List;

import org.jspecify.annotations.Nullable;

import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/**
 * Finds the method that stops a bean which the user has named in a group, and for which
 * Spring has no callback.
 */
public final class StopMethod {

	private static final List<String> NAMES = List.of("close", "stop", "shutdown", "destroy");

	private StopMethod() {
	}

	/**
	 * Return the first of those public methods without parameters that a bean has.
	 * @param bean the bean
	 * @return the method, if any
	 */
	public static @Nullable Method of(Object bean) {
		for (String name : NAMES) {
			Method method = ClassUtils.getMethodIfAvailable(bean.getClass(), name, new Class<?>[0]);
			if (method != null) {
				return ClassUtils.getInterfaceMethodIfPossible(method, bean.getClass());
			}
		}
		return null;
	}

	static void call(Object bean) throws Exception {
		Method method = of(bean);
		if (method != null) {
			ReflectionUtils.makeAccessible(method);
			try {
				method.invoke(bean);
			}
			catch (InvocationTargetException ex) {
				ReflectionUtils.rethrowException(ex.getTargetException());
			}
		}
	}

}
