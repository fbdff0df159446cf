package dev.drain.internal.waiting;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Supplier;

import dev.drain.DrainBacklog;
import dev.drain.DrainTurn;
import dev.drain.Drainable;
import dev.drain.internal.engine.Settings;
import dev.drain.internal.executors.ExecutorBean;
import dev.drain.internal.process.ManagedProcess;
import dev.drain.internal.scan.ClassifiedThread;
import dev.drain.internal.scan.ThreadKind;
import dev.drain.internal.scan.ThreadScanner;
import dev.drain.internal.scan.ThreadSnapshot;

/**
 * The resource {@code threads}: what only a scan can find. Its work is the {@code @Async}
 * calls on executors that are no beans. It also shows, in the meters and the log, the
 * unsure threads that the {@link ApplicationWait} is waiting for.
 */
public final class ScannedThreads implements Drainable {

	public static final String NAME = ThreadScanner.RESOURCE;

	private final ThreadScanner scanner;

	private final ManagedProcess process;

	private final Supplier<Settings> settings;

	private volatile boolean postponed;

	private volatile List<ClassifiedThread> awaited = List.of();

	public ScannedThreads(ThreadScanner scanner, ManagedProcess process, Supplier<Settings> settings) {
		this.settings = settings;
		this.scanner = scanner;
		this.process = process;
	}

	/**
	 * Set whether its calls are unsure for now, as a postponed {@link ExecutorBean}'s
	 * tasks are.
	 */
	void setPostponed(boolean postponed) {
		this.postponed = postponed;
	}

	boolean isPostponed(ClassifiedThread thread) {
		return this.postponed && isItsWork(thread);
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
		return !this.postponed && !workIn(this.scanner.latest()).isEmpty();
	}

	@Override
	public void drain(Duration timeLeft) throws InterruptedException {
		for (show(workIn(this.scanner.latest())); remaining() > 0; show(workIn(this.scanner.recent()))) {
			this.process.sleep(this.scanner.untilNextScan(), Instant.MAX);
		}
	}

	private static List<ClassifiedThread> workIn(ThreadSnapshot snapshot) {
		return snapshot.matching(ScannedThreads::isItsWork);
	}

	private static boolean isItsWork(ClassifiedThread thread) {
		return thread.kind() == ThreadKind.WORK && thread.executor() == null;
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
				"Set " + this.settings.get()
					.ignoring(awaited.stream().map(ClassifiedThread::entryToIgnore).toArray(String[]::new))
						+ " if it runs an endless loop");
	}

}
