package dev.drain.internal.threads;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

import org.jspecify.annotations.Nullable;

/**
 * The one rule for what is awaited.
 */
final class Rule {

	private final StartUp startUp;

	private final Set<Long> seenWaitingForWork = ConcurrentHashMap.newKeySet();

	Rule(StartUp startUp) {
		this.startUp = startUp;
	}

	void observe(Sighting thread) {
		this.startUp.follow(thread);
		if (thread.activity().isWaitingForWork()) {
			this.seenWaitingForWork.add(thread.id());
		}
	}

	/**
	 * Return whether a further look could show that a thread is no loop.
	 */
	boolean mayBeALoop(Sighting thread) {
		return (thread.activity().isInApplication() || this.startUp.isOnItsWay(thread)) && this.startUp.isTask(thread)
				&& !this.startUp.isMain(thread) && !this.seenWaitingForWork.contains(thread.id());
	}

	/**
	 * Sort a thread, which changes nothing. The first line that fits wins.
	 * @param thread the thread
	 * @param executor the executor bean that it belongs to, if any
	 * @param pool the pool that it belongs to, if that is known
	 * @param ignored whether the user has said not to wait for it
	 */
	Kind sort(Sighting thread, @Nullable ExecutorBean executor, @Nullable Pool pool, boolean ignored) {
		Activity activity = thread.activity();
		if (!activity.isInTask() || activity.isWaitingForTheDrain() || this.startUp.isMain(thread)) {
			return Kind.IDLE;
		}
		if (ignored) {
			return (executor != null || activity.isInApplication()) ? Kind.IGNORED : Kind.IDLE;
		}
		if (executor != null && executor.isServing(activity)) {
			return Kind.IDLE;
		}
		if (activity.isTakingFromAQueue()) {
			return Kind.IDLE;
		}
		boolean fromStartUp = this.startUp.isTask(thread);
		if (!fromStartUp && (executor != null || activity.isAsyncCall())) {
			return (executor != null && executor.isBeingRefilled()) ? Kind.UNSURE : Kind.WORK;
		}
		if (activity.isWaitingForWork()) {
			return Kind.IDLE;
		}
		if (executor != null && executor.isAwaitedByStock()) {
			return Kind.WORK;
		}
		if (!activity.isInApplication() && (fromStartUp || pool == null)) {
			return Kind.IDLE;
		}
		return (fromStartUp && !this.seenWaitingForWork.contains(thread.id())) ? startUpTask(thread, executor, pool)
				: Kind.UNSURE;
	}

	private Kind startUpTask(Sighting thread, @Nullable ExecutorBean executor, @Nullable Pool pool) {
		if (executor != null && executor.hasRunningHolder()) {
			return Kind.LOOP;
		}
		if (thread.activity().isAsyncCall() || (pool != null && !pool.isPlain())) {
			return Kind.UNSURE;
		}
		if (thread.daemon() && thread.activity().isWholeThread()) {
			return Kind.LEFT_RUNNING;
		}
		return (pool == null || pool.completed() == 0) ? Kind.LOOP : Kind.UNSURE;
	}

}
