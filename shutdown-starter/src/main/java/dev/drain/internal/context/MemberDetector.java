package dev.drain.internal.context;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.BiConsumer;

import org.jspecify.annotations.Nullable;

import org.springframework.aop.scope.ScopedObject;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.context.SmartLifecycle;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;

import dev.drain.DrainAdapter;
import dev.drain.Drainable;
import dev.drain.internal.engine.Findings;
import dev.drain.internal.engine.LinkageErrorGuard;
import dev.drain.internal.engine.Members;

/**
 * Finds the singletons that take part in the drain, by themselves or through an adapter.
 * A lazy bean that nobody has asked for has no work to drain, and is left alone.
 */
public final class MemberDetector implements BeanPostProcessor, SmartLifecycle {

	private final ConfigurableListableBeanFactory beanFactory;

	private final Set<String> detected = ConcurrentHashMap.newKeySet();

	private final Queue<Runnable> beforeStart = new ConcurrentLinkedQueue<>();

	/**
	 * What factory beans have made so far, which is in no list of singletons.
	 */
	private final Map<String, Object> products = new ConcurrentHashMap<>();

	private volatile @Nullable BiConsumer<String, Object> detection;

	private volatile List<AdapterBean> adapters = List.of();

	public MemberDetector(ConfigurableListableBeanFactory beanFactory) {
		this.beanFactory = beanFactory;
	}

	/**
	 * Go through the singletons that exist, and from now on through each new one.
	 * @param members where to add what takes part
	 * @param findings where to report an adapter that does not fit
	 */
	public void detectFor(Members members, Findings findings) {
		List<String> names = new ArrayList<>(this.beanFactory.getBeansOfType(DrainAdapter.class).keySet());
		names.sort(Comparator.comparing(this::orderOf));
		this.adapters = names.stream()
			.map((name) -> new AdapterBean(name, this.beanFactory, members, findings))
			.toList();
		detectWith((name, bean) -> (bean instanceof Drainable own) ? own : adapt(name, bean), members);
	}

	/**
	 * Do the same with one adapter alone, which also decides on {@code Drainable} beans.
	 * @param adapter the adapter
	 * @param members where to add what takes part
	 */
	public void detectWith(DrainAdapter adapter, Members members) {
		BiConsumer<String, Object> detection = (name, bean) -> detect(name, bean, adapter, members);
		this.detection = detection;
		for (String name : this.beanFactory.getSingletonNames()) {
			Object bean = this.beanFactory.getSingleton(name);
			if (bean != null) {
				detection.accept(name, bean);
			}
		}
		this.products.forEach(detection);
		this.products.clear();
	}

	private int orderOf(String name) {
		Order order = this.beanFactory.findAnnotationOnBean(name, Order.class, false);
		return (this.beanFactory.getBean(name) instanceof Ordered ordered) ? ordered.getOrder()
				: ((order != null) ? order.value() : 0);
	}

	@Override
	public Object postProcessAfterInitialization(Object bean, String name) {
		BiConsumer<String, Object> detection = this.detection;
		if (!this.beanFactory.containsBeanDefinition(name)
				|| !this.beanFactory.getMergedBeanDefinition(name).isSingleton()) {
			return bean;
		}
		if (detection != null) {
			detection.accept(name, bean);
		}
		else if (this.beanFactory.containsSingleton(name)) {
			this.products.put(name, bean);
		}
		return bean;
	}

	private void detect(String name, Object bean, DrainAdapter adapter, Members members) {
		// A scoped proxy stands for instances that come and go
		if (!this.detected.contains(name) && !(bean instanceof ScopedObject)) {
			Drainable drainable = adapter.adapt(name, bean);
			if (drainable != null && this.detected.add(name)) {
				members.add(name, drainable);
			}
		}
	}

	private @Nullable Drainable adapt(String name, Object bean) {
		for (AdapterBean adapter : this.adapters) {
			LinkageErrorGuard guard = adapter.newGuard();
			Drainable drainable = adapter.adapt(name, bean, guard);
			if (drainable != null) {
				this.beforeStart.add(() -> guard.runIfItLinks(() -> adapter.beforeStart(bean)));
				return drainable;
			}
		}
		return null;
	}

	@Override
	public int getPhase() {
		return Integer.MIN_VALUE;
	}

	// Listener containers are registered after the singletons, in no fixed order
	@Override
	public void start() {
		this.beforeStart.forEach(Runnable::run);
	}

	@Override
	public void stop() {
	}

	@Override
	public boolean isRunning() {
		return false;
	}

}
