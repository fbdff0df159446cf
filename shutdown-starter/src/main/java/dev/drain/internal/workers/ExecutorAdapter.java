package dev.drain.internal.workers;

import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.stream.Stream;

import org.jspecify.annotations.Nullable;

import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.support.AbstractBeanDefinition;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.task.SimpleAsyncTaskExecutor;
import org.springframework.core.task.VirtualThreadTaskExecutor;
import org.springframework.core.task.support.TaskExecutorAdapter;
import org.springframework.scheduling.concurrent.ExecutorConfigurationSupport;
import org.springframework.scheduling.concurrent.SimpleAsyncTaskScheduler;
import org.springframework.util.CollectionUtils;

import dev.drain.internal.policy.Internals;
import dev.drain.internal.policy.Resource;
import dev.drain.internal.policy.ResourceAdapter;

/**
 * Recognises executors. One that its owner has chosen to cut short, or not to shut down
 * at all, is left to that choice.
 */
final class ExecutorAdapter implements ResourceAdapter {

	private static final Set<String> ORDERLY_DESTROY_METHODS = Set.of(AbstractBeanDefinition.INFER_METHOD, "shutdown",
			"close");

	/**
	 * The fields in which wrappers keep their executor, by the start of the class's name.
	 */
	private static final Map<String, String> WRAPPERS = Map.of("org.springframework.security.", "delegate",
			"io.micrometer.", "delegate", TaskExecutorAdapter.class.getName(), "concurrentExecutor",
			"org.springframework.scheduling.concurrent.ConcurrentTask", "adaptedExecutor");

	private final Workplace workplace;

	private final ConfigurableApplicationContext context;

	private final Set<Object> adapted = Collections.synchronizedSet(Collections.newSetFromMap(new IdentityHashMap<>()));

	ExecutorAdapter(Workplace workplace) {
		this.workplace = workplace;
		this.context = workplace.context();

	}

	@Override
	public @Nullable Resource adapt(String name, Object bean) {
		// A mock would never terminate
		if (!(bean instanceof Executor) || bean.getClass().getName().contains("$MockitoMock$")) {
			return null;
		}
		List<Object> layers = Stream.iterate(bean, Objects::nonNull, ExecutorAdapter::unwrap).toList();
		Object target = layers.get(layers.size() - 1);
		// One executor can be a bean under two names
		if (this.adapted.contains(target)) {
			return null;
		}
		// Nobody shuts down a pool that is only borrowed, and in tests the next context
		// may need it
		boolean mayShutDown = (bean instanceof ExecutorService) ? isShutDownInOrder(name)
				: target instanceof ExecutorService && this.workplace.process().owner() != null;
		Resource resource = resourceFor(name, layers, mayShutDown);
		if (resource != null) {
			this.adapted.add(target);
			this.adapted.add(Objects.requireNonNullElse(resource.standIn(), target));
			if (bean instanceof ExecutorService && bean.getClass().getName().startsWith("java.")) {
				// Its close() would wait again, even for the task that is exiting
				this.context.getBeanFactory().getMergedBeanDefinition(name).setDestroyMethodName("shutdown");
			}
		}
		return resource;
	}

	private static @Nullable Object unwrap(Object executor) {
		Object target = AopProxyUtils.getSingletonTarget(executor);
		for (Map.Entry<String, String> wrapper : WRAPPERS.entrySet()) {
			if (executor.getClass().getName().startsWith(wrapper.getKey())) {
				target = Internals.field(executor, wrapper.getValue(), Executor.class);
			}
		}
		return target;
	}

	/**
	 * Choose the resource.
	 * @param layers the bean, and what it wraps, down to the executor itself
	 */
	private @Nullable Resource resourceFor(String name, List<Object> layers, boolean mayShutDown) {
		Object bean = layers.get(layers.size() - 1);
		if (bean instanceof ExecutorConfigurationSupport executor) {
			// There is none before it is initialised, which nobody does for a wrapped one
			ThreadPoolExecutor pool = Internals.field(executor, "executor", ThreadPoolExecutor.class);
			return (pool != null) ? new TaskExecutorResource(executor, poolResource(name, pool), this.context) : null;
		}
		if (bean instanceof SimpleAsyncTaskScheduler scheduler) {
			return SimpleAsyncSchedulerResource.of(name, scheduler, this.workplace);
		}
		if (bean instanceof SimpleAsyncTaskExecutor executor) {
			return SimpleAsyncResource.of(name, executor, this.workplace);
		}
		if (layers.size() == 1 && bean.getClass() == VirtualThreadTaskExecutor.class) {
			return new VirtualExecutorResource(name, (VirtualThreadTaskExecutor) bean, this.workplace);
		}
		if (bean instanceof ExecutorService service && mayShutDown) {
			return serviceResource(name, service, layers);
		}
		return null;
	}

	private Resource serviceResource(String name, ExecutorService service, List<Object> layers) {
		if (service instanceof ThreadPoolExecutor pool) {
			return poolResource(name, pool);
		}
		TaskExecutorAdapter adapter = CollectionUtils.findValueOfType(layers, TaskExecutorAdapter.class);
		if (service.getClass().getName().equals(ThreadPerTaskServiceResource.TYPE)
				&& (layers.size() == 1 || adapter != null)) {
			return new ThreadPerTaskServiceResource(name, service, adapter, this.workplace);
		}
		return new ExecutorServiceResource(name, service, this.workplace.callers());
	}

	private ThreadPoolResource poolResource(String name, ThreadPoolExecutor pool) {
		return (pool instanceof ScheduledThreadPoolExecutor scheduler)
				? new ScheduledPoolResource(name, scheduler, this.workplace)
				: new ThreadPoolResource(name, pool, this.workplace);
	}

	private boolean isShutDownInOrder(String name) {
		ConfigurableListableBeanFactory beanFactory = this.context.getBeanFactory();
		if (!beanFactory.containsBeanDefinition(name)) {
			return false;
		}
		String method = beanFactory.getMergedBeanDefinition(name).getDestroyMethodName();
		return method == null || ORDERLY_DESTROY_METHODS.contains(method);
	}

}
