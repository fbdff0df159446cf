package dev.drain.internal.threads;

import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinWorkerThread;
import java.util.function.Predicate;
import java.util.function.Supplier;

import org.jspecify.annotations.Nullable;

import org.springframework.core.task.VirtualThreadTaskExecutor;
import org.springframework.util.ObjectUtils;
import org.springframework.util.function.SingletonSupplier;

/**
 * An executor whose running tasks only a look can find. Some do not even show which
 * threads are theirs, such as the JDK's single-thread executors.
 */
final class UncountedPool implements Pool {

	private final Executor executor;

	private final @Nullable Predicate<Sighting> threads;

	UncountedPool(Executor executor) {
		this.executor = executor;
		this.threads = threadsOf(executor);
	}

	private static @Nullable Predicate<Sighting> threadsOf(Executor executor) {
		if (executor instanceof ForkJoinPool pool) {
			return (thread) -> thread.thread() instanceof ForkJoinWorkerThread worker && worker.getPool() == pool;
		}
		if (executor instanceof VirtualThreadTaskExecutor virtual) {
			Supplier<String> name = SingletonSupplier
				.of(() -> Pool.nameOfThreadsFrom(virtual.getVirtualThreadFactory()));
			return (thread) -> !thread.name().isEmpty() && Pool.withoutNumber(thread.name()).equals(name.get());
		}
		if (executor.getClass().getName().equals("java.util.concurrent.ThreadPerTaskExecutor")) {
			return (thread) -> thread.container()
				.equals(executor.getClass().getName() + "@" + ObjectUtils.getIdentityHexString(executor));
		}
		return null;
	}

	@Override
	public boolean hidesItsThreads() {
		return this.threads == null;
	}

	/**
	 * Return whether it has been shut down, and something is keeping it from terminating.
	 */
	boolean isLingering() {
		return this.executor instanceof ExecutorService service && service.isShutdown() && !service.isTerminated();
	}

	@Override
	public boolean isCounted() {
		return false;
	}

	@Override
	public int running() {
		return (this.executor instanceof ForkJoinPool pool) ? pool.getActiveThreadCount() : 0;
	}

	@Override
	public int queued() {
		return (this.executor instanceof ForkJoinPool pool)
				? (int) (pool.getQueuedSubmissionCount() + pool.getQueuedTaskCount()) : 0;
	}

	@Override
	public long completed() {
		return 0;
	}

	@Override
	public boolean owns(Sighting thread) {
		return this.threads != null && this.threads.test(thread);
	}

	@Override
	public boolean isPlain() {
		return !(this.executor instanceof VirtualThreadTaskExecutor);
	}

	@Override
	public void drop() {
		if (this.executor instanceof ExecutorService service) {
			Pool.drop(service);
		}
	}

}
