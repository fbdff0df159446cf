package dev.drain.internal.workers;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.Delayed;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.FutureTask;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;

import dev.drain.internal.policy.Backlog;
import dev.drain.internal.policy.Callers;
import dev.drain.internal.policy.Poll;
import dev.drain.internal.policy.Stacks;
import dev.drain.internal.policy.TaskRunner;

/**
 * An {@link ExecutorService} that does not show its threads or its queue, such as the
 * JDK's single-thread ones. All that it tells is when it has terminated.
 */
final class ExecutorServiceResource extends ExecutorResource implements TaskRunner {

	private static final long LOOK_MILLIS = 20;

	private static final String SCHEDULED_TASK = ScheduledThreadPoolExecutor.class.getName() + "$";

	private static final String PERIODIC_TASK = FutureTask.class.getName() + ".runAndReset";

	private final ExecutorService service;

	private final Callers callers;

	private final IdleProbe probe;

	private volatile boolean awaited;

	private volatile int dropped;

	ExecutorServiceResource(String name, ExecutorService service, Callers callers) {
		super(name);
		this.service = service;
		this.callers = callers;
		this.probe = new IdleProbe(service);
	}

	@Override
	public Turn turn() {
		return Turn.AFTER_HOLDERS;
	}

	@Override
	public void seal() {
		this.awaited = this.service != ForkJoinPool.commonPool();
	}

	@Override
	public boolean isBusy() {
		return this.awaited && !this.service.isTerminated();
	}

	@Override
	public void drain(Duration timeLeft) throws InterruptedException {
		if (!this.service.isShutdown()) {
			awaitIdle(timeLeft.dividedBy(2));
			this.probe.whenItsTurnComes(() -> {
			});
			this.service.shutdown();
		}
		BooleanSupplier onlyCallers = twice(this::runsOnlyCallers);
		BooleanSupplier nothingDue = twice(this::hasNothingDue);
		// A wrapped common pool ignores shutdown
		Poll.whileTrue(
				() -> this.service.isShutdown() && !this.service.awaitTermination(LOOK_MILLIS, TimeUnit.MILLISECONDS)
						&& !onlyCallers.getAsBoolean() && !nothingDue.getAsBoolean());
		this.awaited = false;
	}

	/**
	 * Shutting down refuses the tasks that its tasks submit, so it has to wait. But not
	 * for ever, since it is also what ends periodic tasks, and a loop may be watching for
	 * it.
	 */
	private void awaitIdle(Duration patience) throws InterruptedException {
		long giveUp = System.nanoTime() + patience.toNanos();
		BooleanSupplier onlyCallers = twice(this::runsOnlyCallers);
		BooleanSupplier onlyPeriodic = twice(this::runsOnlyPeriodicTasks);
		this.probe.start();
		Poll.whileTrue(() -> !this.probe.awaitIdle(LOOK_MILLIS) && System.nanoTime() - giveUp < 0
				&& !onlyCallers.getAsBoolean() && !onlyPeriodic.getAsBoolean());
	}

	/**
	 * A look at the threads can fall between two tasks, so it must hold twice in a row.
	 */
	private static BooleanSupplier twice(BooleanSupplier look) {
		AtomicBoolean before = new AtomicBoolean();
		return () -> {
			boolean holds = look.getAsBoolean();
			return before.getAndSet(holds) && holds;
		};
	}

	/**
	 * One of the callers may be this executor's, which would then never terminate.
	 */
	private boolean runsOnlyCallers() {
		List<Thread> busy = this.probe.busyThreads();
		return !busy.isEmpty() && this.callers.includeAll(busy);
	}

	private boolean runsOnlyPeriodicTasks() {
		List<Thread> busy = scheduledTasks();
		return isScheduler() && !busy.isEmpty()
				&& busy.stream().allMatch((thread) -> Stacks.isInside(thread, PERIODIC_TASK));
	}

	/**
	 * A task that is an hour away holds up termination.
	 */
	private boolean hasNothingDue() {
		return isScheduler() && this.probe.queued() == 0 && scheduledTasks().isEmpty();
	}

	private boolean isScheduler() {
		return this.service instanceof ScheduledExecutorService && !(this.service instanceof ForkJoinPool);
	}

	private List<Thread> scheduledTasks() {
		return this.probe.busyThreads().stream().filter((thread) -> Stacks.isInside(thread, SCHEDULED_TASK)).toList();
	}

	@Override
	public List<Thread> loops() {
		return this.probe.busyThreads();
	}

	// There is no telling
	@Override
	public boolean runsOnlyLoops() {
		return false;
	}

	@Override
	public int remaining() {
		return (this.service instanceof ForkJoinPool pool) ? pool.getActiveThreadCount() + queued(pool) : 0;
	}

	private int queued(ForkJoinPool pool) {
		return (int) Math.max(pool.getQueuedSubmissionCount() + pool.getQueuedTaskCount() - this.probe.queued(), 0);
	}

	@Override
	public Backlog backlog() {
		String text = (this.service instanceof ForkJoinPool pool)
				? "has " + pool.getActiveThreadCount() + " running, " + queued(pool) + " queued" : "has not terminated";
		return backlog(Math.max(remaining(), 1), text + ", and any of these pool threads may be its own",
				this.probe.busyThreads());
	}

	@Override
	public void abandon() {
		int probes = this.probe.queued();
		List<Runnable> queue = this.service.shutdownNow();
		this.dropped = (int) queue.stream()
			.filter((task) -> !(task instanceof Delayed delayed) || ScheduledPoolResource.isDue(delayed))
			.count() - probes;
		cancel(queue);
	}

	@Override
	public Backlog dropped(Backlog seen) {
		return (this.dropped > 0) ? backlog(seen.count() + this.dropped,
				"has " + this.dropped + " queued, " + seen.text(), seen.threads()) : seen;
	}

}
