package dev.drain.internal.workers;

import java.util.concurrent.ThreadPoolExecutor;
import java.util.function.Predicate;

import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.scheduling.concurrent.ExecutorConfigurationSupport;

import dev.drain.internal.policy.Internals;

/**
 * One of Spring's pooled executors. Spring itself waits only until no task is running,
 * whatever is queued, and then drops the queue.
 */
class TaskExecutorResource extends ThreadPoolResource {

	private final ExecutorConfigurationSupport executor;

	private final ConfigurableApplicationContext context;

	private volatile boolean lateShutdown;

	TaskExecutorResource(String name, ExecutorConfigurationSupport executor, ThreadPoolExecutor pool,
			ConfigurableApplicationContext context, Predicate<Thread> isCaller) {
		super(name, pool, isCaller);
		this.executor = executor;
		this.context = context;
	}

	@Override
	public Turn turn() {
		if (this.executor.getPhase() < ExecutorConfigurationSupport.DEFAULT_PHASE) {
			return Turn.AFTER_HOLDERS;
		}
		return this.lateShutdown ? Turn.WITH_GROUP_UNLESS_HELD : Turn.WITH_GROUP;
	}

	/**
	 * Whether the user has asked that it stay open until it is destroyed.
	 */
	final boolean isLateShutdown() {
		return this.lateShutdown;
	}

	@Override
	public void stopIntake() {
		super.stopIntake();
		this.lateShutdown = isSet("waitForTasksToCompleteOnShutdown") || isSet("acceptTasksAfterContextClose");
		keepOpen();
		// It misses the event if a listener ahead of it fails, and stop() then pauses it
		this.executor.onApplicationEvent(new ContextClosedEvent(this.context));
	}

	/**
	 * See to it that requests in flight can still submit.
	 */
	void keepOpen() {
	}

	private boolean isSet(String flag) {
		return Boolean.TRUE.equals(Internals.field(this.executor, flag, Boolean.class));
	}

	@Override
	public boolean coversStopCallback() {
		return this.executor.getPhase() == ExecutorConfigurationSupport.DEFAULT_PHASE;
	}

	@Override
	public void abandon() {
		this.executor.setAwaitTerminationMillis(0);
		super.abandon();
	}

}
