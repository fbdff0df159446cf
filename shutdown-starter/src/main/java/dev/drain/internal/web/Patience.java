package dev.drain.internal.web;

import java.time.Duration;
import java.time.Instant;

import dev.drain.internal.engine.Budget;

/**
 * How long open-ended connections get.
 */
public final class Patience {

	/**
	 * A connection that has been silent for this long is not in the middle of an answer.
	 */
	public static final Duration SILENCE = Duration.ofSeconds(5);

	/**
	 * A client that takes longer to read its last words, or to answer them, is dropped.
	 */
	public static final Duration GOODBYE = Duration.ofSeconds(2);

	/**
	 * The time between the last call and the end of the wait, unless time is short.
	 */
	static final Duration LONGEST_MARGIN = Duration.ofSeconds(1);

	private final Instant start;

	private final Instant lastCall;

	private final Instant lastGoodbye;

	public Patience(Instant start, Duration timeLeft) {
		Duration margin = Budget.min(timeLeft.dividedBy(4), LONGEST_MARGIN);
		this.start = start;
		this.lastCall = start.plus(timeLeft).minus(margin);
		this.lastGoodbye = this.lastCall.plus(margin.dividedBy(2));
	}

	Instant start() {
		return this.start;
	}

	/**
	 * Return when to end whatever is still open, just before the group runs out of time.
	 */
	Instant lastCall() {
		return this.lastCall;
	}

	boolean isUsedUpBy(Instant goodbyeBegan, Instant now) {
		return !now.isBefore(Budget.min(goodbyeBegan.plus(GOODBYE), this.lastGoodbye));
	}

}
