package dev.drain.internal.workers;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.Delayed;
import java.util.concurrent.Future;
import java.util.concurrent.RunnableScheduledFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;

import dev.drain.internal.policy.Backlog;

/**
 * A {@link ThreadPoolExecutor}. Its tasks are counted by asking the pool, so running one
 * costs nothing extra.
 */
class ThreadPoolResource extends ExecutorResource {

	private final ThreadPoolExecutor pool;

	private final Predicate<Thread> isCaller;

	private final Set<Thread> threads = Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));

	private volatile long completedBefore = -1;

	private volatile long completedInTime = Long.MAX_VALUE;

	private volatile long cancelled;

	ThreadPoolResource(String name, ThreadPoolExecutor pool, Predicate<Thread> isCaller) {
		super(name);
		this.pool = pool;
		this.isCaller = isCaller;
		ThreadFactory factory = pool.getThreadFactory();
		pool.setThreadFactory((worker) -> {
			Thread thread = factory.newThread(worker);
			if (thread != null) {
				this.threads.add(thread);
			}
			return thread;
		});
	}

	@Override
	public Turn turn() {
		return Turn.AFTER_HOLDERS;
	}

	@Override
	public void stopIntake() {
		this.completedBefore = this.pool.getCompletedTaskCount();
	}

	@Override
	public void seal() {
		if (this.pool instanceof ScheduledThreadPoolExecutor scheduler && !scheduler.isShutdown()) {
			this.cancelled = scheduler.getQueue()
				.stream()
				.filter((task) -> task instanceof RunnableScheduledFuture<?> future && !future.isPeriodic()
						&& !future.isCancelled() && !isDue(future))
				.count();
		}
		if (this.pool instanceof ScheduledThreadPoolExecutor scheduler) {
			scheduler.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
			scheduler.setContinueExistingPeriodicTasksAfterShutdownPolicy(false);
		}
		this.pool.shutdown();
	}

	@Override
	public boolean isBusy() {
		// A task on its way from the queue to a thread shows in neither count. Once the
		// pool is shut down its idle threads end, and the number of threads is exact.
		boolean shutDown = this.pool.isShutdown();
		if (queued() > 0) {
			return true;
		}
		int busy = shutDown ? this.pool.getPoolSize() : this.pool.getActiveCount();
		return busy > 0 && busy > callers();
	}

	private int callers() {
		int callers = 0;
		for (Thread thread : threads()) {
			callers += this.isCaller.test(thread) ? 1 : 0;
		}
		return callers;
	}

	@Override
	public int remaining() {
		return this.pool.getActiveCount() + queued();
	}

	private int queued() {
		if (this.pool instanceof ScheduledThreadPoolExecutor) {
			return (int) this.pool.getQueue()
				.stream()
				.filter((task) -> task instanceof RunnableScheduledFuture<?> future && !future.isCancelled()
						&& isDue(future))
				.count();
		}
		return this.pool.getQueue().size();
	}

	private static boolean isDue(Delayed task) {
		return task.getDelay(TimeUnit.NANOSECONDS) <= 0;
	}

	private List<Thread> threads() {
		return new ArrayList<>(this.threads);
	}

	@Override
	public Backlog backlog() {
		int running = this.pool.getActiveCount();
		int queued = queued();
		return backlog(running + queued, "has " + running + " running, " + queued + " queued",
				threads().stream().filter(ExecutorResource::isInsideTask).toList());
	}

	@Override
	public void abandon() {
		this.completedInTime = this.pool.getCompletedTaskCount();
		for (Runnable dropped : this.pool.shutdownNow()) {
			if (dropped instanceof Future<?> future) {
				future.cancel(false);
			}
		}
	}

	@Override
	public Map<String, Long> tally() {
		long completed = Math.min(this.pool.getCompletedTaskCount(), this.completedInTime);
		return Map.of("task", (this.completedBefore < 0) ? 0 : completed - this.completedBefore, "cancelled task",
				this.cancelled);
	}

}
