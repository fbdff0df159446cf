package dev.drain.internal.executors;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;

import org.jspecify.annotations.Nullable;

import org.springframework.aop.scope.ScopedObject;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.support.RootBeanDefinition;

import dev.drain.internal.scan.Pool;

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
		}
		return bean;
	}

	@Nullable RootBeanDefinition definitionOf(String name) {
		return this.beanFactory.containsBeanDefinition(name)
				? (RootBeanDefinition) this.beanFactory.getMergedBeanDefinition(name) : null;
	}

	List<Pool> poolsOf(String name, Object bean) {
		if (bean instanceof Executor executor && !(bean instanceof ScopedObject)) {
			this.pools.computeIfAbsent(name, (key) -> new CopyOnWriteArrayList<>()).addAll(this.finder.watch(executor));
		}
		return this.pools.getOrDefault(name, List.of());
	}

	void add(ExecutorBean executor) {
		this.beans.put(executor.name(), executor);
	}

	public PoolFinder finder() {
		return this.finder;
	}

	public Collection<ExecutorBean> all() {
		return this.beans.values();
	}

	public List<ExecutorBean> awaited() {
		List<ExecutorBean> awaited = new ArrayList<>(all());
		awaited.removeIf(ExecutorBean::isLetGo);
		return awaited;
	}

	public Set<String> names() {
		return Set.copyOf(this.beans.keySet());
	}

	public ExecutorBean named(String name) {
		return Objects.requireNonNull(this.beans.get(name));
	}

	public void onStartUpEnded() {
		all().forEach(ExecutorBean::onStartUpEnded);
	}

}
