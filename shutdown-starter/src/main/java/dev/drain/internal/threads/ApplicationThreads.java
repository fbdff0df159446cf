package dev.drain.internal.threads;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Supplier;

import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.util.function.SingletonSupplier;

import dev.drain.internal.engine.Progress;
import dev.drain.internal.process.ManagedProcess;

/**
 * What is known of an application's threads before any scan: its code, its executor
 * beans, the tasks from its start-up and their owners.
 */
public final class ApplicationThreads {

	/**
	 * Time for the tasks that start-up has submitted to reach their code.
	 */
	public static final Duration START_UP_SCAN_DELAY = Duration.ofMillis(200);

	private final ManagedProcess process;

	private final Progress progress;

	private final ApplicationCode code;

	private final ExecutorBeans executors;

	private final StartUpTasks startUp = new StartUpTasks();

	private final Owners owners;

	private final OtherThreads otherThreads;

	private final List<PendingWork> pendingWork;

	private final Supplier<Boolean> startUpScan = SingletonSupplier.of(this::scanForStartUpTasks);

	private volatile Instant endOfStartUp = Instant.EPOCH;

	public ApplicationThreads(ConfigurableListableBeanFactory beanFactory, ExecutorBeans executors, ThreadScope scope,
			Callbacks callbacks, ManagedProcess process, Progress progress) {
		this.process = process;
		this.progress = progress;
		this.code = new ApplicationCode(beanFactory);
		this.executors = executors;
		this.owners = new Owners(beanFactory, this.code, callbacks);
		this.otherThreads = new OtherThreads(this.startUp, executors, scope);
		this.pendingWork = (scope != ThreadScope.EXECUTOR_BEANS_ONLY)
				? PendingWork.available(beanFactory, this.code, executors, process, progress) : List.of();
	}

	/**
	 * Return a scanner that has seen nothing yet. A forecast has one of its own, so that
	 * it changes nothing for a drain.
	 * @return the scanner
	 */
	public ThreadScanner newScanner() {
		return new ThreadScanner(this, this.process, this.progress);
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

	// The scan that follows may find the idle threads busy with an early request's work
	private boolean endStartUp() {
		if (!this.startUp.end()) {
			return false;
		}
		this.endOfStartUp = this.process.now();
		this.code.addComponents();
		notePendingWork();
		this.executors.onStartUpEnded();
		for (ThreadSample thread : ThreadSample.ofPlatformThreads(this.code)) {
			Activity activity = thread.activity();
			boolean idle = activity.isWaitingForWork() || (activity.isParked() && !activity.isInApplication());
			if (this.executors.ownerOf(thread) == null && (idle || this.otherThreads.cameFirst(thread))) {
				this.startUp.record(thread, false);
			}
		}
		// Again, since no count shows a task between its queue and its thread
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
			this.progress.notWatched("the fields of the beans (" + ex.getClass().getSimpleName() + ")");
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

		boolean found = false;
		for (ClassifiedThread thread : newScanner().settled(true).threads()) {
			ThreadSample sample = thread.sample();
			if (thread.executor() == null || thread.executor().hadTasksAtStartUp()) {
				this.startUp.record(sample, thread.executor() != null);
			}
			found |= thread.kind() != ThreadKind.IDLE && this.startUp.stateOf(sample) == ThreadFacts.AtStartUp.BUSY;
		}
		return found;
	}

	/**
	 * Scan once more, for the loops that were still in their first round.
	 */
	public void findWhereStartUpTasksSleep() {
		ThreadSample.ofPlatformThreads(this.code).forEach(this.startUp::recordSleep);
	}

	boolean isOlderThanTheTimeout() {
		return this.progress.deadlines().hasOutlivedTheTimeout(this.endOfStartUp);
	}

	/**
	 * Read what the beans hold now.
	 */
	BeanFields readFields() {
		BeanFields fields = BeanFields.read(this.code, this.executors.finder());
		this.pendingWork.forEach((kind) -> kind.find(fields));
		return fields;
	}

	public List<PendingWork> pendingWork() {
		return this.pendingWork;
	}

	public void close() {
		this.otherThreads.close();
		this.pendingWork.forEach(PendingWork::close);
	}

	public ApplicationCode code() {
		return this.code;
	}

	ExecutorBeans executors() {
		return this.executors;
	}

	StartUpTasks startUp() {
		return this.startUp;
	}

	Owners owners() {
		return this.owners;
	}

	OtherThreads otherThreads() {
		return this.otherThreads;
	}

}
