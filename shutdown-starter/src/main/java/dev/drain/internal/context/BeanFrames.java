package dev.drain.internal.context;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.util.ClassUtils;

/**
 * Names the bean whose code a hung thread is inside of, or else the class, without
 * blocking.
 */
public final class BeanFrames {

	private static final List<String> FRAMEWORK = List.of("java.", "jdk.", "sun.", "io.micrometer.",
			"org.springframework.", "dev.drain.internal.");

	private BeanFrames() {
	}

	public static Optional<String> innermost(ConfigurableListableBeanFactory beanFactory, Thread thread) {
		Map<String, String> beans = new HashMap<>();
		for (String name : beanFactory.getSingletonNames()) {
			Object bean = beanFactory.getSingleton(name);
			if (bean != null) {
				beans.putIfAbsent(ClassUtils.getUserClass(bean).getName(), name);
			}
		}
		List<String> types = Stream.of(thread.getStackTrace())
			.map(StackTraceElement::getClassName)
			.filter((type) -> FRAMEWORK.stream().noneMatch(type::startsWith))
			.toList();
		return types.stream().map(beans::get).filter(Objects::nonNull).findFirst().or(() -> types.stream().findFirst());
	}

}
