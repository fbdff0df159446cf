package dev.drain.internal.workers;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Delayed;
import java.util.concurrent.Future;
import java.util.concurrent.RunnableScheduledFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Predicate;

import org.jspecify.annotations.Nullable;

import dev.drain.internal.policy.Budget;
import dev.drain.internal.policy.Stacks;

/**
 * A {@link ScheduledThreadPoolExecutor}. A task that is not yet due is no work in hand,
 * unless stock would wait for it.
 */
final class ScheduledPoolResource extends ThreadPoolResource {

	private static final String TRIGGER = "org.springframework.scheduling.concurrent.ReschedulingRunnable.schedule";

	private final ScheduledThreadPoolExecutor pool;

	private final LongAdder cancelled = new LongAdder();

	private final Workplace workplace;

	private volatile @Nullable Future<?> keepAlive;

	private volatile long awaitedUntil = System.nanoTime();

	ScheduledPoolResource(String name, ScheduledThreadPoolExecutor pool, Workplace workplace) {
		super(name, pool, workplace);
		this.pool = pool;
		this.workplace = workplace;
	}

	/**
	 * Count as work the one-time tasks that fall due within some time from now.
	 */
	void awaitThoseDueWithin(Duration time) {
		this.awaitedUntil = System.nanoTime()
				+ Budget.min(time, this.workplace.progress().untilCutOff(group())).toNanos();
	}

	// In a JVM that lives on they run when their time comes, as in stock
	@Override
	boolean keepsDelayedTasks() {
		return !this.workplace.progress().isProcessEnding();
	}

	/**
	 * End the periodic tasks as Spring does, with a shutdown, which also catches one that
	 * is running. Unlike Spring, go on taking the one-time tasks of requests in flight.
	 */
	void endPeriodicTasks() {
		if (!this.pool.isShutdown() && this.pool.getExecuteExistingDelayedTasksAfterShutdownPolicy()) {
			// A pool that is shut down terminates once its queue is empty
			Future<?> keepAlive = this.pool.schedule(() -> {
			}, 365, TimeUnit.DAYS);
			this.keepAlive = keepAlive;
			acceptAfterShutdown((task) -> !keepAlive.isDone() && accept((RunnableScheduledFuture<?>) task, true));
		}
		this.pool.shutdown();
	}

	@Override
	public void windDown() {
		this.pool.setContinueExistingPeriodicTasksAfterShutdownPolicy(false);
		endPeriodicTasks();
	}

	/**
	 * A task that will not run is cancelled. To refuse it would fail the work in hand
	 * that submits it.
	 */
	private boolean accept(RunnableScheduledFuture<?> task, boolean evenIfNotDue) {
		// A trigger schedules each firing as a task of its own
		if (task.isPeriodic() || Stacks.isInside(Thread.currentThread(), TRIGGER)) {
			return task.cancel(false);
		}
		if (!evenIfNotDue && !isDue(task)) {
			this.cancelled.increment();
			return task.cancel(false);
		}
		return enqueue(onSubmission(task));
	}

	@Override
	void shutDown() {
		Future<?> keepAlive = this.keepAlive;
		if (keepAlive != null) {
			keepAlive.cancel(false);
		}
		acceptAfterShutdown((task) -> threads().includeCurrentThread()
				&& accept((RunnableScheduledFuture<?>) task, keepsDelayedTasks()));
		if (!keepsDelayedTasks()) {
			this.cancelled.add(count((task) -> !task.isPeriodic() && !isDue(task)));
			this.pool.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
		}
		this.pool.setContinueExistingPeriodicTasksAfterShutdownPolicy(false);
		this.pool.shutdown();
	}

	@Override
	public Duration untilNextRuns(Duration soon) {
		// A periodic task is not in the queue while it runs
		long latest = (this.pool.getActiveCount() > 0) ? soon.toNanos() : 0;
		for (Runnable task : this.pool.getQueue()) {
			long due = Math.max(((Delayed) task).getDelay(TimeUnit.NANOSECONDS), 1);
			latest = (due < soon.toNanos()) ? Math.max(latest, due) : latest;
		}
		return Duration.ofNanos(latest);
	}

	@Override
	int queued() {
		long awaited = this.awaitedUntil - System.nanoTime();
		return count((task) -> isDue(task) || (!task.isPeriodic() && task.getDelay(TimeUnit.NANOSECONDS) < awaited));
	}

	private int count(Predicate<RunnableScheduledFuture<?>> matches) {
		int count = 0;
		for (Runnable task : this.pool.getQueue()) {
			if (task instanceof RunnableScheduledFuture<?> future && !future.isCancelled() && matches.test(future)) {
				count++;
			}
		}
		return count;
	}

	static boolean isDue(Delayed task) {
		return task.getDelay(TimeUnit.NANOSECONDS) <= 0;
	}

	@Override
	public Map<String, Long> tally() {
		Map<String, Long> tally = new HashMap<>(super.tally());
		tally.put("cancelled task", this.cancelled.sum());
		return tally;
	}

}
