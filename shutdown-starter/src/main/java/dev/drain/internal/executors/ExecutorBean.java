package dev.drain.internal.executors;

import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;

import org.jspecify.annotations.Nullable;

import dev.drain.DrainBacklog;
import dev.drain.DrainTurn;
import dev.drain.Drainable;
import dev.drain.internal.engine.Deadlines;
import dev.drain.internal.engine.Progress;
import dev.drain.internal.engine.Settings;
import dev.drain.internal.process.ManagedProcess;
import dev.drain.internal.scan.ClassifiedThread;
import dev.drain.internal.scan.Owners;
import dev.drain.internal.scan.Pool;
import dev.drain.internal.scan.ThreadFacts.Place;
import dev.drain.internal.scan.ThreadKind;
import dev.drain.internal.scan.ThreadScanner;
import dev.drain.internal.scan.WatchedExecutor;
import dev.drain.internal.support.Durations;
import dev.drain.internal.support.Poll;

/**
 * An executor bean. Its tasks are what its pools count, less the threads that are
 * classified as something other than work. They are awaited until the cut-off, unless the
 * executor is still being handed more: then they only count in the backlog.
 */
public class ExecutorBean implements Drainable, WatchedExecutor {

	private final String name;

	private final List<Pool> pools;

	private final List<ScheduledPool> schedulers;

	/** Whether all of its pools count their running tasks. */
	private final boolean counted;

	private final ThreadScanner scanner;

	private final ManagedProcess process;

	private final Supplier<Settings> settings;

	private final Deadlines deadlines;

	private final Progress progress;

	private final AtomicLong submitted = new AtomicLong(-1);

	private final Set<Flag> flags = ConcurrentHashMap.newKeySet();

	private volatile Instant lastHandedATask = Instant.MIN;

	private volatile long completedBefore = -1;

	private volatile long completedInTime = Long.MAX_VALUE;

	ExecutorBean(String name, List<Pool> pools, ThreadScanner scanner, ManagedProcess process,
			Supplier<Settings> settings, Deadlines deadlines, Progress progress) {
		this.name = name;
		this.pools = pools;
		this.schedulers = ScheduledPool.among(pools);
		this.counted = pools.stream().allMatch(Pool::isCounted);
		this.scanner = scanner;
		this.process = process;
		this.settings = settings;
		this.deadlines = deadlines;
		this.progress = progress;
	}

	@Override
	public final String name() {
		return this.name;
	}

	@Override
	public final List<Pool> pools() {
		return this.pools;
	}

	public final List<ScheduledPool> schedulers() {
		return this.schedulers;
	}

	final void letGo() {
		this.flags.add(Flag.LET_GO);
	}

	@Override
	public final boolean isLetGo() {
		return this.flags.contains(Flag.LET_GO);
	}

	public final void markStalled() {
		this.flags.add(Flag.STALLED);
	}

	public final boolean hasStalled() {
		return this.flags.contains(Flag.STALLED);
	}

	/**
	 * Have its tasks be unsure until it is about to be destroyed, unless plain Spring
	 * Boot would wait for them too. The destroy callbacks then come before an early
	 * SIGKILL.
	 */
	public final void postpone() {
		if (!isAwaitedByPlainSpring()) {
			this.flags.add(Flag.POSTPONED);
		}
	}

	public final void resume() {
		this.flags.remove(Flag.POSTPONED);
	}

	public final boolean isPostponed() {
		return this.flags.contains(Flag.POSTPONED);
	}

	/**
	 * Return whether plain Spring Boot waits for its tasks ahead of the destroy
	 * callbacks, or for a time that the user has set.
	 */
	boolean isAwaitedByPlainSpring() {
		return false;
	}

	final void onStartUpEnded() {
		if (!this.counted || remaining() > 0) {
			this.flags.add(Flag.BUSY_AT_START_UP);
		}
	}

	@Override
	public final boolean hadTasksAtStartUp() {
		return this.flags.contains(Flag.BUSY_AT_START_UP);
	}

	/**
	 * The application's listeners are about to be notified of the close.
	 */
	void onWebBegins() {
		this.completedBefore = completed();
	}

	public final void beforeDestroy() {
		this.flags.add(Flag.DESTROYED);
		reclassifyThreads();
		this.schedulers.forEach((scheduler) -> scheduler.close(this.deadlines.isProcessEnding()));
	}

	final void reclassifyThreads() {
		this.scanner.expire();
	}

	@Override
	public Place place() {
		return (this.flags.contains(Flag.DESTROYED) && waitsInClose()) ? Place.STOPPING_EXECUTOR : Place.EXECUTOR_BEAN;
	}

	@Override
	public boolean isAwaitedBySpringBefore(Owners.@Nullable Owner owner) {
		return owner == null && waitsInClose();
	}

	public boolean interruptsAsItIsDestroyed() {
		return false;
	}

	private boolean waitsInClose() {
		return this.pools.get(0).waitsInClose();
	}

	/**
	 * Return how many of its tasks are worth waiting for.
	 */
	public int awaitedTasks() {
		if (isLetGo()) {
			return this.flags.contains(Flag.ABANDONED) ? remaining() : 0;
		}
		int running = running();
		if ((this.counted && running == 0) || (hidesItsThreads() && this.pools.size() == 1)) {
			return queued();
		}
		int others = 0;
		int uncounted = 0;
		for (ClassifiedThread task : this.scanner.recent().tasksOf(this)) {
			boolean counted = task.pool() != null && task.pool().isCounted();
			boolean work = task.kind() == ThreadKind.WORK;
			others += (counted && !work) ? 1 : 0;
			uncounted += (!counted && work) ? 1 : 0;
		}
		return queued() + Math.max(running - others, 0) + uncounted;
	}

	private boolean hasWork() {
		if (isLetGo() || awaitedTasks() == 0) {
			return false;
		}
		if (!this.flags.contains(Flag.DESTROYED)) {
			this.flags.add(Flag.AWAITED);
		}
		return place() == Place.STOPPING_EXECUTOR || !(isPostponed() || isBeingHandedTasks());
	}

	// A scheduler's counts cannot tell a new task from the next run of a periodic one
	private boolean isBeingHandedTasks() {
		if (!this.schedulers.isEmpty() || !this.counted) {
			return false;
		}
		// In this order, a task that ends meanwhile is not taken for a new one
		long submitted = completed() + remaining();
		long before = this.submitted.getAndAccumulate(submitted, Math::max);
		Instant now = this.process.now();
		if (before >= 0 && submitted > before) {
			this.lastHandedATask = now;
		}
		return now.isBefore(this.lastHandedATask.plus(this.deadlines.stallTimeout()));
	}

	@Override
	public DrainTurn drainTurn() {
		return DrainTurn.ON_DEMAND;
	}

	@Override
	public final boolean needsDraining(int left) {
		return hasWork();
	}

	@Override
	public final void drain(Duration timeLeft) throws InterruptedException {
		while (hasWork()) {

			failIfStuckBehindTheClose();
			this.process.sleep(Poll.INTERVAL, Instant.MAX);
		}
	}

	private void failIfStuckBehindTheClose() {
		List<ClassifiedThread> tasks = this.scanner.latest().tasksOf(this);
		int queued = queued();
		if (queued > 0 && !tasks.isEmpty() && tasks.size() == running()
				&& tasks.stream().allMatch((task) -> task.sample().activity().isWaitingForTheDrain())
				&& this.pools.stream().allMatch((pool) -> pool.queued() == 0 || pool.isFull())) {
			letGo();
			throw new IllegalStateException("The task that called close() or System.exit has " + queued
					+ " queued behind it. " + "Make that call from a thread of its own");
		}
	}

	@Override
	public final int remaining() {
		return sum(Pool::running) + queued();
	}

	private int running() {
		return sum((pool) -> pool.isCounted() ? pool.running() : 0);
	}

	private int queued() {
		return sum(Pool::queued);
	}

	// Without a stream, since the counts are read after every bean
	private int sum(ToIntFunction<Pool> count) {
		int sum = 0;
		for (Pool pool : this.pools) {
			sum += count.applyAsInt(pool);
		}
		return sum;
	}

	private long completed() {
		return this.pools.stream().mapToLong(Pool::completed).sum();
	}

	@Override
	public final DrainBacklog drainBacklog() {
		List<ClassifiedThread> seen = this.scanner.latest().tasksOf(this);
		int running = this.counted ? running() : seen.size();
		int queued = queued();
		Set<Thread> busy = new LinkedHashSet<>(this.scanner.busyThreadsOf(this));
		busy.addAll(ClassifiedThread.threadsOf(seen));
		// A report has no stack of the threads that are known only from a dump
		String text = "has " + running + " running" + ((queued > 0) ? ", " + queued + " queued" : "")
				+ ((busy.isEmpty() && !seen.isEmpty()) ? ": " + ClassifiedThread.describe(seen) : "");
		return new DrainBacklog(running + queued, text, List.copyOf(busy),
				"Set " + this.settings.get().ignoring(this.name) + " if it runs an endless loop");
	}

	@Override
	public Duration drainLimit(Duration phaseTimeout) {
		return waitsInClose() ? Durations.FOR_EVER : phaseTimeout;
	}

	@Override
	public void onDrainGivenUp(boolean dropWork) {
		letGo();
		this.completedInTime = Math.min(completed(), this.completedInTime);
		if (dropWork) {
			this.pools.forEach(Pool::drop);
		}
		else if (this.deadlines.isPastCutOff(this.progress.group())) {
			this.flags.add(Flag.ABANDONED);
			this.pools.forEach(Pool::dropQueue);
		}
	}

	@Override
	public final Map<String, Long> drainTally() {
		long completed = Math.min(completed(), this.completedInTime);
		long cancelled = this.schedulers.stream().mapToLong(ScheduledPool::unrun).sum();
		// A scheduler's ticks, and the end of a consumer that was waiting, are not work
		boolean hadTasks = this.completedBefore >= 0
				&& (this.flags.contains(Flag.AWAITED) || (!hadTasksAtStartUp() && this.schedulers.isEmpty()));
		return Map.of("task", !hadTasks ? 0 : completed - this.completedBefore, "cancelled task",
				this.deadlines.isProcessEnding() ? cancelled : 0);
	}

	/**
	 * What has happened to the executor.
	 */
	private enum Flag {

		BUSY_AT_START_UP,

		/**
		 * The drain has waited for one of its tasks before destroying it.
		 */
		AWAITED,

		/**
		 * A wait has ended while it was still being handed tasks.
		 */
		STALLED,

		POSTPONED,

		/**
		 * It is ignored, cut short by its owner's choice, or has been given up.
		 */
		LET_GO,

		/**
		 * It was given up at the cut-off, and its tasks will be interrupted.
		 */
		ABANDONED,

		DESTROYED

	}

}
