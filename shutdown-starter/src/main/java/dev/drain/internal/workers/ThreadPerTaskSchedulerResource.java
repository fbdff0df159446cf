package dev.drain.internal.workers;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ScheduledThreadPoolExecutor;

import org.jspecify.annotations.Nullable;

import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.scheduling.concurrent.SimpleAsyncTaskScheduler;

import dev.drain.internal.policy.Callers;
import dev.drain.internal.policy.Internals;
import dev.drain.internal.policy.Resource;

/**
 * A {@link SimpleAsyncTaskScheduler}, which is what Spring Boot uses with virtual
 * threads. Two small pools keep its time, and each firing gets a thread of its own.
 */
final class ThreadPerTaskSchedulerResource extends SpringExecutorResource {

	private ThreadPerTaskSchedulerResource(String name, List<Resource> parts, ConfigurableApplicationContext context) {
		super(name, parts, context);
	}

	static @Nullable Resource of(String name, SimpleAsyncTaskScheduler scheduler,
			ConfigurableApplicationContext context, Callers callers) {
		List<Resource> parts = new ArrayList<>();
		for (String field : List.of("triggerExecutor", "fixedDelayExecutor")) {
			ScheduledThreadPoolExecutor pool = Internals.field(scheduler, field, ScheduledThreadPoolExecutor.class);
			// The thread of a pool that has one would be taken for a task
			if (pool == null || pool.getPoolSize() > 0) {
				return null;
			}
			pool.setThreadFactory(ThreadPerTaskResource.threadFactoryOf(scheduler));
			parts.add(new ScheduledPoolResource(name, pool, callers));
		}
		Optional.ofNullable(ThreadPerTaskResource.of(name, scheduler, callers)).ifPresent(parts::add);
		return new ThreadPerTaskSchedulerResource(name, parts, context);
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
