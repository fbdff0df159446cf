package dev.drain.internal.scan;

import dev.drain.internal.scan.ThreadFacts.AtStartUp;
import dev.drain.internal.scan.ThreadFacts.Place;
import dev.drain.internal.scan.ThreadFacts.Trait;

/**
 * Gives a thread its {@link ThreadKind}. The drain, the forecast and the start-up warning
 * all use this one function.
 */
final class ThreadClassifier {

	private ThreadClassifier() {
	}

	static ThreadKind classify(ThreadFacts thread) {
		Activity activity = thread.activity();
		// The policy answers for main, whatever it is doing
		if (thread.is(Trait.MAIN) || !activity.isInTask() || activity.isWaitingForTheDrain()) {
			return ThreadKind.IDLE;
		}
		if (thread.is(Trait.IGNORED)) {
			return (thread.place().isExecutorBean() || activity.isInApplication()) ? ThreadKind.IGNORED
					: ThreadKind.IDLE;
		}
		boolean acceptedTask = thread.atStartUp() == AtStartUp.NOT_RUNNING
				&& (thread.place().isExecutorBean() || activity.isAsyncCall());
		// A task's timed poll may be waiting for a reply
		if (acceptedTask ? activity.isTakingFromAQueue() : activity.isWaitingForWork()) {
			return ThreadKind.IDLE;
		}
		// Work that cannot be followed must not be reported as abandoned
		ThreadKind work = thread.is(Trait.SELDOM_SEEN) ? ThreadKind.UNSURE : ThreadKind.WORK;
		if (thread.place() == Place.STOPPING_EXECUTOR) {
			return work;
		}
		// A library's poller may block on a scheduler until the library is stopped
		if (thread.is(Trait.REPEATED) || (thread.place() == Place.SPRING_SCHEDULER && !activity.isInApplication())) {
			return ThreadKind.IDLE;
		}
		if (acceptedTask) {
			return work;
		}
		return activity.isInApplication() ? inApplicationCode(thread) : inLibraryCode(thread);
	}

	private static ThreadKind inApplicationCode(ThreadFacts thread) {
		if (thread.atStartUp() != AtStartUp.BUSY) {
			return ThreadKind.UNSURE;
		}
		if (thread.is(Trait.LEFT_ASLEEP) || (thread.is(Trait.DAEMON) && thread.activity().isWholeThread())) {
			return ThreadKind.LEFT_RUNNING;
		}
		return thread.is(Trait.OWNED) ? ThreadKind.LOOP : ThreadKind.UNSURE;
	}

	// A shared module in another package often has a private pool that does real work
	private static ThreadKind inLibraryCode(ThreadFacts thread) {
		boolean onAWorkPool = thread.place() == Place.FIELD_POOL
				|| (!thread.is(Trait.DAEMON) && thread.activity().isOnAThreadPoolExecutor());
		return (onAWorkPool && thread.atStartUp() == AtStartUp.NOT_RUNNING && !thread.activity().isTakingFromAQueue())
				? ThreadKind.UNSURE : ThreadKind.IDLE;
	}

}
