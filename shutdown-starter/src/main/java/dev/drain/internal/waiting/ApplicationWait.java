package dev.drain.internal.waiting;

import java.time.Instant;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;

import dev.drain.internal.engine.Deadlines;
import dev.drain.internal.engine.Progress;
import dev.drain.internal.executors.ExecutorBean;
import dev.drain.internal.executors.ExecutorBeans;
import dev.drain.internal.pending.PendingWork;
import dev.drain.internal.process.ManagedProcess;
import dev.drain.internal.scan.ClassifiedThread;
import dev.drain.internal.scan.ThreadKind;
import dev.drain.internal.scan.ThreadScanner;
import dev.drain.internal.support.Durations;
import dev.drain.internal.waiting.WaitLoop.Scope;

/**
 * The wait for an application to become idle. Counted work is awaited until the cut-off,
 * and everything else until the {@link Backlog} stalls or the destroy callbacks need the
 * time. Each public method says what the {@link WaitLoop} waits for at one point of a
 * drain.
 */
public final class ApplicationWait {

	private static final Predicate<ClassifiedThread> UNSURE = (thread) -> thread.kind() == ThreadKind.UNSURE;

	private final WaitLoop loop;

	private final ExecutorBeans executors;

	private final List<PendingWork> pendingWork;

	private final ThreadScanner scanner;

	private final ScannedThreads scannedThreads;

	private final ThreadReport report;

	private final CountedWork countedWork;

	private final ManagedProcess process;

	private final Deadlines deadlines;

	private final Progress progress;

	/**
	 * The waits before the destroy callbacks share one stall timeout.
	 */
	private final Stall beforeCallbacks = new Stall();

	private final Set<Thread> hooks = ConcurrentHashMap.newKeySet();

	public ApplicationWait(ApplicationWork work, WaitLoop loop, ScannedThreads scannedThreads, ThreadReport report,
			CountedWork countedWork, ManagedProcess process, Deadlines deadlines, Progress progress) {
		this.executors = work.executors();
		this.pendingWork = work.pendingWork();
		this.scanner = work.scanner();
		this.loop = loop;
		this.scannedThreads = scannedThreads;
		this.report = report;
		this.countedWork = countedWork;
		this.process = process;
		this.deadlines = deadlines;
		this.progress = progress;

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
		if (this.deadlines.mayBeKilledEarly()) {
			this.executors.awaited().forEach(ExecutorBean::postpone);
			this.scannedThreads.setPostponed(true);
		}
		Predicate<ClassifiedThread> threads = UNSURE.or(this.scannedThreads::isPostponed)
			.and((thread) -> !isHook(thread));
		// Never beyond the cut-off, since the callbacks and the stores need the reserve
		// more
		Instant limit = Durations.min(this.loop.limit(), this.deadlines.cutOffIfEnding(this.progress.group()));
		return this.loop.await(new Scope(threads, this.executors.awaited(), true, this.pendingWork, dump),
				this.beforeCallbacks, () -> Durations.min(limit, endOfUnsureWaits()));
	}

	/**
	 * Wait for the application once more. What is busy then decides the exit code, since
	 * the stores close under it.
	 */
	public void beforeStores() {
		this.executors.all().forEach(ExecutorBean::resume);
		this.scannedThreads.setPostponed(false);
		this.report
			.notFinished(awaitToTheCutOff(new Scope(UNSURE, this.executors.all(), true, this.pendingWork, true)));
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
		this.report.notFinished(awaitAheadOfCallbacks(Scope.ofThreads(UNSURE.and(working))));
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
			this.report.notFinished(awaitAheadOfCallbacks(Scope.ofThreads(new TimedPolls(polling)::goesOnIn)));
		}
		if (!loops.isEmpty()) {
			this.report.notFinished(awaitAheadOfCallbacks(new Scope(
					UNSURE.and((thread) -> loops.contains(thread.sample().id())), executors, true, List.of(), false)));
		}
		// What a callback has handed on is its own work, and so may use the last third
		else if (anyHasTasks(executors)) {
			awaitToTheCutOff(Scope.ofExecutors(executors));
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
			Scope scope = Scope.ofExecutors(List.of(executor));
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
		Instant limit = this.loop.limit();
		return this.loop.await(scope, new Stall(), () -> Durations.min(limit, endOfUnsureWaits()));
	}

	private Backlog awaitToTheCutOff(Scope scope) {
		Instant limit = this.loop.limit();
		return this.loop.await(scope, new Stall(), () -> limit);
	}

	private Instant endOfUnsureWaits() {
		return this.deadlines.endOfUnsureWaits(this.progress.group());
	}

}
