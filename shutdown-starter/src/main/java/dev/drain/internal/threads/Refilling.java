package dev.drain.internal.threads;

import java.time.Duration;
import java.time.Instant;

/**
 * Tells when a pool is being refilled: its tasks keep completing, its backlog has
 * stalled, and it is handed yet another.
 */
final class Refilling {

	private final Duration patience;

	private final Trend trend;

	private long submitted;

	private long completedAtLow;

	private Instant lastBusy = Instant.MIN;

	private volatile boolean found;

	Refilling(Duration patience) {
		this.patience = patience;
		this.trend = new Trend(patience);
	}

	synchronized void note(long completed, int backlog, Instant now) {
		if (backlog > 0) {
			if (now.isAfter(this.lastBusy.plus(this.patience))) {
				this.trend.restart();
			}
			this.lastBusy = now;
		}
		if (this.trend.note(backlog, now)) {
			this.completedAtLow = completed;
		}
		boolean handedMore = completed + backlog > this.submitted;
		this.submitted = Math.max(completed + backlog, this.submitted);
		this.found |= handedMore && completed > this.completedAtLow && !now.isBefore(this.trend.stallsAt());
	}

	boolean isFound() {
		return this.found;
	}

	/**
	 * Suppose that it has stopped. The next task that it is handed proves that wrong.
	 */
	synchronized boolean reconsider(long submitted) {
		boolean found = this.found;
		this.found = false;
		this.submitted = Math.max(submitted, this.submitted);
		return found;
	}

}
