package dev.drain.internal.workers;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

import dev.drain.internal.policy.Backlog;
import dev.drain.internal.policy.Callers;
import dev.drain.internal.policy.Poll;
import dev.drain.internal.policy.Stacks;

/**
 * An {@link ExecutorService} that does not show its threads or its queue, such as the
 * JDK's single-thread ones. All that it tells is when it has terminated.
 */
final class ExecutorServiceResource extends ExecutorResource {

	private final ExecutorService service;

	private final Callers callers;

	private volatile BooleanSupplier finished = () -> true;

	private int looksWithOnlyCallers;

	ExecutorServiceResource(String name, ExecutorService service, Callers callers) {
		super(name);
		this.service = service;
		this.callers = callers;
	}

	@Override
	public Turn turn() {
		return Turn.AFTER_HOLDERS;
	}

	@Override
	public void seal() {
		if (this.service instanceof ScheduledExecutorService && !(this.service instanceof ForkJoinPool)) {
			sealScheduler();
		}
		else if (this.service != ForkJoinPool.commonPool()) {
			this.finished = this.service::isTerminated;
		}
	}

	/**
	 * A task that is an hour away would hold up termination. One submitted now comes
	 * after all that are due, and ahead of those that are not.
	 */
	private void sealScheduler() {
		Future<?> last = this.service.isShutdown() ? CompletableFuture.completedFuture(true)
				: this.service.submit(() -> {
				});
		this.service.shutdown();
		this.finished = () -> this.service.isTerminated()
				|| (last.isDone() && !mayRunAScheduledTask() && !mayRunAScheduledTask());
	}

	private static boolean mayRunAScheduledTask() {
		return BusyThreads.ofUnknownPools()
			.stream()
			.anyMatch((thread) -> Stacks.isInside(thread, ScheduledThreadPoolExecutor.class.getName() + "$"));
	}

	/**
	 * Shutting down would refuse the tasks that its tasks submit, so that waits until it
	 * is idle. But not for all the time, since a loop may be watching for the shutdown.
	 */
	@Override
	public void drain(Duration timeLeft) throws InterruptedException {
		if (!this.service.isShutdown()) {
			Probe probe = new Probe();
			probe.submit();
			long giveUp = System.nanoTime() + timeLeft.toNanos() / 2;
			Poll.whileTrue(() -> !isIdle(probe) && System.nanoTime() - giveUp < 0 && !runsOnlyCallers());
			this.service.shutdown();
		}
		// The wait ends at once on termination, and a wrapped common pool ignores
		// shutdown
		Poll.whileTrue(() -> isBusy() && !this.service.awaitTermination(20, TimeUnit.MILLISECONDS)
				&& this.service.isShutdown() && !runsOnlyCallers());
		this.finished = () -> true;
	}

	private boolean isIdle(Probe probe) throws InterruptedException {
		return probe.idle.await(20, TimeUnit.MILLISECONDS)
				&& !(this.service instanceof ForkJoinPool pool && !pool.isQuiescent());
	}

	/**
	 * Whether the only tasks still running are callers. One may be this executor's, which
	 * would then never terminate.
	 */
	private boolean runsOnlyCallers() {
		List<Thread> busy = BusyThreads.ofUnknownPools();
		// One look could fall between two tasks
		this.looksWithOnlyCallers = (!busy.isEmpty() && busy.stream().allMatch(this.callers::include))
				? this.looksWithOnlyCallers + 1 : 0;
		return this.looksWithOnlyCallers > 1;
	}

	@Override
	public boolean isBusy() {
		return !this.finished.getAsBoolean();
	}

	@Override
	public Backlog backlog() {
		return backlog(1, "has not terminated, and any of these pool threads may be its own",
				BusyThreads.ofUnknownPools());
	}

	@Override
	public void abandon() {
		this.service.shutdownNow();
	}

	/**
	 * Goes to the back of the queue again and again, until nothing comes between its
	 * turns.
	 */
	private final class Probe implements Runnable {

		private static final int QUIET_TURNS = 50;

		private static final long QUIET_NANOS = 1_000_000;

		private final CountDownLatch idle = new CountDownLatch(1);

		private long submitted;

		private int quietTurns;

		@Override
		public void run() {
			this.quietTurns = (System.nanoTime() - this.submitted < QUIET_NANOS) ? this.quietTurns + 1 : 0;
			if (this.quietTurns < QUIET_TURNS) {
				submit();
			}
			else {
				this.idle.countDown();
			}
		}

		void submit() {
			try {
				this.submitted = System.nanoTime();
				ExecutorServiceResource.this.service.execute(this);
			}
			catch (RejectedExecutionException ex) {
				this.idle.countDown();
			}
		}

	}

}
