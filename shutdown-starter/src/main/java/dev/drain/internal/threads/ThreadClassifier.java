package dev.drain.internal.threads;

import dev.drain.internal.threads.ThreadFacts.AtStartUp;
import dev.drain.internal.threads.ThreadFacts.Place;

/**
 * Gives a thread its {@link ThreadKind}. The drain, the forecast and the start-up warning
 * all use this one function.
 */
final class ThreadClassifier {

	private ThreadClassifier() {
	}

	static ThreadKind classify(ThreadFacts thread) {
		Activity activity = thread.activity();
		if (!activity.isInTask() || activity.isWaitingForTheDrain()) {
			return ThreadKind.IDLE;
		}
		if (thread.ignored()) {
			return (thread.place().isExecutorBean() || activity.isInApplication()) ? ThreadKind.IGNORED
					: ThreadKind.IDLE;
		}
		boolean acceptedTask = thread.atStartUp() == AtStartUp.NOT_RUNNING
				&& (thread.place().isExecutorBean() || activity.isAsyncCall());
		// A task's timed poll may be waiting for a reply
		if (acceptedTask ? activity.isTakingFromAQueue() : activity.isWaitingForWork()) {
			return ThreadKind.IDLE;
		}
		if (thread.place() == Place.STOPPING_EXECUTOR) {
			return ThreadKind.WORK;
		}
		// A library's poller may block on a scheduler until the library is stopped
		if (thread.repeatedRun() || (thread.place() == Place.SPRING_SCHEDULER && !activity.isInApplication())) {
			return ThreadKind.IDLE;
		}
		if (acceptedTask) {
			return ThreadKind.WORK;
		}
		return activity.isInApplication() ? inApplicationCode(thread) : inLibraryCode(thread);
	}

	private static ThreadKind inApplicationCode(ThreadFacts thread) {
		if (thread.atStartUp() != AtStartUp.BUSY) {
			return ThreadKind.UNSURE;
		}
		if (thread.daemon() && thread.activity().isWholeThread()) {
			return ThreadKind.LEFT_RUNNING;
		}
		return thread.owned() ? ThreadKind.LOOP : ThreadKind.UNSURE;
	}

	// A shared module in another package often has a private pool that does real work
	private static ThreadKind inLibraryCode(ThreadFacts thread) {
		boolean onAWorkPool = thread.place() == Place.FIELD_POOL
				|| (!thread.daemon() && thread.activity().isOnAThreadPoolExecutor());
		return (onAWorkPool && thread.atStartUp() == AtStartUp.NOT_RUNNING && !thread.activity().isTakingFromAQueue())
				? ThreadKind.UNSURE : ThreadKind.IDLE;
	}

}
