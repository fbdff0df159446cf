package dev.drain.internal.threads;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.function.Supplier;

import org.jspecify.annotations.Nullable;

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
 * and everything else until the {@link Backlog} stalls. Each public method runs the one
 * loop in {@link #poll} on the closing thread, and says what it waits for.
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

	// Never beyond the cut-off, since the callbacks and the stores need the reserve more
	private Backlog beforeCallbacks(boolean dump) {
		Instant end = Durations.min(limit(), this.progress.deadlines().cutOffIfEnding(this.progress.group()));
		return await(new Scope(UNSURE.and((thread) -> !isHook(thread)), this.executors.awaited(),
				this.scanner::beginWait, this.pendingWork, dump), this.beforeCallbacks, end);
	}

	/**
	 * Wait for the application once more. What is busy then decides the exit code, since
	 * the stores close under it.
	 */
	public void beforeStores() {
		this.report.notFinished(
				await(new Scope(UNSURE, this.executors.all(), this.scanner::beginWait, this.pendingWork, true)));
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
		this.report.notFinished(await(new Scope(UNSURE.and(working), List.of(), () -> BeanFields.NONE)));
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
			if (loop.owner() != null && beanNames.contains(loop.owner().beanName())) {
				loops.add(loop.sample().id());
				if (loop.sample().isInATimedPoll()) {
					polling.add(loop.sample().id());
				}
			}
		}
		List<ExecutorBean> executors = this.executors.awaited();
		executors.removeIf(ExecutorBean::hasStalled);
		if (loops.isEmpty()) {
			awaitUnlessIdle(executors);
		}
		else {
			if (!polling.isEmpty()) {
				this.report
					.notFinished(await(new Scope(new TimedPolls(polling)::goesOnIn, List.of(), () -> BeanFields.NONE)));
			}
			await(new Scope(UNSURE.and((thread) -> loops.contains(thread.sample().id())), executors,
					this.scanner::beginWait));
		}
	}

	/**
	 * Wait for an executor that is about to be destroyed. Whatever kept it busy may have
	 * been stopped by now.
	 * @param name the executor's name
	 */
	public void beforeDestroying(String name) {
		ExecutorBean executor = this.executors.named(name);
		// Abandoned tasks get time to act on the callbacks before Spring interrupts them
		if (!executor.isLetGo() || executor.interruptsAsItIsDestroyed()) {
			Backlog left = awaitUnlessIdle(List.of(executor));
			if (left != null) {
				this.report.notFinished(left);
			}
		}
		executor.beforeDestroy();
	}

	// This runs after every bean, so it scans only if a count shows something
	private @Nullable Backlog awaitUnlessIdle(List<ExecutorBean> executors) {
		this.countedWork.awaitIdle();
		return executors.stream().anyMatch((executor) -> executor.awaitedTasks() > 0)
				? await(new Scope((thread) -> false, executors, () -> BeanFields.NONE)) : null;
	}

	private Backlog await(Scope scope) {
		return await(scope, new Stall(), limit());
	}

	private Backlog await(Scope scope, Stall stall, Instant end) {
		try {
			return poll(scope, stall, end);
		}
		catch (RuntimeException | LinkageError ex) {
			this.progress.couldNotCount(ScannedThreads.NAME, ex);
			this.countedWork.awaitIdle();
			return end(Backlog.NONE);
		}
	}

	private Backlog poll(Scope scope, Stall stall, Instant end) {
		BeanFields fields = scope.fields().get();
		scope.pendingWork().forEach(PendingWork::onWaitBegins);
		int quietScans = 0;
		while (true) {
			boolean hadWork = this.countedWork.awaitIdle();
			// A dump is costly, so it only confirms a wait that is about to end
			boolean dump = scope.dump() && quietScans == QUIET_SCANS - 1;
			ThreadSnapshot snapshot = this.scanner.settled(dump);
			Backlog backlog = Backlog.of(snapshot, scope.threads(), scope.executors(), fields, scope.pendingWork());
			Instant now = this.process.now();
			Instant giveUp = Durations.min(stall.note(backlog, now, this.progress.deadlines().stallTimeout()), end);
			boolean over = backlog.isIdle() || !now.isBefore(giveUp);
			quietScans = (over && !(hadWork && now.isBefore(end))) ? quietScans + 1 : 0;
			if (quietScans >= QUIET_SCANS && (!this.countedWork.awaitIdle() || !now.isBefore(end))) {
				return end(backlog);
			}
			if (!over && !sleep(backlog, giveUp)) {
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

	}

}
