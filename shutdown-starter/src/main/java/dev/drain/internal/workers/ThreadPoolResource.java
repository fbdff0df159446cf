package dev.drain.internal.workers;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionHandler;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.function.Predicate;

import dev.drain.internal.policy.Backlog;
import dev.drain.internal.policy.Callers;

/**
 * A {@link ThreadPoolExecutor}. Its tasks are counted by asking the pool, so running one
 * costs nothing extra.
 */
class ThreadPoolResource extends ExecutorResource {

	private static final int MOST_CALLERS = 16;

	private final ThreadPoolExecutor pool;

	private final Callers callers;

	private final Set<Thread> threads = Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));

	/**
	 * Whether it had threads before they could be noted.
	 */
	private final boolean prestarted;

	private volatile long completedBefore = -1;

	private volatile long completedInTime = Long.MAX_VALUE;

	private volatile boolean sealed;

	private volatile boolean abandoned;

	ThreadPoolResource(String name, ThreadPoolExecutor pool, Callers callers) {
		super(name);
		this.pool = pool;
		this.callers = callers;
		this.prestarted = pool.getPoolSize() > 0;
		ThreadFactory factory = pool.getThreadFactory();
		pool.setThreadFactory((worker) -> {
			Thread thread = factory.newThread(worker);
			if (thread != null) {
				this.threads.add(thread);
				BusyThreads.claim(thread);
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
	public final void seal() {
		shutDown();
		this.sealed = true;
	}

	/**
	 * Shut down first and wait afterwards, since a loop may be watching for just that.
	 */
	void shutDown() {
		if (!this.pool.isShutdown()) {
			acceptAfterShutdown(this::followUp);
			this.pool.shutdown();
		}
	}

	private boolean followUp(Runnable task) {
		boolean own = this.threads.contains(Thread.currentThread());
		if (!own && !BusyThreads.isInsideTask(Thread.currentThread())) {
			return false;
		}
		// Only its own thread is sure to come back to the queue
		if (!own || !this.pool.getQueue().offer(task)) {
			task.run();
		}
		return true;
	}

	/**
	 * Get the first say on the tasks that the pool refuses because it is shut down.
	 */
	final void acceptAfterShutdown(Predicate<Runnable> accept) {
		RejectedExecutionHandler original = this.pool.getRejectedExecutionHandler();
		this.pool.setRejectedExecutionHandler((task, pool) -> {
			if (!pool.isShutdown() || this.abandoned || !accept.test(task)) {
				original.rejectedExecution(task, pool);
			}
		});
	}

	@Override
	public final boolean isBusy() {
		// A task on its way from the queue to a thread shows in neither count. Once the
		// pool is sealed its idle threads end, and the number of threads is exact.
		if (queued() > 0) {
			return true;
		}
		int busy = this.sealed ? this.pool.getPoolSize() : this.pool.getActiveCount();
		// Callers are few, and finding them can be dear
		return busy > MOST_CALLERS || (busy > 0 && busy > threads().stream().filter(this.callers::include).count());
	}

	@Override
	public final int remaining() {
		return this.pool.getActiveCount() + queued();
	}

	int queued() {
		return this.pool.getQueue().size();
	}

	private List<Thread> threads() {
		List<Thread> threads = new ArrayList<>(this.threads);
		if (this.prestarted) {
			threads.addAll(BusyThreads.ofUnknownPools());
		}
		return threads;
	}

	@Override
	public final Backlog backlog() {
		int running = this.pool.getActiveCount();
		int queued = queued();
		return backlog(running + queued, "has " + running + " running, " + queued + " queued",
				threads().stream().filter(BusyThreads::isInsideTask).toList());
	}

	@Override
	public final void abandon() {
		this.abandoned = true;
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
		return Map.of("task", (this.completedBefore < 0) ? 0 : completed - this.completedBefore);
	}

}
