package dev.drain;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/**
 * The exits of a {@linkplain ProcessWrapper#createNull() nulled process}.
 */
public final class ExitTracker {

	private final List<Integer> codes = new CopyOnWriteArrayList<>();

	private final CountDownLatch exited = new CountDownLatch(1);

	ExitTracker() {
	}

	void record(int code) {
		this.codes.add(code);
		this.exited.countDown();
	}

	/**
	 * Return the exit codes so far.
	 * @return the codes, empty while the process would still be alive
	 */
	public List<Integer> codes() {
		return List.copyOf(this.codes);
	}

	/**
	 * Wait for the exit, since the work that is drained takes real time.
	 * @param timeout how long to wait, on the real clock
	 * @return the exit code
	 * @throws InterruptedException if the calling thread is interrupted
	 * @throws IllegalStateException if there is no exit in that time
	 */
	public int awaitCode(Duration timeout) throws InterruptedException {
		if (!this.exited.await(timeout.toMillis(), TimeUnit.MILLISECONDS)) {
			throw new IllegalStateException("The process did not exit within " + timeout);
		}
		return this.codes.get(0);
	}

}
