package dev.drain.internal.scan;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

import org.jspecify.annotations.Nullable;

import dev.drain.internal.scan.ThreadFacts.AtStartUp;
import dev.drain.internal.support.Stacks;

/**
 * The tasks that were running when start-up ended. A thread is still in such a task while
 * it enters the application's code in the same method.
 */
final class StartUpTasks {

	private final Thread startingThread = Thread.currentThread();

	private final long firstId = Stacks.nextThreadId();

	private final Map<Long, Task> tasks = new ConcurrentHashMap<>();

	private final Map<Long, List<String>> sleeps = new ConcurrentHashMap<>();

	private final AtomicLong firstLaterId = new AtomicLong(Long.MAX_VALUE);

	/**
	 * Note that start-up has ended.
	 * @return {@code false} if it had ended before
	 */
	boolean end() {
		return this.firstLaterId.get() == Long.MAX_VALUE
				&& this.firstLaterId.compareAndSet(Long.MAX_VALUE, Stacks.nextThreadId());
	}

	/**
	 * Record what a thread from start-up is doing, unless that is known already.
	 * @param onAnExecutor whether the thread is an executor bean's
	 */
	void record(ThreadSample thread, boolean onAnExecutor) {
		if (thread.id() >= this.firstLaterId.get()) {
			return;
		}
		Activity activity = thread.activity();
		AtStartUp state = AtStartUp.BUSY;
		if (activity.isWaitingForWork()) {
			state = AtStartUp.WAITING_FOR_WORK;
		}
		else if (!activity.isInTask() || (activity.isPeriodicRun() && (onAnExecutor || activity.isInApplication()))) {
			state = AtStartUp.NOT_RUNNING;
		}
		// On a slow machine a task can still be on its way through Spring's proxies
		boolean onItsWay = (onAnExecutor || activity.isAsyncCall()) && activity.entry().isEmpty()
				&& !activity.isParked();
		this.tasks.putIfAbsent(thread.id(), new Task(onItsWay ? null : activity.entry(), state));
		recordSleep(thread);
	}

	/**
	 * Record where a busy task sleeps. Only the first place counts, since a later scan
	 * may find it pausing in the middle of an early request's work.
	 */
	void recordSleep(ThreadSample thread) {
		List<String> place = (stateOf(thread) == AtStartUp.BUSY) ? thread.activity().sleepingAt() : List.of();
		if (!place.isEmpty()) {
			this.sleeps.putIfAbsent(thread.id(), place);
		}
	}

	boolean sleepsAsAtStartUp(ThreadSample thread) {
		List<String> place = this.sleeps.get(thread.id());
		return place != null && place.equals(thread.activity().sleepingAt());
	}

	AtStartUp stateOf(ThreadSample thread) {
		Task task = this.tasks.get(thread.id());
		return (task != null && (task.entry() == null || task.entry().equals(thread.activity().entry()))) ? task.state()
				: AtStartUp.NOT_RUNNING;
	}

	boolean madeThread(ThreadSample thread) {
		return thread.id() > this.firstId && thread.id() < this.firstLaterId.get();
	}

	boolean isOlderThanTheContext(ThreadSample thread) {
		return thread.id() < this.firstId;
	}

	boolean isMain(ThreadSample thread) {
		return isStartingThread(thread) || thread.name().equals("main");
	}

	boolean isStartingThread(ThreadSample thread) {
		return thread.id() == this.startingThread.getId();
	}

	private record Task(@Nullable String entry, AtStartUp state) {

	}

}
