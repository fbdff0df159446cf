package dev.drain.internal.workers;

import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;

import org.jspecify.annotations.Nullable;

import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.support.AbstractBeanDefinition;
import org.springframework.core.task.SimpleAsyncTaskExecutor;
import org.springframework.core.task.VirtualThreadTaskExecutor;
import org.springframework.scheduling.concurrent.ExecutorConfigurationSupport;
import org.springframework.scheduling.concurrent.SimpleAsyncTaskScheduler;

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

	private final Workplace workplace;

	private final ConfigurableListableBeanFactory beanFactory;

	private final Set<Object> adapted = Collections.synchronizedSet(Collections.newSetFromMap(new IdentityHashMap<>()));

	private final Map<String, Object> standIns = new ConcurrentHashMap<>();

	ExecutorAdapter(Workplace workplace) {
		this.workplace = workplace;
		this.beanFactory = workplace.context().getBeanFactory();
	}

	@Override
	public @Nullable Resource adapt(String name, Object bean) {
		// A mock would never terminate
		if (!(bean instanceof Executor) || bean.getClass().getName().contains("$MockitoMock$")) {
			return null;
		}
		Layers layers = Layers.of(bean);
		// One executor can be a bean under two names
		if (this.adapted.contains(layers.executor())) {
			return null;
		}
		Resource resource = (layers.executor() instanceof ExecutorService service) ? plain(name, bean, service, layers)
				: springs(name, layers);
		if (resource != null) {
			this.adapted.add(layers.executor());
		}
		return resource;
	}

	@Override
	public Object standIn(String name, Object bean) {
		return this.standIns.getOrDefault(name, bean);
	}

	private @Nullable Resource springs(String name, Layers layers) {
		Object bean = layers.executor();
		if (bean instanceof ExecutorConfigurationSupport executor) {
			// There is none before it is initialised, which nobody does for a wrapped one
			ThreadPoolExecutor pool = Internals.field(executor, "executor", ThreadPoolExecutor.class);
			if (pool == null) {
				return null;
			}
			ThreadPoolResource resource = pool(name, pool);
			return (resource instanceof ScheduledPoolResource scheduler)
					? new TaskSchedulerResource(executor, scheduler, this.workplace.context())
					: new TaskExecutorResource(executor, resource, this.workplace.context());
		}
		if (bean instanceof SimpleAsyncTaskScheduler scheduler) {
			return SimpleAsyncSchedulerResource.of(name, scheduler, this.workplace);
		}
		if (bean instanceof SimpleAsyncTaskExecutor executor) {
			return SimpleAsyncResource.of(name, executor, this.workplace);
		}
		if (bean.getClass() == VirtualThreadTaskExecutor.class) {
			ThreadPerTaskResource resource = new ThreadPerTaskResource(name, this.workplace);
			return track(resource, VirtualExecutorTwin.of((VirtualThreadTaskExecutor) bean, resource), layers);
		}
		return null;
	}

	private @Nullable Resource plain(String name, Object bean, ExecutorService service, Layers layers) {
		// Nobody shuts down a pool that is only borrowed, and in tests the next context
		// may need it
		boolean mayShutDown = (bean instanceof ExecutorService) ? isShutDownInOrder(name)
				: this.workplace.process().owner() != null;
		if (!mayShutDown) {
			return null;
		}
		if (bean.getClass().getName().startsWith("java.") && bean == service) {
			// Its close() would wait again, even for the task that is exiting
			this.beanFactory.getMergedBeanDefinition(name).setDestroyMethodName("shutdown");
		}
		if (service.getClass().getName().equals(ThreadPerTaskServiceResource.TYPE)) {
			ThreadPerTaskServiceResource resource = new ThreadPerTaskServiceResource(name, service, this.workplace);
			return track(resource, resource.standIn(), layers);
		}
		return (service instanceof ThreadPoolExecutor pool) ? pool(name, pool)
				: new ExecutorServiceResource(name, service, this.workplace);
	}

	private Resource track(ThreadPerTaskResource resource, Executor standIn, Layers layers) {
		this.adapted.add(standIn);
		this.standIns.put(resource.name(), layers.track(resource, standIn));
		return resource;
	}

	private ThreadPoolResource pool(String name, ThreadPoolExecutor pool) {
		return (pool instanceof ScheduledThreadPoolExecutor scheduler)
				? new ScheduledPoolResource(name, scheduler, this.workplace)
				: new ThreadPoolResource(name, pool, this.workplace);
	}

	private boolean isShutDownInOrder(String name) {
		if (!this.beanFactory.containsBeanDefinition(name)) {
			return false;
		}
		String method = this.beanFactory.getMergedBeanDefinition(name).getDestroyMethodName();
		return method == null || ORDERLY_DESTROY_METHODS.contains(method);
	}

}
