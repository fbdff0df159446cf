package dev.drain.internal.workers;

import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;

import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.scheduling.concurrent.ExecutorConfigurationSupport;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;

import dev.drain.internal.policy.Internals;

/**
 * One of Spring's pooled executors. Spring itself waits only until no task is running,
 * whatever is queued, and then drops the queue.
 */
class TaskExecutorResource extends SpringExecutorResource {

	private final ExecutorConfigurationSupport executor;

	private final ThreadPoolResource pool;

	private final ConfigurableApplicationContext context;

	private final AtomicBoolean listening = new AtomicBoolean();

	TaskExecutorResource(ExecutorConfigurationSupport executor, ThreadPoolResource pool,
			ConfigurableApplicationContext context) {
		super(pool.name(), List.of(pool));
		this.executor = executor;
		this.pool = pool;
		this.context = context;
	}

	@Override
	public Turn turn() {
		if (this.executor.getPhase() < ExecutorConfigurationSupport.DEFAULT_PHASE) {
			return Turn.AFTER_HOLDERS;
		}
		// Spring would not have waited for the tasks that keep coming
		return (skipsItsStopPhase() || this.pool.hasBeenHandedMore()) ? Turn.WITH_GROUP_UNLESS_HELD : Turn.WITH_GROUP;
	}

	final boolean skipsItsStopPhase() {
		return isSet("waitForTasksToCompleteOnShutdown") || isSet("acceptTasksAfterContextClose");
	}

	final boolean isSet(String flag) {
		return Boolean.TRUE.equals(Internals.field(this.executor, flag, Boolean.class));
	}

	@Override
	public Duration configuredWait() {
		return Duration.ofMillis(
				Objects.requireNonNullElse(Internals.field(this.executor, "awaitTerminationMillis", Long.class), 0L));
	}

	@Override
	public Duration stockWait(Duration phase) {
		if (!skipsItsStopPhase()) {
			return phase.plus(configuredWait());
		}
		return configuredWait().isZero() ? phase : configuredWait();
	}

	@Override
	public void stopIntake() {
		super.stopIntake();
		beforeTheClosedEvent();
	}

	void beforeTheClosedEvent() {
		endSupply();
		// It misses the event if a listener ahead of it fails, and stop() then pauses it
		this.executor.onApplicationEvent(new ContextClosedEvent(this.context));
	}

	@Override
	public void fence() {
		if (!(this.executor instanceof ThreadPoolTaskExecutor tasks)) {
			return;
		}
		if (this.listening.compareAndSet(false, true)) {
			TaskDecorators.add(tasks, tasks::setTaskDecorator, this.pool::onSubmission);
		}
		// Otherwise Spring would wait for the outsiders' tasks too
		if (skipsItsStopPhase() || this.pool.hasOneThread()) {
			this.pool.fenceOffOutsiders();
		}
	}

	@Override
	public BeanStop beanStop() {
		return (this.executor.getPhase() == ExecutorConfigurationSupport.DEFAULT_PHASE) ? BeanStop.NOT_AWAITED
				: BeanStop.AWAITED;
	}

	@Override
	public void stopWaiting() {
		this.executor.setAwaitTerminationMillis(0);
	}

	@Override
	public void abandon() {
		stopWaiting();
		super.abandon();
	}

}
