package dev.drain.internal.scan;

import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadFactory;
import java.util.function.BooleanSupplier;

import org.jspecify.annotations.Nullable;

/**
 * Something that runs tasks on threads, as far as its public methods and its thread
 * factory show them.
 */
public interface Pool {

	/**
	 * Return whether {@link #running()} is exact. If not, a thread scan must tell.
	 */
	boolean isCounted();

	int running();

	/**
	 * Return how many tasks are due, and wait for a thread.
	 */
	int queued();

	long completed();

	/**
	 * Return whether a queued task has to wait for a running one to end.
	 */
	default boolean isFull() {
		return false;
	}

	boolean owns(ThreadSample thread);

	/**
	 * Return whether {@link #owns} cannot tell.
	 */
	default boolean hidesItsThreads() {
		return false;
	}

	/**
	 * Return the threads that its factory has been seen to make.
	 */
	default List<Thread> threads() {
		return List.of();
	}

	default boolean isOf(ExecutorService executor) {
		return false;
	}

	/**
	 * Return whether plain Spring Boot waits for all its tasks as it destroys it.
	 */
	default boolean waitsInClose() {
		return false;
	}

	/**
	 * Return a test for whether the periodic tasks that are running now have finished
	 * those runs, as far as it can tell.
	 */
	default BooleanSupplier watchCurrentRuns() {
		return () -> false;
	}

	/**
	 * Drop the queue and interrupt the running tasks.
	 */
	void drop();

	/**
	 * Drop the queue, if it can be reached, and leave the running tasks alone.
	 */
	default void dropQueue() {
	}

	static @Nullable Pool owning(ThreadSample thread, List<Pool> pools) {
		for (Pool pool : pools) {
			if (pool.owns(thread)) {
				return pool;
			}
		}
		return null;
	}

	/**
	 * Shut an executor down, and release whoever waits for tasks that will never run.
	 */
	static void drop(ExecutorService executor) {
		cancel(executor.shutdownNow());
	}

	static void cancel(List<Runnable> tasks) {
		for (Runnable task : tasks) {
			if (task instanceof Future<?> future) {
				future.cancel(false);
			}
		}
	}

	/**
	 * Return the part of a thread's name that it shares with the others of its pool.
	 */
	static String withoutNumber(String threadName) {
		int end = threadName.length();
		while (end > 0 && Character.isDigit(threadName.charAt(end - 1))) {
			end--;
		}
		return threadName.substring(0, end);
	}

	/**
	 * Return that part for the threads of a factory, by having it make one that never
	 * runs.
	 */
	static String nameOfThreadsFrom(ThreadFactory factory) {
		Thread sample = factory.newThread(Thread::onSpinWait);
		return (sample != null) ? withoutNumber(sample.getName()) : "";
	}

}
