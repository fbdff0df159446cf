package dev.drain.internal.threads;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.function.Supplier;

import dev.drain.DrainBacklog;
import dev.drain.internal.engine.Awaited;
import dev.drain.internal.engine.Progress;
import dev.drain.internal.engine.StepRunner;
import dev.drain.internal.engine.Waits;
import dev.drain.internal.process.ManagedProcess;
import dev.drain.internal.support.Durations;
import dev.drain.internal.support.Poll;

/**
 * The wait for an application to become idle. Counted work is awaited until the cut-off,
 * and everything else until the {@link Backlog} stalls or the destroy callbacks need the
 * time. Each public method runs the one loop in {@link #poll} on the closing thread, and
 * says what it waits for.
 */
public final class ApplicationWait {

	/**
	 * Work can move from a thread that a scan has not reached to one that it has passed.
	 */
	private static final int QUIET_SCANS = 2;

	private static final Predicate<ClassifiedThread> UNSURE = (thread) -> thread.kind() == ThreadKind.UNSURE;

	private final ExecutorBeans executors;

	private final List<PendingWork> pendingWork;

	private final ThreadScanner scanner;

	private final ScannedThreads scannedThreads;

	private final ThreadReport report;

	private final CountedWork countedWork;

	private final ManagedProcess process;

	private final Progress progress;

	private final Waits waits;

	private final StepRunner runner;

	/**
	 * The waits before the destroy callbacks share one stall timeout.
	 */
	private final Stall beforeCallbacks = new Stall();

	private final Set<Thread> hooks = ConcurrentHashMap.newKeySet();

	public ApplicationWait(ApplicationThreads application, ThreadScanner scanner, ScannedThreads scannedThreads,
			ThreadReport report, CountedWork countedWork, ManagedProcess process, Progress progress, Waits waits,
			StepRunner runner) {
		this.executors = application.executors();
		this.pendingWork = application.pendingWork();
		this.scanner = scanner;
		this.scannedThreads = scannedThreads;
		this.report = report;
		this.countedWork = countedWork;
		this.process = process;
		this.progress = progress;
		this.waits = waits;
		this.runner = runner;
	}

	/**
	 * Wait for the application, in {@code workers}.
	 */
	public void forWorkers() {
		beforeCallbacks(true);
	}

	/**
	 * Wait for the work that periodic tasks may be serving.
	 */
	public void forWorkThatPeriodicTasksServe() {
		beforeCallbacks(false);
	}

	/**
	 * Wait for what the hooks and the stop callbacks have started. What is busy then
	 * decides the exit code, since the destroy callbacks may break it.
	 */
	public void beforeDestroyCallbacks() {
		this.report.notFinished(beforeCallbacks(false));
		this.report.ignored(this.scanner.latest());
	}

	private Backlog beforeCallbacks(boolean dump) {
		if (this.progress.deadlines().mayBeKilledEarly()) {
			this.executors.awaited().forEach(ExecutorBean::postpone);
			this.scannedThreads.setPostponed(true);
		}
		Predicate<ClassifiedThread> threads = UNSURE.or(this.scannedThreads::isPostponed)
			.and((thread) -> !isHook(thread));
		// Never beyond the cut-off, since the callbacks and the stores need the reserve
		// more
		Instant limit = Durations.min(limit(), this.progress.deadlines().cutOffIfEnding(this.progress.group()));
		return await(new Scope(threads, this.executors.awaited(), this.scanner::beginWait, this.pendingWork, dump),
				this.beforeCallbacks, () -> Durations.min(limit, endOfUnsureWaits()));
	}

	/**
	 * Wait for the application once more. What is busy then decides the exit code, since
	 * the stores close under it.
	 */
	public void beforeStores() {
		this.executors.all().forEach(ExecutorBean::resume);
		this.scannedThreads.setPostponed(false);
		this.report.notFinished(awaitToTheCutOff(
				new Scope(UNSURE, this.executors.all(), this.scanner::beginWait, this.pendingWork, true)));
		this.report.leftRunning(this.scanner.latest());
	}

	/**
	 * Wait for what the members count, such as a hold that was taken a moment ago.
	 */
	public void forCountedWork() {
		this.countedWork.awaitIdle();
	}

	/**
	 * Wait for the application's own shutdown hooks, which may need any bean. One that is
	 * waiting for another thread may be waiting for a destroy callback, so only the last
	 * wait includes it.
	 */
	public void forHooks() {
		this.hooks.addAll(this.process.runningHooks());
		Predicate<ClassifiedThread> working = (thread) -> isHook(thread)
				&& !thread.sample().activity().isWaitingForAnotherThread();
		this.report
			.notFinished(awaitAheadOfCallbacks(new Scope(UNSURE.and(working), List.of(), () -> BeanFields.NONE)));
	}

	private boolean isHook(ClassifiedThread thread) {
		Thread platformThread = thread.sample().thread();
		return platformThread != null && this.hooks.contains(platformThread);
	}

	/**
	 * Wait for the work that some callbacks have handed on, and for the loops that they
	 * have ended.
	 * @param beanNames the beans whose stop or destroy callbacks have just run
	 */
	public void afterCallbacksOf(Collection<String> beanNames) {
		Set<Long> loops = new HashSet<>();
		Set<Long> polling = new HashSet<>();
		for (ClassifiedThread loop : this.scanner.loops()) {
			if (loop.owner() != null && !Collections.disjoint(beanNames, loop.owner().pendingCallbacks())) {
				loops.add(loop.sample().id());
				if (loop.sample().isInATimedPoll()) {
					polling.add(loop.sample().id());
				}
			}
		}
		List<ExecutorBean> executors = this.executors.awaited();
		executors.removeIf(ExecutorBean::hasStalled);
		if (!polling.isEmpty()) {
			this.report.notFinished(awaitAheadOfCallbacks(
					new Scope(new TimedPolls(polling)::goesOnIn, List.of(), () -> BeanFields.NONE)));
		}
		if (!loops.isEmpty()) {
			this.report.notFinished(awaitAheadOfCallbacks(new Scope(
					UNSURE.and((thread) -> loops.contains(thread.sample().id())), executors, this.scanner::beginWait)));
		}
		// What a callback has handed on is its own work, and so may use the last third
		else if (anyHasTasks(executors)) {
			awaitToTheCutOff(Scope.of(executors));
		}
	}

	/**
	 * Wait for an executor that is about to be destroyed. Whatever kept it busy may have
	 * been stopped by now.
	 * @param name the executor's name
	 */
	public void beforeDestroying(String name) {
		ExecutorBean executor = this.executors.named(name);
		executor.resume();
		// Abandoned tasks get time to act on the callbacks before Spring interrupts them
		if ((!executor.isLetGo() || executor.interruptsAsItIsDestroyed()) && anyHasTasks(List.of(executor))) {
			Scope scope = Scope.of(List.of(executor));
			boolean unsure = executor.hasStalled() && !executor.interruptsAsItIsDestroyed();
			this.report.notFinished(unsure ? awaitAheadOfCallbacks(scope) : awaitToTheCutOff(scope));
		}
		executor.beforeDestroy();
	}

	// This runs after every bean, so it spares a scan unless a count shows something
	private boolean anyHasTasks(List<ExecutorBean> executors) {
		this.countedWork.awaitIdle();
		return executors.stream().anyMatch((executor) -> executor.awaitedTasks() > 0);
	}

	private Backlog awaitAheadOfCallbacks(Scope scope) {
		Instant limit = limit();
		return await(scope, new Stall(), () -> Durations.min(limit, endOfUnsureWaits()));
	}

	private Backlog awaitToTheCutOff(Scope scope) {
		Instant limit = limit();
		return await(scope, new Stall(), () -> limit);
	}

	private Instant endOfUnsureWaits() {
		return this.progress.deadlines().endOfUnsureWaits(this.progress.group());
	}

	private Backlog await(Scope scope, Stall stall, Supplier<Instant> end) {
		try {
			return poll(scope, stall, end);
		}
		catch (RuntimeException | LinkageError ex) {
			this.progress.couldNotCount(ScannedThreads.NAME, ex);
			this.countedWork.awaitIdle();
			return end(Backlog.NONE);
		}
	}

	private Backlog poll(Scope scope, Stall stall, Supplier<Instant> end) {
		BeanFields fields = scope.fields().get();
		scope.pendingWork().forEach(PendingWork::onWaitBegins);
		this.countedWork.awaitIdle();
		int lastScans = 0;
		while (true) {
			// A dump is costly, so it only confirms a wait that is about to end
			ThreadSnapshot snapshot = this.scanner.settled(scope.dump() && lastScans == QUIET_SCANS - 1);
			Backlog backlog = Backlog.of(snapshot, scope.threads(), scope.executors(), fields, scope.pendingWork());
			boolean scanIsOutdated = this.countedWork.awaitIdle();
			Instant now = this.process.now();
			if (scanIsOutdated && now.isBefore(end.get())) {
				lastScans = 0;
				continue;
			}
			this.progress.deadlines().noteCountedWorkDone();
			Instant giveUp = Durations.min(stall.note(backlog, now, this.progress.deadlines().stallTimeout()),
					end.get());
			boolean worthWaiting = !backlog.isIdle() && now.isBefore(giveUp);
			lastScans = worthWaiting ? 0 : lastScans + 1;
			if (lastScans == QUIET_SCANS
					|| (worthWaiting && !sleep(backlog, Durations.min(giveUp, this.scanner.nextChange())))) {
				return end(backlog);
			}
		}
	}

	private boolean sleep(Backlog backlog, Instant wakeBy) {
		this.scannedThreads.show(backlog.threads());
		List<Awaited> shown = new ArrayList<>();
		backlog.executors().forEach((executor) -> shown.add(awaited(executor.name(), executor::drainBacklog)));
		backlog.pending().keySet().forEach((kind) -> shown.add(awaited(kind.name(), kind::drainBacklog)));
		if (!backlog.threads().isEmpty()) {
			shown.add(awaited(ScannedThreads.NAME, this.scannedThreads::drainBacklog));
		}
		this.waits.show(shown);
		return this.runner.sleep(Durations.max(this.scanner.untilNextScan(), Poll.INTERVAL), wakeBy);
	}

	private Backlog end(Backlog left) {
		this.scannedThreads.show(List.of());
		this.waits.show(List.of());
		left.executors().forEach(ExecutorBean::markStalled);
		return left;
	}

	private Awaited awaited(String name, Supplier<DrainBacklog> backlog) {
		return new Awaited.Described(name, this.progress.group(), backlog);
	}

	private Instant limit() {
		return this.progress.deadlines()
			.limit(awaited(ScannedThreads.NAME, this.scannedThreads::drainBacklog), this.progress.group())
			.time();
	}

	/**
	 * What one wait is for, besides the counted work.
	 *
	 * @param threads matches the threads to wait for
	 * @param executors the executors whose tasks to wait for
	 * @param fields the pools and queues that count in the backlog
	 * @param pendingWork the work without a thread to wait for
	 * @param dump whether to search for new virtual threads
	 */
	private record Scope(Predicate<ClassifiedThread> threads, Collection<ExecutorBean> executors,
			Supplier<BeanFields> fields, List<PendingWork> pendingWork, boolean dump) {

		Scope(Predicate<ClassifiedThread> threads, Collection<ExecutorBean> executors, Supplier<BeanFields> fields) {
			this(threads, executors, fields, List.of(), false);
		}

		static Scope of(List<ExecutorBean> executors) {
			return new Scope((thread) -> false, executors, () -> BeanFields.NONE);
		}

	}

}
