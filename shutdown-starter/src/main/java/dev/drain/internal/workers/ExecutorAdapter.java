package dev.drain.internal.workers;

import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.function.Predicate;

import org.jspecify.annotations.Nullable;

import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.support.AbstractBeanDefinition;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.task.SimpleAsyncTaskExecutor;
import org.springframework.scheduling.TaskScheduler;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;
import org.springframework.scheduling.concurrent.ThreadPoolTaskScheduler;

import dev.drain.internal.lifecycle.ResourceAdapter;
import dev.drain.internal.policy.Resource;

/**
 * Recognises executors. One that its owner has chosen to cut short, or not to shut down
 * at all, is left to that choice.
 */
public final class ExecutorAdapter implements ResourceAdapter {

	private static final Set<String> ORDERLY_DESTROY_METHODS = Set.of(AbstractBeanDefinition.INFER_METHOD, "shutdown",
			"close");

	private final ConfigurableApplicationContext context;

	private final Predicate<Thread> isCaller;

	private final Set<Object> adapted = Collections.synchronizedSet(Collections.newSetFromMap(new IdentityHashMap<>()));

	public ExecutorAdapter(ConfigurableApplicationContext context, Predicate<Thread> isCaller) {
		this.context = context;
		this.isCaller = isCaller;
	}

	@Override
	public @Nullable Resource adapt(String name, Object bean) {
		if (!(bean instanceof Executor)) {
			return null;
		}
		Object target = Objects.requireNonNullElse(AopProxyUtils.getSingletonTarget(bean), bean);
		// One executor can be a bean under two names
		if (this.adapted.contains(target)) {
			return null;
		}
		Resource resource = resourceFor(name, target);
		if (resource != null) {
			this.adapted.add(target);
		}
		return resource;
	}

	private @Nullable Resource resourceFor(String name, Object bean) {
		if (bean instanceof ThreadPoolTaskExecutor executor) {
			return new TaskExecutorResource(name, executor, executor.getThreadPoolExecutor(), this.context,
					this.isCaller);
		}
		if (bean instanceof ThreadPoolTaskScheduler scheduler
				&& scheduler.getScheduledExecutor() instanceof ThreadPoolExecutor pool) {
			return new TaskSchedulerResource(name, scheduler, pool, this.context, this.isCaller);
		}
		if (bean instanceof SimpleAsyncTaskExecutor executor && !(bean instanceof TaskScheduler)) {
			return ThreadPerTaskResource.of(name, executor, this.isCaller);
		}
		if (bean instanceof ExecutorService service && isShutDownInOrder(name)) {
			return (service instanceof ThreadPoolExecutor pool) ? new ThreadPoolResource(name, pool, this.isCaller)
					: new ExecutorServiceResource(name, service, this.isCaller);
		}
		return null;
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
