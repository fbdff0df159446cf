package dev.drain.internal.threads;

import java.time.Duration;
import java.util.concurrent.TimeUnit;

/**
 * Spaces the repeats of something by what it costs, so that it takes a fortieth of the
 * time.
 */
final class Pace {

	private static final int GAP_PER_COST = 40;

	private static final long LEAST_GAP = TimeUnit.MILLISECONDS.toNanos(10);

	private static final long LONGEST_GAP = TimeUnit.SECONDS.toNanos(5);

	private long lastCost = Long.MAX_VALUE;

	private long next = System.nanoTime();

	synchronized void noteOneSince(long startNanos) {
		long now = System.nanoTime();
		// The lesser of two, since one may have met a garbage collection
		long cost = Math.min(now - startNanos, this.lastCost);
		this.lastCost = now - startNanos;
		this.next = now + Math.min(Math.max(GAP_PER_COST * cost, LEAST_GAP), LONGEST_GAP);
	}

	synchronized void skipGap() {
		this.next = System.nanoTime();
	}

	synchronized Duration untilNext() {
		return Duration.ofNanos(Math.max(this.next - System.nanoTime(), 0));
	}

}
