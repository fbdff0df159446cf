package dev.drain.internal.threads;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

import org.jspecify.annotations.Nullable;

import dev.drain.internal.engine.Doubt;
import dev.drain.internal.engine.Failure;
import dev.drain.internal.engine.Findings;
import dev.drain.internal.engine.Internals;
import dev.drain.internal.engine.Member;
import dev.drain.internal.engine.Observer;
import dev.drain.internal.engine.Progress;
import dev.drain.internal.support.Stacks;

/**
 * Puts into words what a wait has left behind, for the exit code and the summary.
 */
public final class ThreadReport implements Observer {

	private final ApplicationThreads application;

	private final Progress progress;

	private final Findings findings;

	public ThreadReport(ApplicationThreads application, Progress progress) {
		this.application = application;
		this.progress = progress;
		this.findings = progress.findings();
	}

	void notFinished(Backlog backlog) {
		for (ClassifiedThread thread : backlog.threads()) {
			if (!thread.isAsleepWithAnOwner()) {
				this.findings.add(thread.sample().taskKey(), this.progress.group(),
						new Doubt(thread.sample().describe(), adviceFor(thread, this.application),
								this.progress.settings().ignoring(thread.entryToIgnore())));
			}
		}
		for (ExecutorBean executor : backlog.executors()) {
			if (executor.isPostponed()) {
				doubt(executor, executor.name() + ", whose tasks were still running when the destroy callbacks began",
						"To wait longer, "
								+ this.progress.settings().adviceToAllow(this.progress.settings().timeout()));
			}
			// One that has been given up is a failure already
			else if (!executor.isLetGo()) {
				doubt(executor, executor.name() + ", which keeps getting new tasks",
						"Stop submitting tasks to it when Drain.isDraining()");
			}
		}
		backlog.pending().forEach(PendingWork::giveUp);
		if (backlog.threads().isEmpty() && backlog.queuedTasks() > 0) {
			doubt(ScannedThreads.NAME,
					backlog.queuedTasks() + " queued on a thread pool in a field of one of your beans",
					"Declare the pool as a bean");
		}
	}

	/**
	 * Say how to end a thread, without asking for what its bean has already.
	 */
	static String adviceFor(ClassifiedThread thread, ApplicationThreads application) {
		if (application.startUp().stateOf(thread.sample()) != ThreadFacts.AtStartUp.BUSY) {
			return "If it is work that ends, run it on a ThreadPoolTaskExecutor bean or take a Drain.hold. "
					+ "If it is a loop, end it when Drain.isDraining()";
		}
		if (thread.owner() != null) {
			return "Have " + thread.owner().beanName() + " interrupt and join it when that bean stops";
		}
		return application.owners()
			.holdersOf(thread.sample())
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
		for (Member member : this.progress.members()) {
			if (member.isIgnored()) {
				this.findings.add(Findings.Remark.IGNORED,
						member.name() + " (" + member.countWithoutBlocking() + " in progress)");
			}
		}
		Set<Thread> abandoned = this.findings.abandonedThreads();
		count(Findings.Remark.IGNORED, "thread", snapshot.matching((thread) -> thread.kind() == ThreadKind.IGNORED
				&& !abandoned.contains(thread.sample().thread()) && !isReportedByName(thread.executor())));
	}

	private boolean isReportedByName(@Nullable ExecutorBean executor) {
		return executor != null
				&& (this.progress.settings().ignores(executor.name()) || this.findings.hasAbandoned(executor.name()));
	}

	void leftRunning(ThreadSnapshot snapshot) {
		Map<Boolean, List<ClassifiedThread>> byDaemon = snapshot
			.matching((thread) -> thread.kind() == ThreadKind.LEFT_RUNNING
					|| (thread.kind() == ThreadKind.UNSURE && thread.isAsleepWithAnOwner()))
			.stream()
			.collect(Collectors.partitioningBy((thread) -> thread.sample().daemon()));
		count(Findings.Remark.LEFT_RUNNING, "daemon thread", byDaemon.getOrDefault(true, List.of()));
		count(Findings.Remark.LEFT_RUNNING, "sleeping thread", byDaemon.getOrDefault(false, List.of()));
		this.application.pendingWork().forEach(PendingWork::reportLeftRunning);
		for (ClassifiedThread thread : snapshot.threads()) {
			ThreadSample sample = thread.sample();
			if (this.progress.deadlines().isProcessEnding() && this.application.startUp().isStartingThread(sample)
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
