package dev.drain.internal.waiting;

import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;

import org.springframework.util.function.SingletonSupplier;

import dev.drain.internal.engine.Findings;
import dev.drain.internal.engine.Observer;
import dev.drain.internal.engine.Summary;
import dev.drain.internal.executors.ExecutorBeans;
import dev.drain.internal.pending.PendingWork;
import dev.drain.internal.process.ManagedProcess;
import dev.drain.internal.scan.ApplicationThreads;
import dev.drain.internal.scan.BeanFields;
import dev.drain.internal.scan.ThreadScanner;

/**
 * The work that an application does not count for itself: its threads, the tasks of its
 * executors, and the work without a thread. Whatever is there as start-up ends is the
 * baseline that a wait compares with.
 */
public final class ApplicationWork implements Observer {

	/**
	 * Time for the tasks that start-up has submitted to reach their code.
	 */
	public static final Duration START_UP_SCAN_DELAY = Duration.ofMillis(200);

	private final ApplicationThreads threads;

	private final Supplier<ThreadScanner> scanners;

	private final ExecutorBeans executors;

	private final List<PendingWork> pendingWork;

	private final ManagedProcess process;

	private final Findings findings;

	private final ThreadScanner scanner;

	private final Supplier<Boolean> startUpScan = SingletonSupplier.of(this::scanForStartUpTasks);

	public ApplicationWork(ApplicationThreads threads, Supplier<ThreadScanner> scanners, ExecutorBeans executors,
			List<PendingWork> pendingWork, ManagedProcess process, Findings findings) {
		this.threads = threads;
		this.scanners = scanners;
		this.executors = executors;
		this.pendingWork = pendingWork;
		this.process = process;
		this.findings = findings;
		this.scanner = scanners.get();
	}

	/**
	 * Note that start-up has ended.
	 * @return {@code false} if it had ended before
	 */
	public boolean onReady() {
		if (!endStartUp()) {
			return false;
		}
		this.process.at(this.process.now().plus(START_UP_SCAN_DELAY),
				() -> this.process.spawn("drain-scan", this::findStartUpTasks));
		return true;
	}

	private boolean endStartUp() {
		if (!this.threads.endStartUp(this.process.now())) {
			return false;
		}
		notePendingWork();
		this.executors.onStartUpEnded();
		this.threads.recordIdleThreads();
		// A pool's counts miss a task that is passing from its queue to a thread, so they
		// are read twice
		this.executors.onStartUpEnded();
		return true;
	}

	private void notePendingWork() {
		try {
			readFields();
		}
		catch (RuntimeException | LinkageError ex) {
			// The application must start all the same. A drain reads again, and then
			// exits 143
			this.findings.notWatched("the fields of the beans (" + ex.getClass().getSimpleName() + ")");
		}
		this.pendingWork.forEach(PendingWork::onStartUpEnded);
	}

	/**
	 * Scan for the tasks from start-up, unless that has been done.
	 * @return whether any was busy in the application's code
	 */
	public boolean findStartUpTasks() {
		return this.startUpScan.get();
	}

	private boolean scanForStartUpTasks() {
		endStartUp();
		return this.threads.recordStartUpTasks(newScanner().settled(true));
	}

	/**
	 * Read what the beans hold now.
	 */
	public BeanFields readFields() {
		BeanFields fields = BeanFields.read(this.threads.code(), this.executors.finder().copy()::peek);
		this.pendingWork.forEach((kind) -> kind.find(fields));
		return fields;
	}

	/**
	 * Return the scanner of the drain.
	 * @return the scanner
	 */
	public ThreadScanner scanner() {
		return this.scanner;
	}

	/**
	 * Return a scanner that has seen nothing yet. A forecast has one of its own, so that
	 * it changes nothing for a drain.
	 * @return the scanner
	 */
	public ThreadScanner newScanner() {
		return this.scanners.get();
	}

	public ApplicationThreads threads() {
		return this.threads;
	}

	public ExecutorBeans executors() {
		return this.executors;
	}

	public List<PendingWork> pendingWork() {
		return this.pendingWork;
	}

	@Override
	public void ended(Summary summary) {
		close();
	}

	public void close() {
		this.scanner.close();
		this.threads.close();
		this.pendingWork.forEach(PendingWork::close);
	}

}
