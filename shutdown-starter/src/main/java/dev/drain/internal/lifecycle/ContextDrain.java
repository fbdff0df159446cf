package dev.drain.internal.lifecycle;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

import org.jspecify.annotations.Nullable;

import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.support.DefaultSingletonBeanRegistry;
import org.springframework.boot.availability.ApplicationAvailability;
import org.springframework.boot.availability.AvailabilityChangeEvent;
import org.springframework.boot.availability.ReadinessState;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.Lifecycle;
import org.springframework.context.support.AbstractApplicationContext;

import dev.drain.DrainGroup;
import dev.drain.internal.policy.Failure;
import dev.drain.internal.policy.Holds;
import dev.drain.internal.policy.Progress;
import dev.drain.internal.policy.Relay;
import dev.drain.internal.policy.ShutdownPolicy;

/**
 * The drain of one application context, from the top. Spring calls in three times as it
 * closes: with the closed event, to stop lifecycle beans, and to destroy. A thread that
 * takes over after a hang makes the same calls, and the {@link Relay} skips what is done.
 */
public final class ContextDrain {

	private final ConfigurableApplicationContext context;

	private final ConfigurableListableBeanFactory beanFactory;

	private final ShutdownPolicy policy;

	private final Progress progress;

	private final Relay relay;

	private final Holds holds;

	private final Dependencies dependencies;

	private final ResourceDrain resources;

	private final BeanDestruction destruction;

	private final SwallowedFailures swallowedFailures;

	private volatile Supplier<Map<String, Lifecycle>> lifecycleBeans = this::namedLifecycleBeans;

	private volatile @Nullable LifecycleStop lifecycleStop;

	private volatile boolean begun;

	public ContextDrain(ConfigurableApplicationContext context, ShutdownPolicy policy, Progress progress, Holds holds) {
		this.context = context;
		this.beanFactory = context.getBeanFactory();
		this.policy = policy;
		this.progress = progress;
		this.relay = policy.relay();
		this.holds = holds;
		this.dependencies = new Dependencies(this.beanFactory);
		Disposables disposables = new Disposables((DefaultSingletonBeanRegistry) this.beanFactory);
		this.resources = new ResourceDrain(policy, progress, this.dependencies,
				new Holders(this.beanFactory, disposables));
		this.destruction = new BeanDestruction(this.beanFactory, policy, progress, disposables, this.resources,
				this::lifecycleStop);
		this.swallowedFailures = new SwallowedFailures(context, this.relay, progress);
	}

	public void closeLast(LateBeans late) {
		this.destruction.closeLast(late);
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
			this.destruction.takeOverWith(this::destroyBeans);
			refuseTraffic();
			if (!delay.isZero()) {
				this.relay.await(this.policy.waits().pause(delay));
			}
		}
		this.progress.enter(DrainGroup.WEB);
		this.resources.stopIntake();
		Object processor = this.beanFactory.getSingleton(AbstractApplicationContext.LIFECYCLE_PROCESSOR_BEAN_NAME);
		if (!(processor instanceof DrainLifecycleProcessor)) {
			// The application's own processor would stop them under their default limits
			this.resources.stopListeners();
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
		List<String> elsewhere = this.destruction.late().all();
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
			this.destruction.takeOverWith(this::destroyBeans);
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
				this.destruction.close(List.of(name));
			}
		}
		this.resources.await(group);
		if (group == DrainGroup.WEB) {
			this.resources.endPeriodicTasks((periodic) -> !periodic.keepsFiring());
		}
	}

	private void destroyBeans() {
		// Spring Boot clears Logback's filters in one of the last phases
		this.swallowedFailures.watch();
		try {
			drain(DrainGroup.WEB);
			drain(DrainGroup.WORKERS);
			this.progress.enter(DrainGroup.STORES);
			this.destruction.destroyAll(this.holds);
			this.relay.once("a reactive destroy method", "is reporting its failure",
					this.swallowedFailures::awaitLateOnes);
		}
		catch (Throwable ex) {
			// Spring would swallow it, and destroy the rest in its own order
			this.progress.fail(new Failure.Threw("the drain", this.progress.group(), ex));
		}
		this.swallowedFailures.unwatch();
		this.policy.onDrainFinished();
	}

	/**
	 * Go through all that is left, in place of a thread that is stuck in {@code close()}.
	 */
	void resume() {
		stopLifecycleBeans();
		this.beanFactory.destroySingletons();
	}

	/**
	 * Close a parent context, as one more step.
	 */
	void close(ConfigurableApplicationContext parent) {
		this.swallowedFailures.watch();
		this.relay.once("the parent context " + parent.getId(), "is closing", parent::close);
		this.swallowedFailures.unwatch();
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
