package dev.drain.internal.workers;

import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.ThreadFactory;

import org.jspecify.annotations.Nullable;

import org.springframework.core.task.SimpleAsyncTaskExecutor;
import org.springframework.core.task.VirtualThreadTaskExecutor;

import dev.drain.internal.policy.Internals;
import dev.drain.internal.policy.TaskRunner;

/**
 * A {@link SimpleAsyncTaskExecutor}, which is what Spring Boot uses with virtual threads.
 * It is tracked by its thread factory: a task decorator would count rejected tasks too.
 */
final class SimpleAsyncResource extends ThreadPerTaskResource {

	private final SimpleAsyncTaskExecutor executor;

	private SimpleAsyncResource(String name, SimpleAsyncTaskExecutor executor, Workplace workplace) {
		super(name, workplace);
		this.executor = executor;
	}

	static @Nullable TaskRunner of(String name, SimpleAsyncTaskExecutor executor, Workplace workplace) {
		if (Boolean.TRUE.equals(Internals.field(executor, "cancelRemainingTasksOnClose", Boolean.class))) {
			return null;
		}
		SimpleAsyncResource resource = new SimpleAsyncResource(name, executor, workplace);
		ThreadFactory factory = threadFactoryOf(executor);
		// The executor ignores its factory while it is set to make virtual threads itself
		executor.setVirtualThreads(false);
		executor.setThreadFactory((task) -> factory.newThread(resource.track(task)));
		return resource;
	}

	static ThreadFactory threadFactoryOf(SimpleAsyncTaskExecutor executor) {
		if (Internals.field(executor, "virtualThreadDelegate", Object.class) != null) {
			return new VirtualThreadTaskExecutor(executor.getThreadNamePrefix()).getVirtualThreadFactory();
		}
		return Objects.requireNonNullElse(executor.getThreadFactory(), executor::createThread);
	}

	@Override
	public Duration configuredWait() {
		return Duration.ofMillis(
				Objects.requireNonNullElse(Internals.field(this.executor, "taskTerminationTimeout", Long.class), 0L));
	}

	@Override
	public Duration stockWait(Duration phase) {
		return configuredWait().isZero() ? phase : configuredWait();
	}

	@Override
	public void stopWaiting() {
		this.executor.setTaskTerminationTimeout(0);
	}

	@Override
	public void abandon() {
		stopWaiting();
		super.abandon();
	}

}
