package dev.drain.internal.scan;

import java.time.Instant;
import java.util.Collection;
import java.util.List;

import org.jspecify.annotations.Nullable;

import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;

/**
 * What is known of an application's threads before any scan: its code, its executor
 * beans, the tasks from its start-up and their owners.
 */
public final class ApplicationThreads {

	private final ApplicationCode code;

	private final Collection<? extends WatchedExecutor> executors;

	private final StartUpTasks startUp = new StartUpTasks();

	private final Owners owners;

	private final ThreadScope scope;

	private final OtherThreads otherThreads;

	private volatile Instant endOfStartUp = Instant.EPOCH;

	/**
	 * Create an instance, on the thread that starts the application.
	 * @param executors a view of the executor beans, which grows as they are created
	 */
	public ApplicationThreads(ConfigurableListableBeanFactory beanFactory, ApplicationCode code,
			Collection<? extends WatchedExecutor> executors, ThreadScope scope, Callbacks callbacks) {
		this.code = code;
		this.scope = scope;
		this.executors = executors;
		this.owners = new Owners(beanFactory, code, callbacks);
		this.otherThreads = new OtherThreads(this.startUp, this, scope);
	}

	/**
	 * Note that start-up has ended.
	 * @return {@code false} if it had ended before
	 */
	public boolean endStartUp(Instant now) {
		if (!this.startUp.end()) {
			return false;
		}
		this.endOfStartUp = now;
		this.code.addComponents();
		return true;
	}

	/**
	 * Record the threads that are idle as start-up ends. A later scan may find them busy
	 * with an early request's work.
	 */
	public void recordIdleThreads() {
		for (ThreadSample thread : ThreadSample.ofPlatformThreads(this.code)) {
			Activity activity = thread.activity();
			boolean idle = activity.isWaitingForWork() || (activity.isParked() && !activity.isInApplication());
			if (executorOf(thread) == null && (idle || this.otherThreads.cameFirst(thread))) {
				this.startUp.record(thread, false);
			}
		}
	}

	/**
	 * Record the tasks from start-up.
	 * @param snapshot a scan from soon after start-up
	 * @return whether any is busy in the application's code
	 */
	public boolean recordStartUpTasks(ThreadSnapshot snapshot) {
		boolean found = false;
		for (ClassifiedThread thread : snapshot.threads()) {
			ThreadSample sample = thread.sample();
			if (thread.executor() == null || thread.executor().hadTasksAtStartUp()) {
				this.startUp.record(sample, thread.executor() != null);
			}
			found |= thread.kind() != ThreadKind.IDLE && isBusySinceStartUp(sample);
		}
		return found;
	}

	/**
	 * Scan once more, for the loops that were still in their first round.
	 */
	public void findWhereStartUpTasksSleep() {
		ThreadSample.ofPlatformThreads(this.code).forEach(this.startUp::recordSleep);
	}

	public boolean isBusySinceStartUp(ThreadSample thread) {
		return this.startUp.stateOf(thread) == ThreadFacts.AtStartUp.BUSY;
	}

	public boolean isStartingThread(ThreadSample thread) {
		return this.startUp.isStartingThread(thread);
	}

	/**
	 * Return the beans that were found to have a task, whether or not they can end it.
	 */
	public List<String> holdersOf(ThreadSample thread) {
		return this.owners.holdersOf(thread);
	}

	@Nullable WatchedExecutor executorOf(ThreadSample thread) {
		for (WatchedExecutor executor : this.executors) {
			if (Pool.owning(thread, executor.pools()) != null) {
				return executor;
			}
		}
		return null;
	}

	/**
	 * Return whether a scan could find nothing: only the executors' threads are the
	 * application's, and those are idle. A thread that has just taken a task is not
	 * counted yet, but is runnable.
	 */
	boolean areKnownToBeIdle() {
		return this.scope == ThreadScope.EXECUTOR_BEANS_ONLY && this.executors.stream()
			.flatMap((executor) -> executor.pools().stream())
			.allMatch((pool) -> pool.isCounted() && pool.queued() == 0
					&& pool.threads().stream().noneMatch((thread) -> thread.getState() == Thread.State.RUNNABLE)
					&& pool.running() == 0);
	}

	List<Thread> threadsOfExecutors() {
		return this.executors.stream()
			.flatMap((executor) -> executor.pools().stream())
			.flatMap((pool) -> pool.threads().stream())
			.toList();
	}

	public void close() {
		this.otherThreads.close();
	}

	public ApplicationCode code() {
		return this.code;
	}

	Instant endOfStartUp() {
		return this.endOfStartUp;
	}

	Collection<? extends WatchedExecutor> executors() {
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
