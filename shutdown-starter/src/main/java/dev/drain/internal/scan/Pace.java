package dev.drain.internal.scan;

import java.time.Duration;
import java.util.concurrent.TimeUnit;

/**
 * Spaces the repeats of a scan by what it costs, so that scans take a tenth of the time.
 */
final class Pace {

	private static final int GAP_PER_COST = 10;

	private static final long LEAST_GAP = TimeUnit.MILLISECONDS.toNanos(10);

	private long lastCost = Long.MAX_VALUE;

	private long gap;

	private long next = System.nanoTime();

	synchronized void noteOneSince(long startNanos) {
		long now = System.nanoTime();
		// The lesser of two, since one may have met a garbage collection
		this.gap = Math.max(GAP_PER_COST * Math.min(now - startNanos, this.lastCost), LEAST_GAP);
		this.lastCost = now - startNanos;
		this.next = now + this.gap;
	}

	synchronized void skipGap() {
		this.next = System.nanoTime();
	}

	synchronized Duration gap() {
		return Duration.ofNanos(this.gap);
	}

	synchronized Duration untilNext() {
		return Duration.ofNanos(Math.max(this.next - System.nanoTime(), 0));
	}

}
