package dev.drain.internal.process;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

import dev.drain.ExitTracker;

/**
 * What a {@link NullProcess} records in place of exiting.
 */
final class RecordedExits extends ExitTracker {

	private final List<Integer> codes = new CopyOnWriteArrayList<>();

	private final CountDownLatch exited = new CountDownLatch(1);

	void record(int code) {
		this.codes.add(code);
		this.exited.countDown();
	}

	@Override
	public List<Integer> codes() {
		return List.copyOf(this.codes);
	}

	@Override
	public int awaitCode(Duration timeout) throws InterruptedException {
		if (!this.exited.await(timeout.toMillis(), TimeUnit.MILLISECONDS)) {
			throw new IllegalStateException("The process did not exit within " + timeout);
		}
		return this.codes.get(0);
	}

}
