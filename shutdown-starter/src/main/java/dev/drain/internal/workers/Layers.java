package dev.drain.internal.workers;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Executor;
import java.util.stream.Stream;

import org.jspecify.annotations.Nullable;

import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.aop.support.AopUtils;
import org.springframework.core.task.support.TaskExecutorAdapter;

import dev.drain.internal.policy.Internals;

/**
 * An executor bean, and what it wraps down to the executor itself.
 */
record Layers(List<Object> all) {

	/**
	 * The fields in which wrappers keep their executor, by the start of the class's name.
	 */
	private static final Map<String, String> WRAPPERS = Map.of("org.springframework.security.", "delegate",
			"io.micrometer.", "delegate", TaskExecutorAdapter.class.getName(), "concurrentExecutor",
			"org.springframework.scheduling.concurrent.ConcurrentTask", "adaptedExecutor");

	static Layers of(Object bean) {
		return new Layers(Stream.iterate(bean, Objects::nonNull, Layers::unwrap).toList());
	}

	private static @Nullable Object unwrap(Object wrapper) {
		Object target = AopProxyUtils.getSingletonTarget(wrapper);
		String field = fieldOf(wrapper);
		return (target == null && field != null) ? Internals.field(wrapper, field, Executor.class) : target;
	}

	private static @Nullable String fieldOf(Object wrapper) {
		return WRAPPERS.entrySet()
			.stream()
			.filter((known) -> wrapper.getClass().getName().startsWith(known.getKey()))
			.map(Map.Entry::getValue)
			.findFirst()
			.orElse(null);
	}

	Object executor() {
		return this.all.get(this.all.size() - 1);
	}

	/**
	 * Have the tasks pass through a resource that tracks them.
	 * @return the object that the application must use as the bean
	 */
	Object track(ThreadPerTaskResource resource, Executor standIn) {
		if (this.all.size() == 1) {
			return standIn;
		}
		Object wrapper = this.all.get(this.all.size() - 2);
		String field = fieldOf(wrapper);
		if (wrapper instanceof TaskExecutorAdapter adapter) {
			// The usual wrapper, and newer JVMs warn when a final field is set
			TaskDecorators.add(adapter, adapter::setTaskDecorator, resource::track);
		}
		else if (field != null && !AopUtils.isAopProxy(wrapper)) {
			Internals.set(wrapper, field, standIn);
		}
		return this.all.get(0);
	}

}
