package dev.drain.internal.executors;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Delayed;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionHandler;
import java.util.concurrent.RunnableScheduledFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

import org.jspecify.annotations.Nullable;

import dev.drain.internal.engine.Internals;
import dev.drain.internal.scan.Pool;
import dev.drain.internal.support.Durations;

/**
 * A {@link ScheduledThreadPoolExecutor}. A task that is not yet due is not work, unless
 * plain Spring Boot would wait for it.
 */
public final class ScheduledPool extends ThreadPool {

	private final ScheduledThreadPoolExecutor pool;

	private volatile @Nullable Future<?> placeholder;

	private volatile int cancelled;

	private volatile long awaitedUntil = System.nanoTime();

	ScheduledPool(ScheduledThreadPoolExecutor pool) {
		super(pool);
		this.pool = pool;
	}

	public static List<ScheduledPool> among(List<Pool> pools) {
		return pools.stream().filter(ScheduledPool.class::isInstance).map(ScheduledPool.class::cast).toList();
	}

	/**
	 * Count as work the one-time tasks that fall due within some time from now.
	 */
	void awaitThoseDueWithin(Duration time) {
		this.awaitedUntil = System.nanoTime() + time.toNanos();
	}

	/**
	 * End the periodic tasks as Spring does, with a shutdown, which is all that ends a
	 * trigger. Unlike Spring, keep it open for the one-time tasks of the work in flight.
	 */
	void endPeriodicTasks() {
		if (!this.pool.isShutdown() && this.pool.getExecuteExistingDelayedTasksAfterShutdownPolicy()) {
			// A pool that is shut down terminates once its queue is empty
			Future<?> placeholder = this.pool.schedule(Thread::onSpinWait, Durations.FOR_EVER.toDays(), TimeUnit.DAYS);
			this.placeholder = placeholder;
			RejectedExecutionHandler original = this.pool.getRejectedExecutionHandler();
			this.pool.setRejectedExecutionHandler((task, pool) -> {
				if (placeholder.isDone() || !accept((RunnableScheduledFuture<?>) task)) {
					original.rejectedExecution(task, pool);
				}
			});
		}
		this.pool.shutdown();
	}

	private boolean accept(RunnableScheduledFuture<?> task) {
		// To refuse a periodic task would fail the work that submits it. A trigger
		// schedules each firing as a task of its own.
		if (task.isPeriodic() || Internals.TRIGGER_SCHEDULE.isOnTheStackOf(Thread.currentThread())) {
			return task.cancel(false);
		}
		boolean queued = this.pool.getQueue().offer(task);
		this.pool.prestartCoreThread();
		return queued;
	}

	/**
	 * Stop keeping it open, since it is about to be destroyed.
	 * @param processEnding whether the tasks that are not yet due will never run
	 */
	void close(boolean processEnding) {
		Future<?> placeholder = this.placeholder;
		if (placeholder != null) {
			placeholder.cancel(false);
			this.pool.purge();
			if (processEnding) {
				// Those that Spring would wait for have run
				this.cancelled = notDue();
				this.pool.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
			}
		}
	}

	/**
	 * Return how many one-time tasks do not get to run, if the process ends now.
	 */
	int unrun() {
		return this.cancelled + notDue();
	}

	private int notDue() {
		return (int) queue()
			.filter((task) -> !task.isPeriodic() && task != this.placeholder && task.getDelay(TimeUnit.NANOSECONDS) > 0)
			.count();
	}

	/**
	 * Return how long it takes until each task that is due soon has begun.
	 * @param soon how far to look ahead
	 * @return the time, zero if there is no such task
	 */
	Duration untilNextRuns(Duration soon) {
		// A periodic task is not in the queue while it runs
		long latest = (running() > 0) ? soon.toNanos() : 0;
		for (Runnable task : this.pool.getQueue()) {
			long due = Math.max(((Delayed) task).getDelay(TimeUnit.NANOSECONDS), 1);
			latest = (due < soon.toNanos()) ? Math.max(latest, due) : latest;
		}
		return Duration.ofNanos(latest);
	}

	@Override
	public int queued() {
		return dueWithin(Math.max(this.awaitedUntil - System.nanoTime(), 0)).size();
	}

	/**
	 * Return the one-time tasks that fall due within some time from now.
	 */
	public List<RunnableScheduledFuture<?>> dueWithin(long nanos) {
		// The head is due first. This runs after every bean, and the queue can be long
		if (!(this.pool.getQueue().peek() instanceof Delayed head) || head.getDelay(TimeUnit.NANOSECONDS) > nanos) {
			return List.of();
		}
		List<RunnableScheduledFuture<?>> due = new ArrayList<>();
		for (Object queued : this.pool.getQueue().toArray()) {
			RunnableScheduledFuture<?> task = (RunnableScheduledFuture<?>) queued;
			if (!task.isCancelled() && !task.isPeriodic() && task.getDelay(TimeUnit.NANOSECONDS) <= nanos) {
				due.add(task);
			}
		}
		return due;
	}

	/**
	 * A busy scheduler's threads look the same from one run to the next, but a task is
	 * out of the queue exactly while it runs.
	 */
	@Override
	public BooleanSupplier watchCurrentRuns() {
		Set<Runnable> seenInQueue = periodicTasksInQueue();
		int all = seenInQueue.size() + Math.max(running(), 1);
		return () -> {
			seenInQueue.addAll(periodicTasksInQueue());
			return seenInQueue.size() >= all;
		};
	}

	private Set<Runnable> periodicTasksInQueue() {
		return queue().filter(RunnableScheduledFuture::isPeriodic).collect(Collectors.toCollection(HashSet::new));
	}

	private Stream<RunnableScheduledFuture<?>> queue() {
		return this.pool.getQueue()
			.stream()
			.<RunnableScheduledFuture<?>>map((task) -> (RunnableScheduledFuture<?>) task)
			.filter((task) -> !task.isCancelled());
	}

}
