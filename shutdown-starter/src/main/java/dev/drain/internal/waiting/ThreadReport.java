package dev.drain.internal.waiting;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

import org.jspecify.annotations.Nullable;

import dev.drain.internal.engine.Deadlines;
import dev.drain.internal.engine.Doubt;
import dev.drain.internal.engine.Failure;
import dev.drain.internal.engine.Findings;
import dev.drain.internal.engine.Internals;
import dev.drain.internal.engine.Member;
import dev.drain.internal.engine.Members;
import dev.drain.internal.engine.Observer;
import dev.drain.internal.engine.Progress;
import dev.drain.internal.engine.Settings;
import dev.drain.internal.executors.ExecutorBean;
import dev.drain.internal.pending.PendingWork;
import dev.drain.internal.scan.ApplicationThreads;
import dev.drain.internal.scan.ClassifiedThread;
import dev.drain.internal.scan.ThreadKind;
import dev.drain.internal.scan.ThreadSample;
import dev.drain.internal.scan.ThreadSnapshot;
import dev.drain.internal.scan.WatchedExecutor;
import dev.drain.internal.support.Stacks;

/**
 * Puts into words what a wait has left behind, for the exit code and the summary.
 */
public final class ThreadReport implements Observer {

	private final ApplicationThreads application;

	private final List<PendingWork> pendingWork;

	private final Supplier<Settings> settings;

	private final Deadlines deadlines;

	private final Progress progress;

	private final Members members;

	private final Findings findings;

	public ThreadReport(ApplicationWork work, Supplier<Settings> settings, Deadlines deadlines, Progress progress,
			Members members, Findings findings) {
		this.application = work.threads();
		this.pendingWork = work.pendingWork();
		this.settings = settings;
		this.deadlines = deadlines;
		this.progress = progress;
		this.members = members;
		this.findings = findings;

	}

	void notFinished(Backlog backlog) {
		for (ClassifiedThread thread : backlog.threads()) {
			if (!thread.isAsleepWithAnOwner()) {
				this.findings.add(thread.sample().taskKey(), this.progress.group(),
						doubtOf(thread, this.application, this.settings.get()));
			}
		}
		for (ExecutorBean executor : backlog.executors()) {
			if (executor.isPostponed()) {
				Settings settings = this.settings.get();
				this.findings.add(executor, this.progress.group(),
						new Doubt(executor.name() + ", whose tasks were still running when the destroy callbacks began",
								"To wait longer, " + settings.adviceToAllow(settings.timeout()), null,
								Doubt.Remedy.MORE_TIME));
			}
			// One that has been given up is a failure already
			else if (!executor.isLetGo()) {
				doubt(executor, executor.name() + ", which keeps getting new tasks",
						"Stop submitting tasks to it when Drain.isDraining()");
			}
		}
		backlog.pending().forEach((kind, items) -> this.findings.add(kind, this.progress.group(), kind.giveUp(items)));
		if (backlog.threads().isEmpty() && backlog.queuedTasks() > 0) {
			doubt(ScannedThreads.NAME,
					backlog.queuedTasks() + " queued on a thread pool in a field of one of your beans",
					"Declare the pool as a bean");
		}
	}

	public static Doubt doubtOf(ClassifiedThread thread, ApplicationThreads application, Settings settings) {
		return new Doubt(thread.sample().describe(), adviceFor(thread, application),
				settings.ignoring(thread.entryToIgnore()),
				(thread.kind() == ThreadKind.WORK || thread.executor() != null) ? Doubt.Remedy.MORE_TIME
						: Doubt.Remedy.SETTING);
	}

	/**
	 * Say how to end a thread, without asking for what its bean has already.
	 */
	static String adviceFor(ClassifiedThread thread, ApplicationThreads application) {
		if (!application.isBusySinceStartUp(thread.sample())) {
			return "If it is work that ends, run it on a ThreadPoolTaskExecutor bean or take a Drain.hold. "
					+ "If it is a loop, end it when Drain.isDraining()";
		}
		if (thread.owner() != null) {
			return "Have " + thread.owner().beanName() + " interrupt and join it when that bean stops";
		}
		return application.holdersOf(thread.sample())
			.stream()
			.findFirst()
			.map((holder) -> "End it in a @PreDestroy method of " + holder + ", or when Drain.isDraining()")
			.orElse("Keep its Thread or Runnable in a field of the bean that ends it, or end it when Drain.isDraining()");
	}

	private void doubt(Object key, String subject, String advice) {
		this.findings.add(key, this.progress.group(), new Doubt(subject, advice));
	}

	@Override
	public void threadDied(Thread thread, boolean hook, Throwable cause) {
		if (Stream.iterate(cause, Objects::nonNull, Throwable::getCause)
			.limit(Failure.SHOWN)
			.anyMatch(ThreadReport::isHowAStopEndsIt)) {
			return;
		}
		Stream.of(cause.getStackTrace())
			.filter((frame) -> this.application.code().includes(frame.getClassName()))
			.findFirst()
			.ifPresent(
					(frame) -> doubt(
							frame, (hook ? "the shutdown hook \"" : "thread \"") + thread.getName()
									+ "\", which threw at " + Stacks.describe(frame),
							"Fix the exception that the log shows"));
	}

	// Spring's executors interrupt an idle consumer, and a send fails once the drain has
	// ended its event stream or WebSocket
	private static boolean isHowAStopEndsIt(Throwable cause) {
		return cause instanceof InterruptedException || Internals.EMITTER.isIn(cause.getStackTrace())
				|| Internals.WEB_SOCKET_SESSION.isIn(cause.getStackTrace());
	}

	void ignored(ThreadSnapshot snapshot) {
		for (Member member : this.members.all()) {
			if (member.isIgnored()) {
				this.findings.add(Findings.Remark.IGNORED,
						member.name() + " (" + member.countWithoutBlocking() + " in progress)");
			}
		}
		Set<Thread> abandoned = this.findings.abandonedThreads();
		count(Findings.Remark.IGNORED, "thread", snapshot.matching((thread) -> thread.kind() == ThreadKind.IGNORED
				&& !abandoned.contains(thread.sample().thread()) && !isReportedByName(thread.executor())));
	}

	private boolean isReportedByName(@Nullable WatchedExecutor executor) {
		return executor != null
				&& (this.settings.get().ignores(executor.name()) || this.findings.hasAbandoned(executor.name()));
	}

	void leftRunning(ThreadSnapshot snapshot) {
		Map<Boolean, List<ClassifiedThread>> byDaemon = snapshot
			.matching((thread) -> thread.kind() == ThreadKind.LEFT_RUNNING
					|| (thread.kind() == ThreadKind.UNSURE && thread.isAsleepWithAnOwner()))
			.stream()
			.collect(Collectors.partitioningBy((thread) -> thread.sample().daemon()));
		count(Findings.Remark.LEFT_RUNNING, "daemon thread", byDaemon.getOrDefault(true, List.of()));
		count(Findings.Remark.LEFT_RUNNING, "sleeping thread", byDaemon.getOrDefault(false, List.of()));
		for (PendingWork kind : this.pendingWork) {
			kind.describeLeftRunning().ifPresent((work) -> this.findings.add(Findings.Remark.LEFT_RUNNING, work));
		}
		for (ClassifiedThread thread : snapshot.threads()) {
			ThreadSample sample = thread.sample();
			if (this.deadlines.isProcessEnding() && this.application.isStartingThread(sample)
					&& !sample.activity().isWaitingForTheDrain()) {
				doubt(sample.taskKey(), sample.describe(), Doubt.MAIN.advice());
			}
		}
	}

	private void count(Findings.Remark remark, String noun, List<ClassifiedThread> threads) {
		if (!threads.isEmpty()) {
			String names = threads.stream()
				.map((thread) -> thread.sample().name())
				.distinct()
				.limit(3)
				.collect(Collectors.joining(", "));
			this.findings.add(remark,
					threads.size() + " " + noun + ((threads.size() == 1) ? "" : "s") + " (" + names + ")");
		}
	}

}
