package dev.drain.internal.scan;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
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
 * class, or whose thread, worker object or pool it holds in a field. A lifecycle bean
 * also owns the tasks of the executors that it is injected with.
 * <p>
 * Only the method where the task began counts. A bean that the task merely calls would
 * otherwise be closed under it.
 */
public final class Owners {

	private final ConfigurableListableBeanFactory beanFactory;

	private final ApplicationCode code;

	private final Callbacks callbacks;

	private final Map<Long, List<String>> holders = new ConcurrentHashMap<>();

	Owners(ConfigurableListableBeanFactory beanFactory, ApplicationCode code, Callbacks callbacks) {
		this.beanFactory = beanFactory;
		this.code = code;
		this.callbacks = callbacks;
	}

	/**
	 * Return the owner of a task.
	 * @param pool the pool that the thread is known to belong to, if any
	 * @return the owner, or {@code null} if no bean that has the task learns of the stop
	 */
	@Nullable Owner of(ThreadSample thread, @Nullable WatchedExecutor executor, @Nullable Pool pool) {
		List<String> holders = this.holders.computeIfAbsent(thread.id(), (id) -> findHolders(thread, executor, pool));
		List<String> pending = holders.stream().filter(this.callbacks::isPending).toList();
		Optional<String> notified = holders.stream().filter(this::isNotifiedAtTheSignal).findFirst();
		return notified.or(() -> pending.stream().findFirst())
			.or(() -> holders.stream().filter(this.callbacks::hasRun).findFirst())
			.map((name) -> new Owner(name, notified.isPresent(), pending))
			.orElse(null);
	}

	/**
	 * Return the beans that were found to have a task, whether or not they can end it.
	 */
	List<String> holdersOf(ThreadSample thread) {
		return this.holders.getOrDefault(thread.id(), List.of());
	}

	/**
	 * Return whether items are waiting in a concurrent queue of a task's bean or worker
	 * object.
	 */
	boolean hasQueuedItems(ThreadSample thread) {
		List<Object> values = new ArrayList<>();
		for (String name : holdersOf(thread)) {
			Object bean = this.code.beans().get(name);
			values.addAll((bean != null) ? BeanFields.valuesIn(bean, this.code) : List.of());
		}
		return values.stream()
			.flatMap((value) -> beganIn(value, thread) ? BeanFields.valuesIn(value, this.code).stream()
					: Stream.of(value))
			.flatMap((value) -> BeanFields.elementsOf(value, Queue.class::isInstance).stream())
			.anyMatch((value) -> value instanceof Queue<?> queue
					&& value.getClass().getPackageName().equals("java.util.concurrent") && queue.peek() != null);
	}

	private List<String> findHolders(ThreadSample thread, @Nullable WatchedExecutor executor, @Nullable Pool pool) {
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

	private boolean isTask(Object value, ThreadSample thread, @Nullable WatchedExecutor executor, @Nullable Pool pool) {
		if (value instanceof ExecutorService service) {
			return executor == null && pool != null && pool.isOf(service);
		}
		return value == thread.thread() || beganIn(value, thread);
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
	 * @param beanName the name of the bean that is told of the stop first
	 * @param notifiedAtTheSignal whether that bean learns of the stop without a stop or
	 * destroy callback
	 * @param pendingCallbacks the beans that have the task, and a callback that has not
	 * run yet
	 */
	public record Owner(String beanName, boolean notifiedAtTheSignal, List<String> pendingCallbacks) {

		boolean hasBeenTold() {
			return this.notifiedAtTheSignal || this.pendingCallbacks.isEmpty();
		}

	}

}
