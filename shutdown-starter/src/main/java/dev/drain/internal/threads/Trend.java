package dev.drain.internal.threads;

import java.time.Duration;
import java.time.Instant;

/**
 * Tells whether a backlog is getting anywhere: it has stalled once it has reached no new
 * low for the patience.
 */
final class Trend {

	private final Duration patience;

	private int lowest = Integer.MAX_VALUE;

	private Instant stallsAt = Instant.MAX;

	Trend(Duration patience) {
		this.patience = patience;
	}

	/**
	 * Note the backlog.
	 * @return whether it is a new low
	 */
	synchronized boolean note(int backlog, Instant now) {
		if (backlog >= this.lowest) {
			return false;
		}
		this.lowest = backlog;
		this.stallsAt = now.plus(this.patience);
		return true;
	}

	synchronized boolean hasBeenEmpty() {
		return this.lowest == 0;
	}

	synchronized void restart() {
		this.lowest = Integer.MAX_VALUE;
		this.stallsAt = Instant.MAX;
	}

	synchronized Instant stallsAt() {
		return this.stallsAt;
	}

}
