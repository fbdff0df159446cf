package dev.drain.internal.support;

import java.time.Duration;

/**
 * Waits for work that cannot say when it is done, such as a thread pool's.
 */
public final class Poll {

	/**
	 * The longest time between two polls.
	 */
	public static final Duration INTERVAL = Duration.ofMillis(5);

	private Poll() {
	}

	/**
	 * Block while a condition holds. The drain ends the wait with an interrupt.
	 * @param busy the condition
	 * @throws InterruptedException if the work has been abandoned
	 */
	public static void whileTrue(Condition busy) throws InterruptedException {
		for (long pause = 1; busy.holds(); pause = Math.min(pause + 1, INTERVAL.toMillis())) {
			Thread.sleep(pause);
		}
	}

	/**
	 * A condition that may itself wait a little.
	 */
	@FunctionalInterface
	public interface Condition {

		boolean holds() throws InterruptedException;

	}

}
