package dev.drain.internal.workers;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ScheduledThreadPoolExecutor;

import org.jspecify.annotations.Nullable;

import org.springframework.scheduling.concurrent.SimpleAsyncTaskScheduler;

import dev.drain.internal.policy.Internals;
import dev.drain.internal.policy.TaskRunner;

/**
 * A {@link SimpleAsyncTaskScheduler}, which is what Spring Boot uses with virtual
 * threads. Two small pools keep its time, and each firing gets a thread of its own.
 */
final class SimpleAsyncSchedulerResource extends SpringExecutorResource {

	private SimpleAsyncSchedulerResource(String name, List<TaskRunner> parts, TriggerClock clock) {
		super(name, parts, clock);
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
		return new SimpleAsyncSchedulerResource(name, parts,
				TriggerClock.install(scheduler.getClock(), scheduler::setClock));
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
