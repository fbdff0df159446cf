package dev.drain.internal.policy;

import java.time.Duration;
import java.util.List;

/**
 * An executor. Unlike other resources it can be handed work at any time, and may have
 * work that goes on until some bean's destroy callback ends it.
 */
public interface TaskRunner extends Resource {

	/**
	 * Return when to wait for it.
	 * @return its turn, as things stand
	 */
	Turn turn();

	/**
	 * Leave until the {@linkplain #seal() seal} the tasks that outsiders submit from now
	 * on. All else that the drain waits for has finished, so a thread that is no
	 * executor's may go on submitting until it is told to stop.
	 */
	default void fence() {
	}

	/**
	 * Return whether outsiders have submitted tasks since the {@linkplain #fence()
	 * fence}.
	 * @return whether they have
	 */
	default boolean isFed() {
		return false;
	}

	/**
	 * Its holders are gone, so what it has now is awaited. Tell its loops and periodic
	 * tasks to end, but go on taking what other executors and destroy callbacks submit.
	 * Must not block.
	 */
	default void windDown() {
		fence();
	}

	/**
	 * Return how long it takes until each scheduled task that is due soon has begun.
	 * @param soon how far to look ahead
	 * @return the time, zero if there is no such task
	 */
	default Duration untilNextRuns(Duration soon) {
		return Duration.ZERO;
	}

	/**
	 * Return the threads whose tasks may be loops, having been there since start-up.
	 * @return the threads
	 */
	List<Thread> loops();

	default boolean runsOnlyLoops() {
		return loops().size() >= remaining();
	}

	/**
	 * When an executor is awaited. The destroy callback of a bean that holds it may be
	 * what ends a loop on it, so where stock Spring does not wait first, nor can a drain
	 * for ever.
	 */
	enum Turn {

		WITH_GROUP, WITH_GROUP_UNLESS_HELD, AFTER_HOLDERS

	}

}
