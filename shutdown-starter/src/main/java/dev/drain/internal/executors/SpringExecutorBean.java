package dev.drain.internal.executors;

import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.function.Supplier;

import org.jspecify.annotations.Nullable;

import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.context.ApplicationContextAware;
import org.springframework.context.ApplicationListener;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.Lifecycle;
import org.springframework.context.SmartLifecycle;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.core.task.SimpleAsyncTaskExecutor;
import org.springframework.scheduling.TaskScheduler;
import org.springframework.scheduling.concurrent.ExecutorConfigurationSupport;

import dev.drain.DrainTurn;
import dev.drain.internal.adapter.ReflectedMember;
import dev.drain.internal.engine.Deadlines;
import dev.drain.internal.engine.Internals;
import dev.drain.internal.engine.Progress;
import dev.drain.internal.engine.Settings;
import dev.drain.internal.process.ManagedProcess;
import dev.drain.internal.scan.Owners;
import dev.drain.internal.scan.Pool;
import dev.drain.internal.scan.ThreadFacts;
import dev.drain.internal.scan.ThreadScanner;
import dev.drain.internal.support.Durations;

/**
 * One of Spring's executors or schedulers, which has a phase, settings for its wait, and
 * perhaps periodic tasks. Spring itself waits only until no task is running, whatever is
 * queued, and then drops the queue.
 */
final class SpringExecutorBean extends ExecutorBean {

	private final Object executor;

	private final ConfigurableApplicationContext context;

	private final Deadlines deadlines;

	private final PeriodicTasks periodicTasks;

	private volatile Stop stop = Stop.NOT_YET;

	private volatile boolean periodicTasksEnded;

	SpringExecutorBean(String name, Object executor, List<Pool> pools, ThreadScanner scanner, ManagedProcess process,
			Supplier<Settings> settings, Deadlines deadlines, Progress progress, ConfigurableApplicationContext context,
			PeriodicTasks periodicTasks) {
		super(name, pools, scanner, process, settings, deadlines, progress);
		this.executor = executor;
		this.context = context;
		this.deadlines = deadlines;
		this.periodicTasks = periodicTasks;
	}

	static boolean isSprings(Object executor) {
		return executor instanceof ExecutorConfigurationSupport || executor instanceof SimpleAsyncTaskExecutor;
	}

	boolean isScheduler() {
		return this.executor instanceof TaskScheduler;
	}

	private boolean skipsItsStopPhase() {
		return Internals.WAITS_FOR_TASKS.isTrueOf(this.executor)
				|| Internals.ACCEPTS_AFTER_CLOSE.isTrueOf(this.executor);
	}

	/**
	 * Return whether it has periodic tasks that end only after the other work, since
	 * plain Spring Boot keeps them running or a member needs them.
	 */
	boolean keepsFiring() {
		return keepsFiringInPlainSpring()
				|| (isScheduler() && !this.periodicTasksEnded && this.periodicTasks.areNeeded());
	}

	boolean keepsFiringInPlainSpring() {
		return isScheduler() && skipsItsStopPhase() && !this.periodicTasksEnded;
	}

	@Override
	void onWebBegins() {
		super.onWebBegins();
		if (!isScheduler()) {
			// It misses the event if a listener ahead of it fails, and stop() then pauses
			// it
			deliverClosedEvent();
		}
		else if (this.executor instanceof ApplicationContextAware scheduler) {
			// The event ends its periodic tasks, but it heeds only its own context's
			scheduler.setApplicationContext(new GenericApplicationContext(this.context));
		}
	}

	void endPeriodicTasks() {
		if (!isScheduler() || this.periodicTasksEnded) {
			return;
		}
		for (ScheduledPool scheduler : schedulers()) {
			scheduler.endPeriodicTasks();
			if (Internals.WAITS_FOR_TASKS.isTrueOf(this.executor)) {
				scheduler
					.awaitThoseDueWithin(Durations.min(configuredDrainWait(), this.deadlines.untilCutOff(group())));
			}
		}
		deliverClosedEvent();
		this.periodicTasksEnded = true;
		reclassifyThreads();
	}

	@SuppressWarnings("unchecked")
	private void deliverClosedEvent() {
		if (this.executor instanceof ApplicationContextAware aware
				&& this.executor instanceof ApplicationListener<?> listener) {
			aware.setApplicationContext(this.context);
			((ApplicationListener<ContextClosedEvent>) listener)
				.onApplicationEvent(new ContextClosedEvent(this.context));
		}
	}

	@Override
	public DrainTurn drainTurn() {
		return (this.executor instanceof SmartLifecycle) ? DrainTurn.AT_STOP : DrainTurn.ON_DEMAND;
	}

	/**
	 * Its phase has come. After the closed event a stop leaves it open, and only calls
	 * back when plain Spring Boot would go on.
	 */
	@Override
	public void stopIntake() {
		if (this.executor instanceof SmartLifecycle lifecycle) {
			// A lazy bean may be younger than the event
			endPeriodicTasks();
			deliverClosedEvent();
			this.stop = Stop.WAITING;
			lifecycle.stop(() -> this.stop = Stop.OVER);
			reclassifyThreads();
		}
	}

	@Override
	public ThreadFacts.Place place() {
		// A holder that still runs closes with the stores, and Spring would have stopped
		// it first
		if (this.stop == Stop.WAITING && !hasRunningHolder()) {
			return ThreadFacts.Place.STOPPING_EXECUTOR;
		}
		return (isScheduler() && this.stop == Stop.NOT_YET) ? ThreadFacts.Place.SPRING_SCHEDULER
				: ThreadFacts.Place.EXECUTOR_BEAN;
	}

	// A wait for its tasks would see one run follow another
	@Override
	public int awaitedTasks() {
		return keepsFiring() ? 0 : super.awaitedTasks();
	}

	private boolean hasRunningHolder() {
		ConfigurableListableBeanFactory beanFactory = this.context.getBeanFactory();
		return lifecycleHolders(beanFactory).stream()
			.anyMatch((name) -> beanFactory.getSingleton(name) instanceof Lifecycle holder && holder.isRunning());
	}

	@Override
	public boolean isAwaitedBySpringBefore(Owners.@Nullable Owner owner) {
		ConfigurableListableBeanFactory beanFactory = this.context.getBeanFactory();
		boolean ownerStopsFirst = owner != null && (lifecycleHolders(beanFactory).contains(owner.beanName())
				|| (beanFactory.getSingleton(owner.beanName()) instanceof SmartLifecycle smart
						&& smart.getPhase() >= ExecutorConfigurationSupport.DEFAULT_PHASE));
		return this.executor instanceof ExecutorConfigurationSupport && !skipsItsStopPhase() && !ownerStopsFirst;
	}

	@Override
	boolean isAwaitedByPlainSpring() {
		return !configuredDrainWait().isZero()
				|| (this.executor instanceof ExecutorConfigurationSupport && !skipsItsStopPhase());
	}

	@Override
	public boolean interruptsAsItIsDestroyed() {
		return true;
	}

	@Override
	public Duration configuredDrainWait() {
		ReflectedMember field = (this.executor instanceof SimpleAsyncTaskExecutor) ? Internals.TERMINATION_TIMEOUT
				: Internals.AWAIT_TERMINATION;
		return Durations.min(Duration.ofMillis(Objects.requireNonNullElse(field.of(this.executor, Long.class), 0L)),
				Durations.FOR_EVER);
	}

	@Override
	public Duration drainLimit(Duration phaseTimeout) {
		// Of a scheduler on virtual threads, only the tasks with a fixed delay hold up
		// its phase
		boolean inPhase = (this.executor instanceof SimpleAsyncTaskExecutor)
				? Internals.FIXED_DELAY_POOL.of(this.executor) instanceof ThreadPoolExecutor pool
						&& pool.getActiveCount() > 0
				: !skipsItsStopPhase();
		return (inPhase || configuredDrainWait().isZero()) ? phaseTimeout.plus(configuredDrainWait())
				: configuredDrainWait();
	}

	@Override
	public void onDrainGivenUp(boolean dropWork) {
		if (this.executor instanceof ExecutorConfigurationSupport pooled) {
			pooled.setAwaitTerminationMillis(0);
		}
		else if (this.executor instanceof SimpleAsyncTaskExecutor simple) {
			simple.setTaskTerminationTimeout(0);
		}
		super.onDrainGivenUp(dropWork);
	}

	private enum Stop {

		NOT_YET, WAITING, OVER

	}

}
