package dev.drain;

import java.time.Duration;
import java.util.List;

/**
 * The exits of a {@linkplain ProcessWrapper#createNull() nulled process}.
 */
public abstract class ExitTracker {

	protected ExitTracker() {
	}

	/**
	 * Return the exit codes so far.
	 * @return the codes, empty while the process would still be alive
	 */
	public abstract List<Integer> codes();

	/**
	 * Wait for the exit, since the work that is drained takes real time.
	 * @param timeout how long to wait, on the real clock
	 * @return the exit code
	 * @throws InterruptedException if the calling thread is interrupted
	 * @throws IllegalStateException if there is no exit in that time
	 */
	public abstract int awaitCode(Duration timeout) throws InterruptedException;

}
