package dev.drain.internal.lifecycle;

import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Supplier;

import org.springframework.aop.scope.ScopedObject;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.context.SmartLifecycle;

import dev.drain.internal.policy.Progress;
import dev.drain.internal.policy.Resource;
import dev.drain.internal.policy.ResourceAdapter;

/**
 * Turns singletons into resources as they are created. A lazy bean that nobody has asked
 * for has no work to drain, and is left alone.
 */
public final class ResourceDetector implements BeanPostProcessor, SmartInitializingSingleton, SmartLifecycle {

	private final ConfigurableListableBeanFactory beanFactory;

	private final Supplier<Progress> progress;

	private final List<ResourceAdapter> adapters;

	private final Set<String> detected = ConcurrentHashMap.newKeySet();

	private final Queue<Resource> found = new ConcurrentLinkedQueue<>();

	private volatile boolean started;

	public ResourceDetector(ConfigurableListableBeanFactory beanFactory, Supplier<Progress> progress,
			List<ResourceAdapter> adapters) {
		this.beanFactory = beanFactory;
		this.progress = progress;
		this.adapters = adapters;
	}

	@Override
	public Object postProcessAfterInitialization(Object bean, String name) {
		if (this.beanFactory.containsBeanDefinition(name)
				&& this.beanFactory.getMergedBeanDefinition(name).isSingleton()) {
			return detect(name, bean);
		}
		return bean;
	}

	@Override
	public void afterSingletonsInstantiated() {
		// Some are registered ready-made, or created ahead of this post-processor
		for (String name : this.beanFactory.getSingletonNames()) {
			Object bean = this.beanFactory.getSingleton(name);
			if (bean != null) {
				detect(name, bean);
			}
		}
		this.started = true;
		publish();
	}

	@Override
	public int getPhase() {
		return Integer.MIN_VALUE;
	}

	// Listener containers are registered after the singletons, in no fixed order
	@Override
	public void start() {
		this.progress.get().resources().forEach(Resource::beforeStart);
	}

	@Override
	public void stop() {
	}

	@Override
	public boolean isRunning() {
		return false;
	}

	private Object detect(String name, Object bean) {
		// A scoped proxy stands for instances that come and go
		if (this.detected.contains(name) || bean instanceof ScopedObject) {
			return bean;
		}
		for (ResourceAdapter adapter : this.adapters) {
			Resource resource = adapter.adapt(name, bean);
			if (resource != null) {
				this.detected.add(name);
				this.found.add(resource);
				publish();
				return adapter.standIn(name, bean);
			}
		}
		return bean;
	}

	private void publish() {
		while (this.started) {
			Resource resource = this.found.poll();
			if (resource == null) {
				return;
			}
			this.progress.get().add(resource);
		}
	}

}
