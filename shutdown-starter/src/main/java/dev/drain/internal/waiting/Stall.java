package dev.drain.internal.waiting;

import java.time.Duration;
import java.time.Instant;

/**
 * Tells when a backlog has stalled: it has reached no new low for the stall timeout.
 */
final class Stall {

	private int lowest = Integer.MAX_VALUE;

	private Instant time = Instant.MAX;

	/**
	 * Note the backlog.
	 * @return when it stalls, unless it reaches a new low before then
	 */
	Instant note(Backlog backlog, Instant now, Duration stallTimeout) {
		if (backlog.isIdle() || backlog.size() < this.lowest) {
			this.lowest = backlog.isIdle() ? Integer.MAX_VALUE : backlog.size();
			this.time = now.plus(stallTimeout);
		}
		return this.time;
	}

}
