package dev.drain.internal.workers;

import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Delayed;
import java.util.concurrent.Future;
import java.util.concurrent.RunnableScheduledFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;

import org.jspecify.annotations.Nullable;

import dev.drain.internal.policy.Callers;
import dev.drain.internal.policy.Stacks;

/**
 * A {@link ScheduledThreadPoolExecutor}. A task that is not yet due is no work in hand.
 */
final class ScheduledPoolResource extends ThreadPoolResource {

	private static final String TRIGGER = "org.springframework.scheduling.concurrent.ReschedulingRunnable";

	private final ScheduledThreadPoolExecutor pool;

	private volatile @Nullable Future<?> keepAlive;

	private volatile long cancelled;

	ScheduledPoolResource(String name, ScheduledThreadPoolExecutor pool, Callers callers) {
		super(name, pool, callers);
		this.pool = pool;
	}

	/**
	 * End the periodic tasks as Spring does, with a shutdown, which also catches one that
	 * is running. Unlike Spring, go on taking the one-time tasks of requests in flight.
	 */
	void endPeriodicTasks() {
		if (!this.pool.isShutdown() && this.pool.getExecuteExistingDelayedTasksAfterShutdownPolicy()) {
			// A pool that is shut down runs whatever is in its queue, until that is empty
			this.keepAlive = this.pool.schedule(() -> {
			}, 365, TimeUnit.DAYS);
			acceptAfterShutdown(this::enqueueOneTimeTask);
		}
		this.pool.shutdown();
	}

	private boolean enqueueOneTimeTask(Runnable task) {
		Future<?> keepAlive = this.keepAlive;
		// A trigger schedules each firing as a task of its own
		if (keepAlive == null || keepAlive.isDone() || ((RunnableScheduledFuture<?>) task).isPeriodic()
				|| Stacks.isInside(Thread.currentThread(), TRIGGER + ".schedule")) {
			return false;
		}
		this.pool.getQueue().add(task);
		this.pool.prestartCoreThread();
		return true;
	}

	@Override
	void shutDown() {
		Future<?> keepAlive = this.keepAlive;
		if (keepAlive != null) {
			keepAlive.cancel(false);
		}
		this.cancelled = count((task) -> !task.isPeriodic() && !isDue(task));
		this.pool.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
		this.pool.setContinueExistingPeriodicTasksAfterShutdownPolicy(false);
		this.pool.shutdown();
	}

	@Override
	int queued() {
		return count(ScheduledPoolResource::isDue);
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

	private static boolean isDue(Delayed task) {
		return task.getDelay(TimeUnit.NANOSECONDS) <= 0;
	}

	@Override
	public Map<String, Long> tally() {
		Map<String, Long> tally = new HashMap<>(super.tally());
		tally.put("cancelled task", this.cancelled);
		return tally;
	}

}
