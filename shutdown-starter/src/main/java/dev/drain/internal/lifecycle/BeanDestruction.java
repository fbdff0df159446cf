package dev.drain.internal.lifecycle;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

import org.springframework.beans.factory.DisposableBean;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.util.function.SingletonSupplier;

import dev.drain.DrainGroup;
import dev.drain.internal.policy.Holds;
import dev.drain.internal.policy.Progress;
import dev.drain.internal.policy.Relay;
import dev.drain.internal.policy.Resource;
import dev.drain.internal.policy.ShutdownPolicy;
import dev.drain.internal.policy.TaskRunner;

/**
 * Destroys beans one at a time, each once the work that it stands for is finished.
 */
final class BeanDestruction {

	private static final String CALLBACK = "drain.destroyBeans";

	private final ConfigurableListableBeanFactory beanFactory;

	private final Progress progress;

	private final Relay relay;

	private final Dependencies dependencies;

	private final Disposables disposables;

	private final ResourceDrain resources;

	private final Supplier<LifecycleStop> lifecycleStop;

	private final Supplier<DestroyOrder> order = SingletonSupplier.of(this::decideOrder);

	private volatile LateBeans late = new LateBeans(List.of(), List.of());

	BeanDestruction(ConfigurableListableBeanFactory beanFactory, ShutdownPolicy policy, Progress progress,
			Disposables disposables, ResourceDrain resources, Supplier<LifecycleStop> lifecycleStop) {
		this.beanFactory = beanFactory;
		this.progress = progress;
		this.relay = policy.relay();
		this.dependencies = new Dependencies(beanFactory);
		this.disposables = disposables;
		this.resources = resources;
		this.lifecycleStop = lifecycleStop;
	}

	void closeLast(LateBeans late) {
		this.late = late;
	}

	LateBeans late() {
		return this.late;
	}

	/**
	 * Have Spring run an action ahead of all the destroy callbacks that it has now.
	 */
	void takeOverWith(DisposableBean action) {
		this.disposables.runFirst(CALLBACK, action);
	}

	void destroyAll(Holds holds) {
		DestroyOrder order = this.order.get();
		windDown(order);
		close(order.ordinary());
		this.resources.await(DrainGroup.STORES);
		this.resources.finish(holds, this::closeEarly);
		close(order.stores());
		this.progress.endGroup();
		close(order.telemetry());
	}

	/**
	 * Destroy the holders of executors, and wait for each executor after its own.
	 */
	private void windDown(DestroyOrder order) {
		Map<String, Resource> awaited = this.resources.awaited();
		for (String name : order.executors()) {
			if (awaited.get(name) instanceof TaskRunner runner && order.comesLater(name)) {
				this.resources.windDown(runner, this::closeEarly);
			}
			else {
				close(List.of(name));
			}
		}
		if (!order.executors().isEmpty()) {
			this.resources.awaitExecutors(order.executors());
		}
	}

	void close(List<String> names) {
		Map<String, Resource> awaited = this.resources.awaited();
		LifecycleStop lifecycleStop = this.lifecycleStop.get();
		for (String name : names) {
			Resource resource = awaited.get(name);
			if (resource != null && this.beanFactory.containsSingleton(name)) {
				this.resources.finish(resource, this::closeEarly);
			}
			if (lifecycleStop.isRunning(name)) {
				lifecycleStop.stop(List.of(name));
			}
			if (resource == null && this.progress.hasAbandoned(name) && this.late.stores().contains(name)) {
				// Its close would wait for the same server, in the other stores' time
				this.disposables.remove(name);
			}
			else if (this.disposables.contains(name) || isNamed(name)) {
				this.relay.once(name, "is closing", () -> destroy(name));
			}
		}
	}

	/**
	 * Close beans ahead of their turn, after those that depend on them. Resources, the
	 * stores and what the stores need are not taken along.
	 */
	private void closeEarly(List<String> beans) {
		Set<String> eligible = new HashSet<>(beans);
		eligible.addAll(this.order.get().executors());
		eligible.addAll(this.order.get().ordinary());
		eligible.removeAll(this.resources.awaited().keySet());
		this.late.all().forEach(eligible::remove);
		List<String> order = this.dependencies.dependentsFirst(beans, new HashSet<>()::add);
		order.retainAll(eligible);
		close(order);
	}

	private void destroy(String name) throws Exception {
		if (this.disposables.contains(name)) {
			this.disposables.destroy(name);
		}
		else if (this.beanFactory.getSingleton(name) instanceof AutoCloseable closeable) {
			closeable.close();
		}
	}

	private DestroyOrder decideOrder() {
		List<String> storeDrainables = resourcesIn(DrainGroup.STORES);
		Collections.reverse(storeDrainables);
		List<String> newestFirst = this.disposables.newestFirst();
		newestFirst.remove(CALLBACK);
		return DestroyOrder.of(this.dependencies, newestFirst, this.resources.executorsLeft(), storeDrainables,
				resourcesIn(DrainGroup.WORKERS), this.late);
	}

	private List<String> resourcesIn(DrainGroup group) {
		List<String> names = new ArrayList<>();
		for (Resource resource : this.resources.awaited().values()) {
			if (resource.group() == group && !isNamed(resource.beanName())) {
				names.add(resource.beanName());
			}
		}
		return names;
	}

	private boolean isNamed(String name) {
		for (List<String> names : this.progress.settings().beans().values()) {
			if (names.contains(name)) {
				return true;
			}
		}
		return false;
	}

}
