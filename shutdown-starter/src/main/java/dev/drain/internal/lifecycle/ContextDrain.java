package dev.drain.internal.lifecycle;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

import org.jspecify.annotations.Nullable;

import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.support.DefaultSingletonBeanRegistry;
import org.springframework.boot.availability.ApplicationAvailability;
import org.springframework.boot.availability.AvailabilityChangeEvent;
import org.springframework.boot.availability.ReadinessState;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.Lifecycle;
import org.springframework.scheduling.config.OneTimeTask;
import org.springframework.scheduling.config.ScheduledTask;
import org.springframework.scheduling.config.ScheduledTaskHolder;

import dev.drain.DrainGroup;
import dev.drain.internal.policy.Failure;
import dev.drain.internal.policy.Holds;
import dev.drain.internal.policy.Progress;
import dev.drain.internal.policy.Relay;
import dev.drain.internal.policy.Resource;
import dev.drain.internal.policy.ShutdownPolicy;
import dev.drain.internal.policy.TaskRunner;

/**
 * The drain of one application context, from the top. Spring calls in three times as it
 * closes: with the closed event, to stop lifecycle beans, and to destroy. A thread that
 * takes over after a hang makes the same calls, and the {@link Relay} skips what is done.
 */
public final class ContextDrain {

	private static final String DESTROY_CALLBACK = "drain.destroyBeans";

	private final ConfigurableApplicationContext context;

	private final ConfigurableListableBeanFactory beanFactory;

	private final ShutdownPolicy policy;

	private final Progress progress;

	private final Relay relay;

	private final Holds holds;

	private final Dependencies dependencies;

	private final Disposables disposables;

	private final ResourceDrain resources;

	private final SwallowedFailures swallowedFailures;

	private volatile LateBeans late = new LateBeans(List.of(), List.of());

	private volatile Supplier<Map<String, Lifecycle>> lifecycleBeans = this::namedLifecycleBeans;

	private volatile @Nullable LifecycleStop lifecycleStop;

	private volatile @Nullable DestroyOrder destroyOrder;

	private volatile boolean begun;

	public ContextDrain(ConfigurableApplicationContext context, ShutdownPolicy policy, Progress progress, Holds holds) {
		this.context = context;
		this.beanFactory = context.getBeanFactory();
		this.policy = policy;
		this.progress = progress;
		this.relay = policy.relay();
		this.holds = holds;
		this.dependencies = new Dependencies(this.beanFactory);
		this.disposables = new Disposables((DefaultSingletonBeanRegistry) this.beanFactory);
		this.resources = new ResourceDrain(policy, progress, this.dependencies,
				new Holders(this.beanFactory, this.disposables));
		this.swallowedFailures = new SwallowedFailures(context, this.relay, progress);
	}

	public void closeLast(LateBeans late) {
		this.late = late;
	}

	void stopLifecycleBeansFrom(Supplier<Map<String, Lifecycle>> lifecycleBeans) {
		this.lifecycleBeans = lifecycleBeans;
	}

	boolean hasBegun() {
		return this.begun;
	}

	/**
	 * Take readiness down, serve through the delay, and stop the intake.
	 */
	void begin(Duration delay) {
		if (!this.begun) {
			this.begun = true;
			this.policy.onDrainStarted();
			this.swallowedFailures.watch();
			this.disposables.runFirst(DESTROY_CALLBACK, this::destroyBeans);
			refuseTraffic();
			if (!delay.isZero()) {
				this.relay.await(this.policy.waits().pause(delay));
			}
		}
		this.progress.enter(DrainGroup.WEB);
		this.relay.once("@Scheduled", "is being cancelled", this::cancelScheduledMethods);
		this.resources.stopIntake();
	}

	/**
	 * On whatever scheduler they run, and without interrupting one that is running.
	 */
	private void cancelScheduledMethods() {
		for (ScheduledTaskHolder holder : this.beanFactory.getBeansOfType(ScheduledTaskHolder.class, false, false)
			.values()) {
			for (ScheduledTask task : holder.getScheduledTasks()) {
				if (!(task.getTask() instanceof OneTimeTask)) {
					task.cancel(false);
				}
			}
		}
	}

	private void refuseTraffic() {
		// A context with a web server has seen to it already
		if (this.beanFactory.getSingleton("applicationAvailability") instanceof ApplicationAvailability availability
				&& availability.getReadinessState() == ReadinessState.ACCEPTING_TRAFFIC && this.context.isClosed()) {
			try {
				AvailabilityChangeEvent.publish(this.context, ReadinessState.REFUSING_TRAFFIC);
			}
			catch (RuntimeException ex) {
				this.progress.fail(new Failure.Threw("a listener for readiness", null, ex));
			}
		}
	}

	void stopLifecycleBeans() {
		// Another listener for the closed event may have thrown before the starter's ran
		begin(Duration.ZERO);
		List<String> elsewhere = this.late.all();
		elsewhere.addAll(this.progress.settings().beans(DrainGroup.WEB));
		elsewhere.addAll(this.progress.settings().beans(DrainGroup.WORKERS));
		lifecycleStop().stopByPhase(elsewhere);
	}

	/**
	 * A coordinator's phase has come.
	 */
	void drain(DrainGroup group) {
		if (!this.begun) {
			// A pause, a stop or a checkpoint, all of which are Spring's business
			return;
		}
		this.progress.enter(group);
		if (group == DrainGroup.STORES) {
			// Again, to be ahead of lazy beans that were created during the drain
			this.disposables.runFirst(DESTROY_CALLBACK, this::destroyBeans);
			return;
		}
		if (group == DrainGroup.WORKERS) {
			// As Spring does for its pooled executors, since their stop() may end a loop
			lifecycleStop().stop(this.resources.holdersOfBusyExecutors());
		}
		this.resources.start(group);
		for (String name : this.progress.settings().beans(group)) {
			if (this.beanFactory.getSingleton(name) instanceof Lifecycle) {
				lifecycleStop().stop(List.of(name));
			}
			else {
				close(List.of(name));
			}
		}
		this.resources.await(group);
	}

	private void destroyBeans() {
		// Spring Boot clears Logback's filters in one of the last phases
		this.swallowedFailures.watch();
		try {
			drain(DrainGroup.WEB);
			drain(DrainGroup.WORKERS);
			this.progress.enter(DrainGroup.STORES);
			DestroyOrder order = destroyOrder();
			windDown(order.executors());
			close(order.ordinary());
			this.resources.await(DrainGroup.STORES);
			this.resources.finish(this.holds, this::closeEarly);
			close(order.stores());
			this.progress.endGroup();
			close(order.telemetry());
		}
		catch (Throwable ex) {
			// Spring would swallow it, and destroy the rest in its own order
			this.progress.fail(new Failure.Threw("the drain", this.progress.group(), ex));
		}
		this.swallowedFailures.unwatch();
		this.policy.onDrainFinished();
	}

	/**
	 * Destroy the holders of executors, and wait for each executor after its own.
	 */
	private void windDown(List<String> names) {
		Map<String, Resource> awaited = this.resources.awaited();
		for (String name : names) {
			if (awaited.get(name) instanceof TaskRunner runner && destroyOrder().comesLater(name)) {
				this.resources.windDown(runner, this::closeEarly);
			}
			else {
				close(List.of(name));
			}
		}
		this.resources.awaitExecutors(names);
	}

	private void close(List<String> names) {
		Map<String, Resource> awaited = this.resources.awaited();
		LifecycleStop lifecycleStop = lifecycleStop();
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
		eligible.addAll(destroyOrder().executors());
		eligible.addAll(destroyOrder().ordinary());
		eligible.removeAll(this.resources.awaited().keySet());
		this.late.all().forEach(eligible::remove);
		close(this.dependencies.dependentsFirst(beans, new HashSet<>()::add)
			.stream()
			.filter(eligible::contains)
			.toList());
	}

	private void destroy(String name) throws Exception {
		if (this.disposables.contains(name)) {
			this.disposables.destroy(name);
		}
		else if (this.beanFactory.getSingleton(name) instanceof AutoCloseable closeable) {
			closeable.close();
		}
	}

	/**
	 * Go through all that is left, in place of a thread that is stuck in {@code close()}.
	 */
	void resume() {
		stopLifecycleBeans();
		this.beanFactory.destroySingletons();
	}

	private LifecycleStop lifecycleStop() {
		LifecycleStop lifecycleStop = this.lifecycleStop;
		if (lifecycleStop == null) {
			lifecycleStop = new LifecycleStop(this.policy, this.progress, this.dependencies, this.lifecycleBeans.get(),
					this.resources::awaitIntake);
			this.lifecycleStop = lifecycleStop;
		}
		return lifecycleStop;
	}

	private DestroyOrder destroyOrder() {
		DestroyOrder order = this.destroyOrder;
		if (order == null) {

			List<String> storeDrainables = new ArrayList<>();
			List<String> workers = new ArrayList<>();
			for (Resource resource : this.resources.awaited().values()) {
				if (resource.group() == DrainGroup.WORKERS && !isNamed(resource.beanName())) {
					workers.add(resource.beanName());
				}
				if (resource.group() == DrainGroup.STORES && !isNamed(resource.beanName())) {
					storeDrainables.add(resource.beanName());
				}
			}

			Collections.reverse(storeDrainables);
			List<String> newestFirst = this.disposables.newestFirst();
			newestFirst.remove(DESTROY_CALLBACK);
			order = DestroyOrder.of(this.dependencies, newestFirst, this.resources.executorsLeft(), storeDrainables,
					workers, this.late);
			this.destroyOrder = order;
		}
		return order;
	}

	private boolean isNamed(String name) {
		for (List<String> names : this.progress.settings().beans().values()) {
			if (names.contains(name)) {
				return true;
			}
		}
		return false;
	}

	/**
	 * Under an application's own processor, only the beans that it names are the drain's
	 * to stop.
	 */
	private Map<String, Lifecycle> namedLifecycleBeans() {
		Map<String, Lifecycle> beans = new LinkedHashMap<>();
		for (List<String> names : this.progress.settings().beans().values()) {
			for (String name : names) {
				if (this.beanFactory.getSingleton(name) instanceof Lifecycle bean) {
					beans.put(name, bean);
				}
			}
		}
		return beans;
	}

}
