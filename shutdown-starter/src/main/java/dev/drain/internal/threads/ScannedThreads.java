package dev.drain.internal.threads;

import java.time.Duration;
import java.time.Instant;
import java.util.List;

import dev.drain.DrainBacklog;
import dev.drain.DrainTurn;
import dev.drain.Drainable;
import dev.drain.internal.process.ManagedProcess;

/**
 * The resource {@code threads}: what only a scan can find. Its work is the {@code @Async}
 * calls on executors that are no beans. It also shows, in the meters and the log, the
 * unsure threads that the {@link ApplicationWait} is waiting for.
 */
public final class ScannedThreads implements Drainable {

	public static final String NAME = "threads";

	private final ThreadScanner scanner;

	private final ManagedProcess process;

	private volatile List<ClassifiedThread> awaited = List.of();

	public ScannedThreads(ThreadScanner scanner, ManagedProcess process) {
		this.scanner = scanner;
		this.process = process;
	}

	void show(List<ClassifiedThread> awaited) {
		this.awaited = awaited;
	}

	@Override
	public String drainName(String beanName) {
		return NAME;
	}

	@Override
	public DrainTurn drainTurn() {
		return DrainTurn.ON_DEMAND;
	}

	@Override
	public boolean needsDraining(int left) {
		return !workIn(this.scanner.latest()).isEmpty();
	}

	@Override
	public void drain(Duration timeLeft) throws InterruptedException {
		for (show(workIn(this.scanner.latest())); remaining() > 0; show(workIn(this.scanner.recent()))) {
			this.process.sleep(this.scanner.untilNextScan(), Instant.MAX);
		}
	}

	private static List<ClassifiedThread> workIn(ThreadSnapshot snapshot) {
		return snapshot.matching((thread) -> thread.kind() == ThreadKind.WORK && thread.executor() == null);
	}

	@Override
	public int remaining() {
		return this.awaited.size();
	}

	@Override
	public DrainBacklog drainBacklog() {
		List<ClassifiedThread> awaited = this.awaited;
		return new DrainBacklog(Math.max(awaited.size(), 1),
				"has " + awaited.size() + " running: " + ClassifiedThread.describe(awaited),
				ClassifiedThread.threadsOf(awaited),
				"If it runs an endless loop, add the start of its thread's name to drain.ignore. "
						+ "Otherwise allow more time on the platform and in drain.grace-period");
	}

}
