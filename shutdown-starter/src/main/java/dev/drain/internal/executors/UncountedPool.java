package dev.drain.internal.executors;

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

import dev.drain.internal.scan.Pool;
import dev.drain.internal.scan.ThreadSample;

/**
 * An executor whose running tasks only a thread scan can find. Some do not even show
 * which threads are theirs, such as the JDK's single-thread executors.
 */
final class UncountedPool implements Pool {

	private final Executor executor;

	private final @Nullable Predicate<ThreadSample> threads;

	UncountedPool(Executor executor) {
		this.executor = executor;
		this.threads = threadsOf(executor);
	}

	private static @Nullable Predicate<ThreadSample> threadsOf(Executor executor) {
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
	public boolean owns(ThreadSample thread) {
		return this.threads != null && this.threads.test(thread);
	}

	@Override
	public boolean isOf(ExecutorService executor) {
		return executor == this.executor;
	}

	/**
	 * Since Java 19, Spring calls {@code close()} on a fork-join pool and on a
	 * thread-per-task executor.
	 */
	@Override
	public boolean waitsInClose() {
		return !hidesItsThreads() && this.executor instanceof ExecutorService
				&& AutoCloseable.class.isAssignableFrom(ExecutorService.class);
	}

	@Override
	public void drop() {
		if (this.executor instanceof ExecutorService service) {
			Pool.drop(service);
		}
	}

}
