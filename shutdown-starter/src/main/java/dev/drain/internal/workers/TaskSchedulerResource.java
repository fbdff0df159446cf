package dev.drain.internal.workers;

import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.scheduling.concurrent.ExecutorConfigurationSupport;

import dev.drain.internal.policy.Periodic;

/**
 * Spring's pooled scheduler.
 */
final class TaskSchedulerResource extends TaskExecutorResource implements Periodic {

	private final ScheduledPoolResource pool;

	private final ClosedEvent<?> closedEvent;

	TaskSchedulerResource(ExecutorConfigurationSupport scheduler, ScheduledPoolResource pool,
			ConfigurableApplicationContext context) {
		super(scheduler, pool, context);
		this.pool = pool;
		this.closedEvent = new ClosedEvent<>(scheduler, context);
	}

	@Override
	void beforeTheClosedEvent() {
		if (!keepsFiring()) {
			this.closedEvent.putOff();
		}
	}

	@Override
	public boolean keepsFiring() {
		return skipsItsStopPhase();
	}

	@Override
	public void endPeriodicTasks() {
		endSupply();
		if (isSet("waitForTasksToCompleteOnShutdown")) {
			this.pool.awaitThoseDueWithin(configuredWait());
		}
		this.closedEvent.deliver();
	}

}
