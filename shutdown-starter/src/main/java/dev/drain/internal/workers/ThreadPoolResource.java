package dev.drain.internal.workers;

import java.util.List;
import java.util.Map;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionHandler;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.function.Predicate;

import org.jspecify.annotations.Nullable;

import dev.drain.internal.policy.Backlog;
import dev.drain.internal.policy.TaskRunner;

/**
 * A {@link ThreadPoolExecutor}. Its tasks are counted by asking the pool, so running one
 * costs nothing extra.
 */
class ThreadPoolResource extends ExecutorResource implements TaskRunner {

	private static final int MOST_CALLERS = 16;

	private final ThreadPoolExecutor pool;

	private final Workplace workplace;

	private final PoolThreads threads;

	private volatile long completedBefore = -1;

	private volatile long completedInTime = Long.MAX_VALUE;

	private volatile boolean handedMore;

	private volatile @Nullable PoolFence fence;

	private volatile boolean sealed;

	private volatile boolean abandoned;

	ThreadPoolResource(String name, ThreadPoolExecutor pool, Workplace workplace) {
		super(name);
		this.pool = pool;
		this.workplace = workplace;
		this.threads = new PoolThreads(pool, workplace);
	}

	final PoolThreads threads() {
		return this.threads;
	}

	@Override
	public Turn turn() {
		return Turn.AFTER_HOLDERS;
	}

	@Override
	public void stopIntake() {
		this.completedBefore = this.pool.getCompletedTaskCount();
	}

	final boolean hasOneThread() {
		return this.pool.getCorePoolSize() <= 1 && (this.pool.getMaximumPoolSize() == 1
				|| this.pool.getQueue().remainingCapacity() > Integer.MAX_VALUE / 2);
	}

	/**
	 * Put up a new fence, so that all the tasks that it has now are awaited.
	 */
	final void fenceOffOutsiders() {
		// Any other queue may look at what its tasks are
		if (this.pool.getQueue() instanceof LinkedBlockingQueue || this.pool.getQueue() instanceof SynchronousQueue) {
			this.fence = new PoolFence(this.pool);
		}
	}

	/**
	 * Hear of a task that the calling thread is submitting during a drain.
	 * @return the task to run
	 */
	final Runnable onSubmission(Runnable task) {
		this.handedMore = true;
		PoolFence fence = this.fence;
		return (fence != null && Outsiders.includeCurrentThread()) ? fence.mark(task) : task;
	}

	final boolean hasBeenHandedMore() {
		return this.handedMore;
	}

	@Override
	public final boolean isFed() {
		PoolFence fence = this.fence;
		return fence != null && fence.isUsed();
	}

	@Override
	public void windDown() {
		seal();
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
		// Only its own thread is sure to come back to the queue
		if (this.threads.includeCurrentThread() && enqueue(task)) {
			return true;
		}
		if (!isSubmitterAwaited()) {
			return false;
		}
		task.run();
		return true;
	}

	// While it has tasks, any thread may be acting for one of them
	private boolean isSubmitterAwaited() {
		Thread submitter = Thread.currentThread();
		return this.pool.getActiveCount() > 0 || !Outsiders.includeCurrentThread()
				|| BusyThreads.isInsideTask(submitter) || this.workplace.callers().include(submitter);
	}

	/**
	 * A pool that is shut down runs whatever is in its queue, but has let its idle
	 * threads go.
	 */
	final boolean enqueue(Runnable task) {
		boolean queued = this.pool.getQueue().offer(task);
		this.pool.prestartCoreThread();
		return queued;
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
		PoolFence fence = this.fence;
		if (fence != null && !this.sealed && fence.leavesNothing(this.threads::mayInclude)) {
			return false;
		}
		// A task on its way from the queue to a thread shows in neither count. Once the
		// pool is sealed its idle threads end, and the number of threads is exact.
		if (queued() > 0) {
			replaceCallers();
			return true;
		}
		int busy = (this.sealed && !keepsDelayedTasks()) ? this.pool.getPoolSize() : this.pool.getActiveCount();
		// Callers are few, and finding them can be dear
		return busy > MOST_CALLERS || (busy > 0 && busy > callersAmong(this.threads.all()));
	}

	/**
	 * Whether tasks that are not yet due keep its threads alive once it is sealed.
	 */
	boolean keepsDelayedTasks() {
		return false;
	}

	private long callersAmong(List<Thread> threads) {
		return threads.stream().filter(this.workplace.callers()::include).count();
	}

	/**
	 * The queue would wait for ever for a thread that is waiting for the drain.
	 */
	private void replaceCallers() {
		int size = this.pool.getPoolSize();
		if (size > 0 && size <= MOST_CALLERS && size >= this.pool.getCorePoolSize()
				&& size == callersAmong(this.threads.known())) {
			this.pool.setMaximumPoolSize(Math.max(size + 1, this.pool.getMaximumPoolSize()));
			this.pool.setCorePoolSize(size + 1);
		}
	}

	@Override
	public final int remaining() {
		return this.pool.getActiveCount() + queued();
	}

	int queued() {
		return this.pool.getQueue().size();
	}

	@Override
	public final List<Thread> loops() {
		return this.threads.busyAndMadeAtStartUp();
	}

	// Its threads outlive their first tasks, so any progress speaks against it
	@Override
	public final boolean runsOnlyLoops() {
		return this.pool.getCompletedTaskCount() == this.completedBefore && TaskRunner.super.runsOnlyLoops();
	}

	@Override
	public final Backlog backlog() {
		int running = this.pool.getActiveCount();
		int queued = queued();
		return backlog(running + queued, "has " + running + " running, " + queued + " queued", this.threads.busy());
	}

	@Override
	public final void abandon() {
		this.abandoned = true;
		this.completedInTime = this.pool.getCompletedTaskCount();
		cancel(this.pool.shutdownNow());
	}

	@Override
	public Map<String, Long> tally() {
		long completed = Math.min(this.pool.getCompletedTaskCount(), this.completedInTime);
		return Map.of("task", (this.completedBefore < 0) ? 0 : completed - this.completedBefore);
	}

}
