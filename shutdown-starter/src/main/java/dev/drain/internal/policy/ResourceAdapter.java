package dev.drain.internal.policy;

import org.jspecify.annotations.Nullable;

/**
 * Recognises the beans of one technology.
 */
@FunctionalInterface
public interface ResourceAdapter {

	/**
	 * Return a resource that drains the bean.
	 * @param name the bean's name
	 * @param bean the singleton, which may be a proxy
	 * @return the resource, or {@code null} if the bean is not of this technology
	 */
	@Nullable Resource adapt(String name, Object bean);

	/**
	 * Return what the application must use as a bean that has been adapted, for its work
	 * to be seen.
	 * @param name the bean's name
	 * @param bean the singleton
	 * @return an object of the same public types
	 */
	default Object standIn(String name, Object bean) {
		return bean;
	}

}
