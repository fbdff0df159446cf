package dev.drain.internal.dryrun;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;

import dev.drain.internal.engine.Doubt;
import dev.drain.internal.engine.Members;
import dev.drain.internal.engine.Settings;
import dev.drain.internal.executors.ExecutorBean;
import dev.drain.internal.pending.PendingWork;
import dev.drain.internal.scan.Activity;
import dev.drain.internal.scan.BeanFields;
import dev.drain.internal.scan.ClassifiedThread;
import dev.drain.internal.scan.Pool;
import dev.drain.internal.scan.ThreadKind;
import dev.drain.internal.scan.ThreadScanner;
import dev.drain.internal.scan.ThreadSnapshot;
import dev.drain.internal.waiting.ApplicationWork;
import dev.drain.internal.waiting.ThreadReport;

/**
 * Finds the tasks, threads and pending work that plain Spring Boot leaves behind. It
 * looks as the destroy callbacks begin, which is where a drain waits, and again after the
 * last.
 */
final class LeftWork {

	private final ApplicationWork work;

	private final Supplier<Settings> settings;

	private final Members members;

	private final DryRunReport report;

	/**
	 * Each executor's counts at the last moment before it was destroyed.
	 */
	private final Map<ExecutorBean, Counts> counts = new ConcurrentHashMap<>();

	private final Set<String> interrupting = ConcurrentHashMap.newKeySet();

	private volatile Map<Pool, Counts> fieldPools = Map.of();

	LeftWork(ApplicationWork work, Supplier<Settings> settings, Members members, DryRunReport report) {
		this.work = work;
		this.settings = settings;
		this.members = members;
		this.report = report;
	}

	void beforeDestroyCallbacks() {
		BeanFields fields = this.work.readFields();
		this.work.scanner().beginWait(fields);
		ThreadSnapshot snapshot = this.work.scanner().scan(false);
		this.work.executors().awaited().forEach((executor) -> this.counts.put(executor, Counts.of(executor.pools())));
		this.fieldPools = fields.pools()
			.stream()
			.collect(Collectors.toMap((pool) -> pool, (pool) -> Counts.of(List.of(pool))));
		note(snapshot, " when the destroy callbacks began");
		// The later scan then takes each loop's owner to have been told
		snapshot.threads()
			.stream()
			.map(ClassifiedThread::owner)
			.filter(Objects::nonNull)
			.forEach((owner) -> owner.pendingCallbacks().forEach(this.members::markClosed));
	}

	/**
	 * Note that one of Spring's executors is about to drop its queue and interrupt its
	 * tasks.
	 */
	void beforeInterrupting(String name) {
		for (Map.Entry<ExecutorBean, Counts> entry : this.counts.entrySet()) {
			ExecutorBean executor = entry.getKey();
			if (executor.name().equals(name)) {
				Counts counts = Counts.of(executor.pools());
				entry.setValue(counts);
				noteTasks(executor, "running", executor.awaitedTasks() - counts.queued(), ", which Spring interrupted");
				this.interrupting.add(name);
			}
		}
	}

	/**
	 * Return whether an executor has a task that a drain would wait for until the
	 * cut-off. Spring's own wait has it do so for a loop, too.
	 */
	boolean holdsUpADrain(ExecutorBean executor) {
		return executor.awaitedTasks() > 0 || this.work.scanner()
			.recent()
			.tasksOf(executor)
			.stream()
			.anyMatch((task) -> task.kind() != ThreadKind.IDLE && task.kind() != ThreadKind.IGNORED
					&& executor.isAwaitedBySpringBefore(task.owner()));
	}

	/**
	 * Note the threads that are busy, since SIGKILL may come before the destroy callbacks
	 * do.
	 */
	void whileStillStopping() {
		this.report.notLookedAt("the rest of the stop");
		this.work.scanner().beginWait(this.work.readFields());
		note(this.work.scanner().scan(false), " at that point");
	}

	void afterDestroyCallbacks() {
		note(this.work.scanner().scan(false), "");
		for (ExecutorBean executor : this.work.executors().awaited()) {
			Counts now = Counts.of(executor.pools());
			int neverStarted = this.counts.getOrDefault(executor, now).neverStartedBy(now);
			noteTasks(executor, "queued", neverStarted, "");
			if (!executor.configuredDrainWait().isZero() && !this.interrupting.contains(executor.name())
					&& executor.awaitedTasks() > 0) {
				this.report.failed(executor.name(), "whose await-termination period ran out");
			}
		}
		int queued = this.fieldPools.entrySet()
			.stream()
			.mapToInt((pool) -> pool.getValue().neverStartedBy(Counts.of(List.of(pool.getKey()))))
			.sum();
		if (queued > 0) {
			this.report.unfinished(this, ThreadScanner.RESOURCE,
					tasks(queued, "queued") + " on pools in the fields of your beans");
		}
	}

	private void note(ThreadSnapshot snapshot, String when) {
		snapshot
			.matching((thread) -> (thread.kind() == ThreadKind.UNSURE && !thread.isAsleepWithAnOwner())
					|| (thread.kind() == ThreadKind.WORK && thread.executor() == null))
			.stream()
			.collect(Collectors.groupingBy((thread) -> thread.sample().taskKey(), LinkedHashMap::new,
					Collectors.toList()))
			.values()
			.forEach((alike) -> note(alike.get(0), alike.size() - 1, when));
		for (ExecutorBean executor : this.work.executors().awaited()) {
			if (when.isEmpty() ? !this.interrupting.contains(executor.name())
					: executor.configuredDrainWait().isZero()) {
				noteTasks(executor, "running",
						snapshot.matching((thread) -> thread.executor() == executor && thread.kind() == ThreadKind.WORK)
							.size(),
						when);
			}
		}
		for (PendingWork kind : this.work.pendingWork()) {
			List<PendingWork.Item> items = kind.awaited();
			if (!items.isEmpty()) {
				Doubt doubt = kind.doubtOf(items);
				if (this.report.doubt(kind, briefly(doubt))) {
					this.report.unfinished(kind, kind.name(),
							doubt.subject() + (when.isEmpty() ? "" : ", pending" + when));
				}
			}
		}
	}

	private void note(ClassifiedThread thread, int others, String when) {
		List<String> task = thread.sample().taskKey();
		this.report.unfinished(task, thread.entryToIgnore(), thread.sample().describe()
				+ ((others > 0) ? " and " + others + " like it" : "") + (when.isEmpty() ? "" : ", busy" + when));
		if (mayGoOn(thread)) {
			this.report.doubt(task, briefly(ThreadReport.doubtOf(thread, this.work.threads(), this.settings.get())));
		}
	}

	// A drain tells an owner to end its loop, and awaits only one run of a periodic task.
	// A task on an executor is most likely work, and a thread that waits for another ends
	// with that.
	private static boolean mayGoOn(ClassifiedThread thread) {
		Activity activity = thread.sample().activity();
		return thread.kind() == ThreadKind.UNSURE && thread.owner() == null && thread.executor() == null
				&& !activity.isPeriodicRun() && !activity.isWaitingForAnotherThread();
	}

	// The summary has described the work already
	private static Doubt briefly(Doubt doubt) {
		return new Doubt(doubt.culprit(), "", doubt.setting(), doubt.remedy());
	}

	private void noteTasks(ExecutorBean executor, String state, int count, String fate) {
		if (count > 0) {
			this.report.unfinished(List.of(executor, state), executor.name(),
					tasks(count, state) + " on " + executor.name() + fate);
		}
	}

	private static String tasks(int count, String state) {
		return count + " " + state + ((count == 1) ? " task" : " tasks");
	}

	private record Counts(int queued, long started) {

		static Counts of(List<Pool> pools) {
			// In this order, a task that moves on meanwhile is counted at least once
			int queued = pools.stream().mapToInt(Pool::queued).sum();
			return new Counts(queued,
					pools.stream().mapToLong((pool) -> pool.isCounted() ? pool.running() + pool.completed() : 0).sum());
		}

		/**
		 * Return how many tasks have been dropped by a later moment, or are still queued
		 * then.
		 */
		int neverStartedBy(Counts later) {
			return (later.started == 0) ? later.queued
					: (int) Math.max(this.queued - (later.started - this.started), later.queued);
		}

	}

}
