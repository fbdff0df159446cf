package dev.drain.internal.threads;

import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ThreadPoolExecutor;

import org.springframework.context.ApplicationContextAware;
import org.springframework.context.ApplicationListener;
import org.springframework.context.SmartLifecycle;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.core.task.SimpleAsyncTaskExecutor;
import org.springframework.scheduling.TaskScheduler;
import org.springframework.scheduling.concurrent.ExecutorConfigurationSupport;

import dev.drain.DrainTurn;
import dev.drain.internal.engine.Budget;
import dev.drain.internal.support.Internals;

/**
 * One of Spring's executors or schedulers, which has a phase, settings for its wait, and
 * perhaps periodic tasks. Spring itself waits only until no task is running, whatever is
 * queued, and then drops the queue.
 */
final class SpringExecutorBean extends ExecutorBean {

	private final Object executor;

	private final Threads threads;

	private volatile Stop stop = Stop.NOT_YET;

	private volatile boolean periodicTasksEnded;

	SpringExecutorBean(String name, Object executor, List<Pool> pools, Threads threads) {
		super(name, pools, threads);
		this.executor = executor;
		this.threads = threads;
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
	 * stock Spring keeps them running or a member needs them.
	 */
	boolean keepsFiring() {
		return keepsFiringInStock()
				|| (isScheduler() && !this.periodicTasksEnded && this.threads.periodicTasks().areNeeded());
	}

	boolean keepsFiringInStock() {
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
			scheduler.setApplicationContext(new GenericApplicationContext(this.threads.context()));
		}
	}

	void endPeriodicTasks() {
		if (!isScheduler() || this.periodicTasksEnded) {
			return;
		}
		for (Pool pool : pools()) {
			if (pool instanceof ScheduledPool scheduler) {
				scheduler.endPeriodicTasks();
				if (Internals.WAITS_FOR_TASKS.isTrueOf(this.executor)) {
					scheduler.awaitThoseDueWithin(
							Budget.min(configuredDrainWait(), this.threads.engine().progress().untilCutOff(group())));
				}
			}
		}
		deliverClosedEvent();
		this.periodicTasksEnded = true;
		this.threads.lookout().expire();
	}

	@SuppressWarnings("unchecked")
	private void deliverClosedEvent() {
		if (this.executor instanceof ApplicationContextAware aware
				&& this.executor instanceof ApplicationListener<?> listener) {
			aware.setApplicationContext(this.threads.context());
			((ApplicationListener<ContextClosedEvent>) listener)
				.onApplicationEvent(new ContextClosedEvent(this.threads.context()));
		}
	}

	@Override
	public DrainTurn drainTurn() {
		return (this.executor instanceof SmartLifecycle) ? DrainTurn.AT_STOP : DrainTurn.ON_DEMAND;
	}

	/**
	 * Its phase has come. After the closed event a stop leaves it open, and only calls
	 * back when stock would go on.
	 */
	@Override
	public void stopIntake() {
		if (this.executor instanceof SmartLifecycle lifecycle) {
			// A lazy bean may be younger than the event
			endPeriodicTasks();
			deliverClosedEvent();
			this.stop = Stop.WAITING;
			lifecycle.stop(() -> this.stop = Stop.OVER);
			reconsider();
		}
	}

	// A holder that still runs closes with the stores, where stock would have stopped it
	// first
	@Override
	boolean isAwaitedByStock() {
		return this.stop == Stop.WAITING && !hasRunningHolder();
	}

	// A library's poller may block until its own stop, in the scheduler's phase
	@Override
	boolean isServing(Activity task) {
		return keepsFiring() || (mayBeServing() && !task.isInApplication());
	}

	@Override
	boolean mayBeServing() {
		return isScheduler() && this.stop == Stop.NOT_YET;
	}

	@Override
	boolean hasWork() {
		return !keepsFiring() && super.hasWork();
	}

	@Override
	public Duration configuredDrainWait() {
		Internals field = (this.executor instanceof SimpleAsyncTaskExecutor) ? Internals.TERMINATION_TIMEOUT
				: Internals.AWAIT_TERMINATION;
		return Budget.min(Duration.ofMillis(Objects.requireNonNullElse(field.of(this.executor, Long.class), 0L)),
				Budget.FOR_EVER);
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
