package dev.drain.internal.threads;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

import dev.drain.internal.support.Stacks;

/**
 * The tasks that were running when start-up ended. A thread is still in its task for as
 * long as it enters the application's code in the same method.
 */
final class StartUp {

	private static final String LIBRARY = "";

	private final Thread startingThread = Thread.currentThread();

	private final long firstId = Stacks.nextThreadId();

	private final Map<Long, String> entries = new ConcurrentHashMap<>();

	private volatile long firstLaterId = Long.MAX_VALUE;

	/**
	 * Note that start-up has ended.
	 * @return {@code false} if it had ended before
	 */
	synchronized boolean end() {
		boolean first = this.firstLaterId == Long.MAX_VALUE;
		this.firstLaterId = Math.min(this.firstLaterId, Stacks.nextThreadId());
		return first;
	}

	/**
	 * Note a thread's task, in a look soon after the end. One of a later thread may be an
	 * early request's.
	 */
	void note(Sighting thread) {
		Activity activity = thread.activity();
		if (thread.id() < this.firstLaterId && activity.isInTask()
				&& (!activity.isPeriodicRun() || activity.isWaitingForWork())) {
			this.entries.putIfAbsent(thread.id(), activity.entry());
		}
	}

	void noteIdle(Sighting thread) {
		this.entries.put(thread.id(), LIBRARY);
	}

	/**
	 * Forget a thread's task if it has left it, since it may be handed another of the
	 * kind.
	 */
	void forgetIfEnded(Sighting thread) {
		if (!thread.activity().isInTask() || !isTask(thread)) {
			this.entries.replace(thread.id(), LIBRARY);
		}
	}

	boolean isTask(Sighting thread) {
		return thread.activity().entry().equals(this.entries.get(thread.id()))
				|| (thread.id() < this.firstLaterId && thread.activity().isWholeThread());
	}

	boolean madeThread(Sighting thread) {
		return thread.id() > this.firstId && thread.id() < this.firstLaterId;
	}

	boolean isOlder(Sighting thread) {
		return thread.id() < this.firstId;
	}

	boolean isMain(Sighting thread) {
		return isStartingThread(thread) || thread.name().equals("main");
	}

	boolean isStartingThread(Sighting thread) {
		return thread.id() == this.startingThread.getId();
	}

}
