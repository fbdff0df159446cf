package dev.drain.internal.workers;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Delayed;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.FutureTask;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;

import org.springframework.util.Assert;

import dev.drain.ProcessWrapper;
import dev.drain.internal.policy.Backlog;
import dev.drain.internal.policy.Budget;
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

	private final Workplace workplace;

	private final IdleProbe probe;

	private final LongAdder cancelled = new LongAdder();

	/**
	 * Whether it must be looked into before it can be called idle.
	 */
	private volatile boolean unknown;

	/**
	 * Whether it has been found idle and left open, so that a short look will do.
	 */
	private volatile boolean leftOpen;

	private volatile boolean sealed;

	private volatile int dropped;

	ExecutorServiceResource(String name, ExecutorService service, Workplace workplace) {
		super(name);
		this.service = service;
		this.workplace = workplace;
		this.probe = new IdleProbe(service);
	}

	@Override
	public Turn turn() {
		return Turn.AFTER_HOLDERS;
	}

	// Since Java 19 Spring calls a fork-join pool's close(), which waits
	@Override
	public Duration stockWait(Duration phase) {
		return (this.service instanceof ForkJoinPool && this.service instanceof AutoCloseable) ? Budget.FOR_EVER
				: phase;
	}

	@Override
	public void windDown() {
		this.unknown = this.service != ForkJoinPool.commonPool();
	}

	@Override
	public void seal() {
		this.sealed = true;
		windDown();
	}

	private boolean isScheduler() {
		return this.service instanceof ScheduledExecutorService && !(this.service instanceof ForkJoinPool);
	}

	@Override
	public boolean isBusy() {
		return !this.service.isTerminated()
				&& (this.unknown || (this.leftOpen && (!isQuiet() || this.probe.isKeptWaiting())));
	}

	@Override
	public void drain(Duration timeLeft) throws InterruptedException {
		this.leftOpen = !this.service.isShutdown() && awaitIdle(timeLeft) && !this.sealed;
		if (!this.leftOpen) {
			shutDown();
		}
		this.unknown = false;
	}

	/**
	 * Shutting down refuses the tasks that its tasks submit, so it has to wait. But not
	 * for ever, since it is also what ends periodic tasks, and a loop may be watching for
	 * it.
	 * @return whether it has been seen to be idle
	 */
	private boolean awaitIdle(Duration timeLeft) throws InterruptedException {
		ProcessWrapper process = this.workplace.process();
		Instant lastMoment = process.now().plus(timeLeft.minus(timeLeft.dividedBy(10)));
		BooleanSupplier onlyCallers = twice(this::runsOnlyCallers);
		BooleanSupplier onlyPeriodic = twice(this::runsOnlyPeriodicTasks);
		if (!this.probe.start()) {
			return false;
		}
		while (true) {
			boolean queueIsEmpty = this.probe.awaitEmptyQueue(LOOK_MILLIS);
			if (queueIsEmpty && IntStream.range(0, 2).allMatch((look) -> isQuiet())) {
				return true;
			}
			if (onlyCallers.getAsBoolean() || onlyPeriodic.getAsBoolean()
					|| (!process.now().isBefore(lastMoment) && !this.probe.isTakingTurns())) {
				return false;
			}
			if (queueIsEmpty) {
				Thread.sleep(LOOK_MILLIS);
			}
		}
	}

	private void shutDown() throws InterruptedException {
		this.probe.markEndOfQueue();
		this.service.shutdown();
		BooleanSupplier onlyCallers = twice(this::runsOnlyCallers);
		BooleanSupplier nothingDue = twice(this::hasNothingDue);
		// A wrapped common pool ignores shutdown
		while (this.service.isShutdown() && !this.service.awaitTermination(LOOK_MILLIS, TimeUnit.MILLISECONDS)) {
			if (nothingDue.getAsBoolean()) {
				if (!this.workplace.progress().isProcessEnding()) {
					// In a JVM that lives on, the rest run when their time comes
					return;
				}
				this.cancelled.add(dropQueue().size());
			}
			if (onlyCallers.getAsBoolean()) {
				failIfTasksAreStuckBehindAnExit();
				return;
			}
		}
	}

	private void failIfTasksAreStuckBehindAnExit() {
		if (this.probe.queued() > 0
				&& this.probe.busyThreads().stream().allMatch(this.workplace.process()::isInsideExit)) {
			abandon();
			Assert.state(this.dropped <= 0,
					() -> "The task that called System.exit has " + this.dropped + " queued behind it");
		}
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

	private boolean isQuiet() {
		return !(this.service instanceof ForkJoinPool pool && !pool.isQuiescent())
				&& this.workplace.callers().includeAll(this.probe.busyThreads());
	}

	/**
	 * One of the callers may be this executor's, which would then never terminate.
	 */
	private boolean runsOnlyCallers() {
		List<Thread> busy = this.probe.busyThreads();
		return !busy.isEmpty() && this.workplace.callers().includeAll(busy);
	}

	private boolean runsOnlyPeriodicTasks() {
		List<Thread> busy = isScheduler() ? scheduledTasks() : List.of();
		return !busy.isEmpty() && busy.stream().allMatch((thread) -> Stacks.isInside(thread, PERIODIC_TASK));
	}

	/**
	 * A task that is an hour away holds up termination.
	 */
	private boolean hasNothingDue() {
		return isScheduler() && this.probe.queued() == 0 && scheduledTasks().isEmpty();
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
		this.dropped = (int) dropQueue().stream()
			.filter((task) -> !(task instanceof Delayed delayed) || ScheduledPoolResource.isDue(delayed))
			.count() - probes;
	}

	private List<Runnable> dropQueue() {
		List<Runnable> queue = this.service.shutdownNow();
		cancel(queue);
		return queue;
	}

	@Override
	public Backlog dropped(Backlog seen) {
		return (this.dropped > 0) ? backlog(seen.count() + this.dropped,
				"has " + this.dropped + " queued, " + seen.text(), seen.threads()) : seen;
	}

	@Override
	public Map<String, Long> tally() {
		return Map.of("cancelled task", this.cancelled.sum());
	}

}
