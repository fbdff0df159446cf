package dev.drain.internal.waiting;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;

import dev.drain.DrainBacklog;
import dev.drain.internal.engine.Awaited;
import dev.drain.internal.engine.Deadlines;
import dev.drain.internal.engine.Members;
import dev.drain.internal.engine.Progress;
import dev.drain.internal.engine.StepRunner;
import dev.drain.internal.engine.Waits;
import dev.drain.internal.executors.ExecutorBean;
import dev.drain.internal.pending.PendingWork;
import dev.drain.internal.process.ManagedProcess;
import dev.drain.internal.scan.BeanFields;
import dev.drain.internal.scan.ClassifiedThread;
import dev.drain.internal.scan.ThreadScanner;
import dev.drain.internal.scan.ThreadSnapshot;
import dev.drain.internal.support.Durations;
import dev.drain.internal.support.Poll;

/**
 * The one loop of every wait, which runs on the closing thread.
 * <ol>
 * <li>Counted work is awaited first, and again whenever there is more.</li>
 * <li>The rest is awaited while there is a {@link Backlog}, until that stalls or the time
 * is up.</li>
 * <li>Two scans in a row must agree that the wait is over, since work can move from a
 * thread that a scan has not reached to one that it has passed.</li>
 * </ol>
 */
public final class WaitLoop {

	private final ApplicationWork work;

	private final ThreadScanner scanner;

	private final ScannedThreads scannedThreads;

	private final CountedWork countedWork;

	private final ManagedProcess process;

	private final Deadlines deadlines;

	private final Progress progress;

	private final Members members;

	private final Waits waits;

	private final StepRunner runner;

	public WaitLoop(ApplicationWork work, ScannedThreads scannedThreads, CountedWork countedWork,
			ManagedProcess process, Deadlines deadlines, Progress progress, Members members, Waits waits,
			StepRunner runner) {
		this.work = work;
		this.scanner = work.scanner();
		this.scannedThreads = scannedThreads;
		this.countedWork = countedWork;
		this.process = process;
		this.deadlines = deadlines;
		this.progress = progress;
		this.members = members;
		this.waits = waits;
		this.runner = runner;
	}

	/**
	 * Wait.
	 * @param end when the time is up, which may change during the wait
	 * @return what is left
	 */
	Backlog await(Scope scope, Stall stall, Supplier<Instant> end) {
		try {
			Backlog left = loop(scope, stall, end);
			left.executors().forEach(ExecutorBean::markStalled);
			return left;
		}
		catch (RuntimeException | LinkageError ex) {
			this.members.couldNotCount(ScannedThreads.NAME, ex);
			this.countedWork.awaitIdle();
			return Backlog.NONE;
		}
		finally {
			this.scannedThreads.show(List.of());
			this.waits.show(List.of());
		}
	}

	private Backlog loop(Scope scope, Stall stall, Supplier<Instant> end) {
		BeanFields fields = scope.readsFields() ? readFields() : BeanFields.NONE;
		scope.pendingWork().forEach(PendingWork::onWaitBegins);
		this.countedWork.awaitIdle();
		boolean confirming = false;
		while (true) {
			// A dump is costly, so it only confirms a wait that is about to end
			ThreadSnapshot snapshot = this.scanner.settled(confirming && scope.dump());
			Backlog backlog = Backlog.of(snapshot, scope.threads(), scope.executors(), fields, scope.pendingWork());
			boolean hadCountedWork = this.countedWork.awaitIdle();
			Instant now = this.process.now();
			if (hadCountedWork && now.isBefore(end.get())) {
				confirming = false;
				continue;
			}
			this.deadlines.noteCountedWorkDone();
			Instant giveUp = Durations.min(stall.note(backlog, now, this.deadlines.stallTimeout()), end.get());
			boolean over = backlog.isIdle() || !now.isBefore(giveUp);
			if (over && confirming) {
				return backlog;
			}
			confirming = over;
			boolean interrupted = !over && !sleep(backlog, giveUp);
			if (interrupted) {
				return backlog;
			}
		}
	}

	private BeanFields readFields() {
		BeanFields fields = this.work.readFields();
		this.scanner.beginWait(fields);
		return fields;
	}

	private boolean sleep(Backlog backlog, Instant giveUp) {
		this.scannedThreads.show(backlog.threads());
		List<Awaited> shown = new ArrayList<>();
		backlog.executors().forEach((executor) -> shown.add(awaited(executor.name(), executor::drainBacklog)));
		backlog.pending().keySet().forEach((kind) -> shown.add(awaited(kind.name(), kind::drainBacklog)));
		if (!backlog.threads().isEmpty()) {
			shown.add(awaited(ScannedThreads.NAME, this.scannedThreads::drainBacklog));
		}
		this.waits.show(shown);
		return this.runner.sleep(Durations.max(this.scanner.untilNextScan(), Poll.INTERVAL),
				Durations.min(giveUp, this.scanner.nextChange()));
	}

	private Awaited awaited(String name, Supplier<DrainBacklog> backlog) {
		return new Awaited.Described(name, this.progress.group(), backlog);
	}

	/**
	 * Return when a wait that begins now must end at the latest.
	 */
	Instant limit() {
		return this.deadlines
			.limit(awaited(ScannedThreads.NAME, this.scannedThreads::drainBacklog), this.progress.group())
			.time();
	}

	/**
	 * What one wait is for, besides the counted work.
	 *
	 * @param threads matches the threads to wait for
	 * @param executors the executors whose tasks to wait for
	 * @param readsFields whether the pools and queues that beans hold count in the
	 * backlog
	 * @param pendingWork the work without a thread to wait for
	 * @param dump whether to search for new virtual threads
	 */
	record Scope(Predicate<ClassifiedThread> threads, Collection<ExecutorBean> executors, boolean readsFields,
			List<PendingWork> pendingWork, boolean dump) {

		static Scope ofThreads(Predicate<ClassifiedThread> threads) {
			return new Scope(threads, List.of(), false, List.of(), false);
		}

		static Scope ofExecutors(List<ExecutorBean> executors) {
			return new Scope((thread) -> false, executors, false, List.of(), false);
		}

	}

}
