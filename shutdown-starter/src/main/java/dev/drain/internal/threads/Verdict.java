package dev.drain.internal.threads;

import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

import dev.drain.internal.engine.Doubt;
import dev.drain.internal.engine.Findings;
import dev.drain.internal.engine.Member;
import dev.drain.internal.engine.Progress;
import dev.drain.internal.support.Stacks;

/**
 * Puts into words what a look has found that the drain will not wait for any longer.
 */
final class Verdict {

	private static final String IGNORE = "or add the start of its name to drain.ignore";

	static final String LOOP = "End it in a @PreDestroy or when Drain.isDraining(), " + IGNORE;

	static final String UNSURE = "If it is work that ends, run it on a ThreadPoolTaskExecutor bean or take a Drain.hold. "
			+ "If it is a loop, end it when Drain.isDraining(), " + IGNORE;

	private static final String REFILLED = "End what keeps it busy when Drain.isDraining()";

	private static final String HOOK = "Fix the exception that the hook threw";

	private final Progress progress;

	private final Findings findings;

	Verdict(Progress progress) {
		this.progress = progress;
		this.findings = progress.findings();
	}

	void doubt(List<Look.Entry> entries) {
		for (Look.Entry entry : entries) {
			boolean refilled = entry.executor() != null && entry.executor().isBeingRefilled();
			doubt(entry.thread(), refilled ? REFILLED : ((entry.kind() == Kind.LOOP) ? LOOP : UNSURE));
		}
	}

	void doubtMain(Sighting main) {
		doubt(main, Doubt.MAIN.mend());
	}

	private void doubt(Sighting thread, String mend) {
		// Once for all the threads of a pool that run the same code
		List<String> key = List.of(Pool.withoutNumber(thread.name()), thread.activity().entry());
		this.findings.add(key, this.progress.group(), new Doubt(thread.describe(), mend));
	}

	void doubtHook(Thread hook, StackTraceElement frame) {
		this.findings.add(hook, this.progress.group(), new Doubt(
				"the shutdown hook \"" + hook.getName() + "\", which threw at " + Stacks.describe(frame), HOOK));
	}

	void doubtRefilled(ExecutorBean executor) {
		this.findings.add(executor, this.progress.group(),
				new Doubt(executor.name() + ", which is being refilled", REFILLED));
	}

	void remarkOnIgnored(Look look) {
		for (Member member : this.progress.members()) {
			if (member.isIgnored()) {
				int count = member.countInHand();
				this.findings.add(Findings.Remark.IGNORED, member.name() + " (" + count + " in hand)");
			}
		}
		List<Look.Entry> threads = look.of(Kind.IGNORED);
		Set<Thread> abandoned = this.findings.abandonedThreads();
		threads.removeIf((entry) -> abandoned.contains(entry.thread().thread())
				|| (entry.executor() != null && (this.progress.settings().ignores(entry.executor().name())
						|| this.findings.hasAbandoned(entry.executor().name()))));
		count(Findings.Remark.IGNORED, threads, "thread");
	}

	void remarkOnLeftRunning(Look look) {
		count(Findings.Remark.LEFT_RUNNING, look.of(Kind.LEFT_RUNNING), "daemon thread");
	}

	private void count(Findings.Remark remark, List<Look.Entry> threads, String noun) {
		if (!threads.isEmpty()) {
			String names = threads.stream()
				.map((entry) -> entry.thread().name())
				.distinct()
				.limit(3)
				.collect(Collectors.joining(", "));
			this.findings.add(remark,
					threads.size() + " " + noun + ((threads.size() == 1) ? "" : "s") + " (" + names + ")");
		}
	}

}
