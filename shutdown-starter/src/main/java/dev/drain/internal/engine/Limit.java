package dev.drain.internal.engine;

import java.time.Instant;

/**
 * When a wait ends, and why then.
 *
 * @param time when it ends
 * @param cause what ends it
 */
public record Limit(Instant time, Cause cause) {

	/**
	 * What ends a wait.
	 */
	public enum Cause {

		/**
		 * The process is running out of time, so what is left is dropped.
		 */
		DEADLINE,

		/**
		 * A wait that the user has set for Spring. What is left is left to Spring.
		 */
		CONFIGURED,

		/**
		 * A close that the JVM outlives. What is left is left to Spring.
		 */
		CLOSE

	}

}
