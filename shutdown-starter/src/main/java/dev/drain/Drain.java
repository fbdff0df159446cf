package dev.drain;

import java.time.Duration;

/**
 * The application's view of its own drain. Available as a bean, and safe to use from any
 * thread.
 */
public interface Drain {

	/**
	 * Return whether a drain has begun. A long loop should checkpoint and end when it
	 * has.
	 * @return {@code true} from the signal, or the call that closes the context, onwards
	 */
	boolean isDraining();

	/**
	 * Return how long workers have before they are abandoned. This is less than the time
	 * to the deadline, the end of which is kept for closing the stores.
	 * @return the time left, never negative; before a drain, the time there would be
	 */
	Duration timeLeft();

	/**
	 * Make a drain wait, in {@link DrainGroup#WORKERS}, until the hold is closed.
	 * <pre class="code">
	 * try (Drain.Hold hold = drain.hold("nightly export")) {
	 *     export();
	 * }
	 * </pre>
	 * @param name what to call the work in log lines
	 * @return the hold, which any thread may close
	 * @throws IllegalStateException if the stores are closing, so that it is too late to
	 * begin
	 */
	Hold hold(String name);

	/**
	 * Return the progress at this moment.
	 * @return an immutable snapshot
	 */
	DrainSnapshot snapshot();

	/**
	 * Work that a drain waits for.
	 */
	interface Hold extends AutoCloseable {

		/**
		 * Mark the work as finished. Further calls do nothing.
		 */
		@Override
		void close();

	}

}
