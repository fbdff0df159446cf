package dev.drain.internal.process;

import java.util.concurrent.ThreadFactory;

import org.jspecify.annotations.Nullable;

/**
 * A timer for one action, on a thread that is started early and allocates nothing. An
 * executor's thread needs memory even to wait.
 */
final class LastResort {

	private @Nullable Runnable action;

	private long setAt;

	private long delay = Long.MAX_VALUE;

	private boolean cancelled;

	void start(ThreadFactory threads) {
		threads.newThread(this::run).start();
	}

	/**
	 * Set the timer, unless it is set to fire sooner.
	 */
	synchronized void set(long delayNanos, Runnable action) {
		if (this.action == null || delayNanos < nanosLeft()) {
			this.action = action;
			this.setAt = System.nanoTime();
			this.delay = delayNanos;
			notifyAll();
		}
	}

	synchronized void cancel() {
		this.cancelled = true;
		notifyAll();
	}

	private void run() {
		Runnable action = awaitDue();
		if (action != null) {
			action.run();
		}
	}

	private synchronized @Nullable Runnable awaitDue() {
		while (!this.cancelled && nanosLeft() > 0) {
			try {
				wait((this.action != null) ? nanosLeft() / 1_000_000 + 1 : 0);
			}
			catch (InterruptedException ex) {
				// Only cancel() ends this wait
			}
		}
		return this.cancelled ? null : this.action;
	}

	private long nanosLeft() {
		return (this.action != null) ? Math.max(this.delay - (System.nanoTime() - this.setAt), 0) : Long.MAX_VALUE;
	}

}
