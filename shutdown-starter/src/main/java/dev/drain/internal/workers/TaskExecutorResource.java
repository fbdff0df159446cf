package dev.drain.internal.workers;

import java.time.Duration;
import java.util.List;
import java.util.Objects;

import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.scheduling.concurrent.ExecutorConfigurationSupport;

import dev.drain.internal.policy.Internals;
import dev.drain.internal.policy.Resource;

/**
 * One of Spring's pooled executors or schedulers. Spring itself waits only until no task
 * is running, whatever is queued, and then drops the queue.
 */
final class TaskExecutorResource extends SpringExecutorResource {

	private final ExecutorConfigurationSupport executor;

	private final ConfigurableApplicationContext context;

	TaskExecutorResource(ExecutorConfigurationSupport executor, Resource pool, ConfigurableApplicationContext context) {
		super(pool.name(), List.of(pool), context);
		this.executor = executor;
		this.context = context;
	}

	@Override
	public Turn turn() {
		if (this.executor.getPhase() < ExecutorConfigurationSupport.DEFAULT_PHASE) {
			return Turn.AFTER_HOLDERS;
		}
		// Either makes it skip its stop phase
		boolean late = isSet("waitForTasksToCompleteOnShutdown") || isSet("acceptTasksAfterContextClose");
		return late ? Turn.WITH_GROUP_UNLESS_HELD : Turn.WITH_GROUP;
	}

	@Override
	public Duration configuredWait() {
		return Duration.ofMillis(
				Objects.requireNonNullElse(Internals.field(this.executor, "awaitTerminationMillis", Long.class), 0L));
	}

	private boolean isSet(String flag) {
		return Boolean.TRUE.equals(Internals.field(this.executor, flag, Boolean.class));
	}

	@Override
	public void stopIntake() {
		super.stopIntake();
		// It misses the event if a listener ahead of it fails, and stop() then pauses it
		this.executor.onApplicationEvent(new ContextClosedEvent(this.context));
	}

	@Override
	public BeanStop beanStop() {
		return (this.executor.getPhase() == ExecutorConfigurationSupport.DEFAULT_PHASE) ? BeanStop.NOT_AWAITED
				: BeanStop.AWAITED;
	}

	@Override
	public void abandon() {
		this.executor.setAwaitTerminationMillis(0);
		super.abandon();
	}

}
