package dev.drain.internal.lifecycle;

import java.util.List;
import java.util.stream.Stream;

import org.springframework.aop.interceptor.AsyncExecutionInterceptor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.util.LinkedMultiValueMap;
import org.springframework.util.MultiValueMap;

/**
 * Finds the beans whose code a thread is inside of, without blocking.
 */
final class BeanFrames {

	private static final List<String> FRAMEWORK = List.of("java.", "jdk.", "io.micrometer.", "org.springframework.",
			"dev.drain.internal.");

	private static final String LAMBDA = "$$Lambda";

	private final MultiValueMap<String, String> beansByClass = new LinkedMultiValueMap<>();

	BeanFrames(ConfigurableListableBeanFactory beanFactory) {
		MultiValueMap<String, String> lambdas = new LinkedMultiValueMap<>();
		for (String name : beanFactory.getSingletonNames()) {
			Object bean = beanFactory.getSingleton(name);
			for (Class<?> type = (bean != null) ? bean.getClass() : null; type != null; type = type.getSuperclass()) {
				// The code of a lambda is in the class that declares it
				int lambda = type.getName().indexOf(LAMBDA);
				if (lambda >= 0) {
					lambdas.add(type.getName().substring(0, lambda), name);
				}
				else {
					this.beansByClass.add(type.getName(), name);
				}
			}
		}
		lambdas.forEach(this.beansByClass::putIfAbsent);
	}

	/**
	 * Return the names for each frame that is no framework's, from the innermost
	 * outwards. An {@code @Async} method is the last, since only task decorators lie
	 * beyond it.
	 */
	List<List<String>> of(Thread thread) {
		return Stream.of(thread.getStackTrace())
			.map(StackTraceElement::getClassName)
			.takeWhile((type) -> !type.equals(AsyncExecutionInterceptor.class.getName()))
			.filter((type) -> !type.contains(LAMBDA) && FRAMEWORK.stream().noneMatch(type::startsWith))
			.map(this::beansOf)
			.toList();
	}

	private List<String> beansOf(String type) {
		List<String> names = this.beansByClass.get(type);
		if (names != null) {
			return names;
		}
		int nested = type.lastIndexOf('$');
		return (nested > 0) ? beansOf(type.substring(0, nested)) : List.of();
	}

}
