package dev.drain.internal.threads;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;

import org.jspecify.annotations.Nullable;

import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.aop.scope.ScopedObject;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.support.AbstractBeanDefinition;
import org.springframework.beans.factory.support.RootBeanDefinition;

import dev.drain.Drainable;
import dev.drain.internal.support.Internals;

/**
 * The executor beans of a context. Their pools are watched from the moment that they are
 * initialised, since a loop may start on one before the last bean has been created.
 */
public final class ExecutorBeans implements BeanPostProcessor {

	private final ConfigurableListableBeanFactory beanFactory;

	private final PoolFinder finder = new PoolFinder();

	private final Map<String, List<Pool>> pools = new ConcurrentHashMap<>();

	private final Map<String, ExecutorBean> beans = new ConcurrentHashMap<>();

	public ExecutorBeans(ConfigurableListableBeanFactory beanFactory) {
		this.beanFactory = beanFactory;
	}

	@Override
	public Object postProcessAfterInitialization(Object bean, String name) {
		RootBeanDefinition definition = (bean instanceof Executor) ? definitionOf(name) : null;
		if (definition != null && definition.isSingleton()) {
			poolsOf(name, bean);

			if (bean instanceof ExecutorService && bean.getClass().getName().startsWith("java.")
					&& !this.beanFactory.isFactoryBean(name)
					&& AbstractBeanDefinition.INFER_METHOD.equals(definition.getDestroyMethodName())) {
				// Its close() would wait for what the drain has let go, such as a task
				// that is exiting
				definition.setDestroyMethodName("shutdown");
			}
		}
		return bean;
	}

	private @Nullable RootBeanDefinition definitionOf(String name) {
		return this.beanFactory.containsBeanDefinition(name)
				? (RootBeanDefinition) this.beanFactory.getMergedBeanDefinition(name) : null;
	}

	private List<Pool> poolsOf(String name, Object bean) {
		if (bean instanceof Executor executor && !(bean instanceof ScopedObject)) {
			this.pools.computeIfAbsent(name, (key) -> new CopyOnWriteArrayList<>()).addAll(this.finder.watch(executor));
		}
		return this.pools.getOrDefault(name, List.of());
	}

	@Nullable Drainable adapt(String name, Object bean, Threads threads) {
		List<Pool> pools = poolsOf(name, bean);
		if (pools.isEmpty()) {
			return null;
		}
		Object target = Objects.requireNonNullElse(AopProxyUtils.getSingletonTarget(bean), bean);
		ExecutorBean executor = SpringExecutorBean.isSprings(target)
				? new SpringExecutorBean(name, target, pools, threads) : new ExecutorBean(name, pools, threads);
		this.beans.put(name, executor);
		RootBeanDefinition definition = definitionOf(name);
		boolean cutShort = Internals.CANCELS_ON_CLOSE.isTrueOf(target)
				|| (definition != null && "shutdownNow".equals(definition.getDestroyMethodName()));
		if (cutShort || threads.engine().settings().ignores(name)) {
			executor.letGo();
		}
		return cutShort ? null : executor;
	}

	PoolFinder finder() {
		return this.finder;
	}

	Collection<ExecutorBean> all() {
		return this.beans.values();
	}

	Set<String> names() {
		return Set.copyOf(this.beans.keySet());
	}

	ExecutorBean named(String name) {
		return Objects.requireNonNull(this.beans.get(name));
	}

	void onStartUpEnded() {
		all().forEach(ExecutorBean::onStartUpEnded);
	}

	@Nullable ExecutorBean ownerOf(Sighting thread) {
		for (ExecutorBean executor : all()) {
			if (executor.poolOf(thread) != null) {
				return executor;
			}
		}
		return null;
	}

	List<Thread> threads() {
		return all().stream()
			.flatMap((executor) -> executor.pools().stream())
			.flatMap((pool) -> pool.threads().stream())
			.toList();
	}

	boolean anyHasWork() {
		return all().stream().anyMatch(ExecutorBean::hasWork);
	}

	boolean anyHidesItsThreads() {
		return all().stream().anyMatch(ExecutorBean::hidesItsThreads);
	}

	/**
	 * Return whether one that hides its threads has been shut down, and still has a task.
	 */
	boolean anyLingers() {
		return all().stream()
			.filter((executor) -> !executor.isLetGo())
			.flatMap((executor) -> executor.pools().stream())
			.anyMatch((pool) -> pool instanceof UncountedPool uncounted && uncounted.hidesItsThreads()
					&& uncounted.isLingering());
	}

}
