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

	/**
	 * For a task that may be on its way to the application's code.
	 */
	private static final String ON_ITS_WAY = "?";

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
	 * @param onABean whether the thread is an executor bean's
	 */
	void note(Sighting thread, boolean onABean) {
		Activity activity = thread.activity();
		if (thread.id() < this.firstLaterId && activity.isInTask()
				&& (!activity.isPeriodicRun() || activity.isWaitingForWork())) {
			boolean onItsWay = (onABean || activity.isAsyncCall()) && activity.entry().isEmpty()
					&& !activity.isParked();
			this.entries.putIfAbsent(thread.id(), onItsWay ? ON_ITS_WAY : activity.entry());
		}
	}

	void noteIdle(Sighting thread) {
		this.entries.put(thread.id(), LIBRARY);
	}

	/**
	 * Follow a thread's task. Once it has left that, another of the same kind is not
	 * taken for it.
	 */
	void follow(Sighting thread) {
		if (!thread.activity().isInTask() || !isTask(thread)) {
			this.entries.replace(thread.id(), LIBRARY);
		}
		else if (!thread.activity().entry().isEmpty() || thread.activity().isParked()) {
			this.entries.replace(thread.id(), ON_ITS_WAY, thread.activity().entry());
		}
	}

	boolean isOnItsWay(Sighting thread) {
		return ON_ITS_WAY.equals(this.entries.get(thread.id()));
	}

	boolean isTask(Sighting thread) {
		Activity activity = thread.activity();
		boolean onlyTask = activity.isWholeThread() || (activity.isAsyncCall() && !activity.isOnAPool());
		return activity.entry().equals(this.entries.get(thread.id())) || isOnItsWay(thread)
				|| (onlyTask && this.entries.containsKey(thread.id()));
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
