package dev.drain;

import java.time.Duration;

/**
 * A singleton bean that takes part in the drain. Those of one group drain side by side,
 * each on a thread of its own, except that a bean waits for the beans that depend on it.
 * <p>
 * Only closing the application context drains. Pausing or stopping it does not.
 */
@FunctionalInterface
public interface Drainable {

	/**
	 * Block until the work in hand is finished or checkpointed. Called once, before this
	 * bean's destroy callbacks and while the pools are open. If the time runs out, the
	 * thread is interrupted and the work counts as abandoned.
	 * @param timeLeft how long this method may take
	 * @throws Exception if work was lost, which makes the exit code 1
	 */
	void drain(Duration timeLeft) throws Exception;

	/**
	 * Return the group to drain in. It must not change.
	 * @return the group, {@link DrainGroup#WORKERS} by default
	 */
	default DrainGroup group() {
		return DrainGroup.WORKERS;
	}

	/**
	 * Stop fetching new work, and return without waiting. Called once, as
	 * {@link DrainGroup#WEB} begins, whatever this bean's group. Work that requests in
	 * flight hand over should still be accepted.
	 */
	default void stopIntake() {
	}

	/**
	 * Return how much work is in hand, for meters and log lines. Called from any thread,
	 * before a drain too.
	 * @return the count, in whatever unit suits the bean
	 */
	default int remaining() {
		return 0;
	}

}
