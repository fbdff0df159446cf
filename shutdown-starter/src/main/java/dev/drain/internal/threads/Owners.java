package dev.drain.internal.threads;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.function.Predicate;
import java.util.stream.Stream;

import org.jspecify.annotations.Nullable;

import org.springframework.aop.support.AopUtils;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.context.ApplicationListener;
import org.springframework.context.event.ApplicationListenerMethodAdapter;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.context.event.GenericApplicationListenerAdapter;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

import dev.drain.Drain;
import dev.drain.Drainable;

/**
 * Finds the bean that can end a task from start-up. A bean owns a task that began in its
 * class, or whose thread, worker object, pool or future it holds in a field. A lifecycle
 * bean also owns the tasks of the executors that it is injected with.
 * <p>
 * Only the method where the task began counts. A bean that the task merely calls would
 * otherwise be closed under it.
 */
final class Owners {

	private final ConfigurableListableBeanFactory beanFactory;

	private final ApplicationCode code;

	private final Predicate<String> hasPendingCallback;

	private final Map<Long, List<String>> holders = new ConcurrentHashMap<>();

	Owners(ConfigurableListableBeanFactory beanFactory, ApplicationCode code, Predicate<String> hasPendingCallback) {
		this.beanFactory = beanFactory;
		this.code = code;
		this.hasPendingCallback = hasPendingCallback;
	}

	/**
	 * Return the owner that is told of the stop first.
	 * @param pool the pool that the thread is known to belong to, if any
	 * @return the owner, or {@code null} if no bean that has the task is still to be told
	 */
	@Nullable Owner of(ThreadSample thread, @Nullable ExecutorBean executor, @Nullable Pool pool) {
		Owner owner = null;
		for (String name : this.holders.computeIfAbsent(thread.id(), (id) -> findHolders(thread, executor, pool))) {
			if (isNotifiedAtTheSignal(name)) {
				return new Owner(name, false);
			}
			owner = (owner == null && this.hasPendingCallback.test(name)) ? new Owner(name, true) : owner;
		}
		return owner;
	}

	private List<String> findHolders(ThreadSample thread, @Nullable ExecutorBean executor, @Nullable Pool pool) {
		List<String> holders = new ArrayList<>();
		if (executor != null) {
			holders.addAll(executor.lifecycleHolders(this.beanFactory));
		}
		this.code.beans().forEach((name, bean) -> {
			if (beganIn(bean, thread) || BeanFields.valuesIn(bean, this.code)
				.stream()
				.anyMatch((value) -> isTask(value, thread, executor, pool))) {
				holders.add(name);
			}
		});
		return holders;
	}

	private boolean isTask(Object value, ThreadSample thread, @Nullable ExecutorBean executor, @Nullable Pool pool) {
		if (value instanceof ExecutorService service) {
			// A single-thread executor does not show which thread is its own
			return executor == null && thread.activity().isOnAPool()
					&& ((pool != null) ? pool.isOf(service) : !(service instanceof ThreadPoolExecutor));
		}
		return value == thread.thread() || (value instanceof Future && thread.activity().isOnAPool())
				|| beganIn(value, thread);
	}

	private boolean beganIn(Object object, ThreadSample thread) {
		return Stream.<Class<?>>iterate(object.getClass(), Objects::nonNull, Class::getSuperclass)
			.anyMatch(thread.activity()::beganIn);
	}

	private boolean isNotifiedAtTheSignal(String name) {
		Object bean = this.beanFactory.getSingleton(name);
		return bean != null && (bean instanceof Drainable || listensForTheClose(bean)
				|| Stream.of(this.beanFactory.getDependenciesForBean(name))
					.anyMatch((dependency) -> this.beanFactory.getSingleton(dependency) instanceof Drain));
	}

	private static boolean listensForTheClose(Object bean) {
		if (bean instanceof ApplicationListener<?> listener
				&& new GenericApplicationListenerAdapter(listener).supportsEventType(ContextClosedEvent.class)) {
			return true;
		}
		Class<?> type = ClassUtils.getUserClass(AopUtils.getTargetClass(bean));
		return Stream.of(ReflectionUtils.getUniqueDeclaredMethods(type))
			.anyMatch((method) -> AnnotatedElementUtils.hasAnnotation(method, EventListener.class)
					&& new ApplicationListenerMethodAdapter("", type, method)
						.supportsEventType(ContextClosedEvent.class));
	}

	/**
	 * The owner of a task.
	 *
	 * @param beanName the bean's name
	 * @param endsItInACallback whether the bean learns of the stop only from its stop or
	 * destroy callback. Otherwise the task can end by itself after the signal
	 */
	record Owner(String beanName, boolean endsItInACallback) {

	}

}
