package dev.drain.internal.threads;

import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

import org.jspecify.annotations.Nullable;

import dev.drain.internal.engine.Doubt;
import dev.drain.internal.engine.Failure;
import dev.drain.internal.engine.Findings;
import dev.drain.internal.engine.Member;
import dev.drain.internal.engine.Observer;
import dev.drain.internal.engine.Progress;
import dev.drain.internal.support.Stacks;

/**
 * Puts into words what a wait has left behind, for the exit code and the summary.
 */
public final class ThreadReport implements Observer {

	private static final String EMITTER = "org.springframework.web.servlet.mvc.method.annotation.ResponseBodyEmitter";

	private static final String WEB_SOCKET_SESSION = "org.springframework.web.socket.adapter.AbstractWebSocketSession";

	private static final String IGNORE = "or add the start of its name to drain.ignore";

	static final String LOOP_ADVICE = "End it in a @PreDestroy or when Drain.isDraining(), " + IGNORE;

	static final String UNSURE_ADVICE = "If it is work that ends, run it on a ThreadPoolTaskExecutor bean or take a "
			+ "Drain.hold. If it is a loop, end it when Drain.isDraining(), " + IGNORE;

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
			boolean fromStartUp = this.application.startUp().stateOf(thread.sample()) == ThreadFacts.AtStartUp.BUSY;
			doubt(thread.sample().taskKey(), thread.sample().describe(), fromStartUp ? LOOP_ADVICE : UNSURE_ADVICE);
		}
		for (ExecutorBean executor : backlog.executors()) {
			// One that has been given up is a failure already
			if (!executor.isLetGo()) {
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
		return cause instanceof InterruptedException || Stacks.contains(cause.getStackTrace(), EMITTER)
				|| Stacks.contains(cause.getStackTrace(), WEB_SOCKET_SESSION);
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
		count(Findings.Remark.LEFT_RUNNING, "daemon thread", snapshot.ofKind(ThreadKind.LEFT_RUNNING));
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
