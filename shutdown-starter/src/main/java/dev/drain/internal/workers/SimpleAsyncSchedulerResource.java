package dev.drain.internal.workers;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ScheduledThreadPoolExecutor;

import org.jspecify.annotations.Nullable;

import org.springframework.scheduling.concurrent.SimpleAsyncTaskScheduler;

import dev.drain.internal.policy.Internals;
import dev.drain.internal.policy.Periodic;
import dev.drain.internal.policy.TaskRunner;

/**
 * A {@link SimpleAsyncTaskScheduler}, which is what Spring Boot uses with virtual
 * threads. Two small pools keep its time, and each firing gets a thread of its own.
 */
final class SimpleAsyncSchedulerResource extends SpringExecutorResource implements Periodic {

	private final List<TaskRunner> parts;

	private final ClosedEvent<?> closedEvent;

	private SimpleAsyncSchedulerResource(String name, List<TaskRunner> parts, ClosedEvent<?> closedEvent) {
		super(name, parts);
		this.parts = parts;
		this.closedEvent = closedEvent;
	}

	static @Nullable TaskRunner of(String name, SimpleAsyncTaskScheduler scheduler, Workplace workplace) {
		List<TaskRunner> parts = new ArrayList<>();
		for (String field : List.of("triggerExecutor", "fixedDelayExecutor")) {
			ScheduledThreadPoolExecutor pool = Internals.field(scheduler, field, ScheduledThreadPoolExecutor.class);
			// The thread of a pool that has one would be taken for a task
			if (pool == null || pool.getPoolSize() > 0) {
				return null;
			}
			pool.setThreadFactory(SimpleAsyncResource.threadFactoryOf(scheduler));
			parts.add(new ScheduledPoolResource(name, pool, workplace));
		}
		Optional.ofNullable(SimpleAsyncResource.of(name, scheduler, workplace)).ifPresent(parts::add);
		return new SimpleAsyncSchedulerResource(name, parts, new ClosedEvent<>(scheduler, workplace.context()));
	}

	@Override
	public void stopIntake() {
		super.stopIntake();
		this.closedEvent.putOff();
	}

	@Override
	public boolean keepsFiring() {
		return false;
	}

	@Override
	public void endPeriodicTasks() {
		endSupply();
		this.closedEvent.deliver();
	}

	@Override
	public Duration configuredWait() {
		return this.parts.get(this.parts.size() - 1).configuredWait();
	}

	// Spring waits for the tasks with a fixed delay in its phase, and then for the others
	@Override
	public Duration stockWait(Duration phase) {
		boolean inPhase = configuredWait().isZero() || this.parts.get(1).isBusy();
		return (inPhase ? phase : Duration.ZERO).plus(configuredWait());
	}

	@Override
	public void stopWaiting() {
		this.parts.forEach(TaskRunner::stopWaiting);
	}

	@Override
	public Turn turn() {
		return Turn.WITH_GROUP_UNLESS_HELD;
	}

	@Override
	public BeanStop beanStop() {
		return BeanStop.NOT_AWAITED;
	}

}
