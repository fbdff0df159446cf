package dev.drain.internal.web;

import java.time.Duration;
import java.time.Instant;

import dev.drain.internal.support.Durations;

/**
 * When event streams and WebSockets are ended, and when their clients are dropped.
 */
public final class ConnectionDeadlines {

	/**
	 * A connection that has been silent for this long is not in the middle of an answer.
	 */
	public static final Duration SILENCE = Duration.ofSeconds(5);

	/**
	 * A connection that has sent data this recently may be in the middle of an answer.
	 */
	public static final Duration RECENTLY = Duration.ofSeconds(1);

	/**
	 * A client is dropped when it takes longer than this to read what is left, or to
	 * answer a close frame.
	 */
	public static final Duration CLOSE_TIMEOUT = Duration.ofSeconds(2);

	/**
	 * The time between the last call and the end of the wait, unless time is short.
	 */
	static final Duration LONGEST_MARGIN = Duration.ofSeconds(1);

	/**
	 * What a task has just sent may still be on its way to the server's thread.
	 */
	private static final Duration HANDOVER = Duration.ofMillis(100);

	private final Instant signal;

	private final Instant twoThirds;

	private final Instant start;

	private final Instant lastCall;

	private final Instant lastDrop;

	ConnectionDeadlines(Instant start, Duration sinceSignal, Duration timeLeft) {
		Duration margin = Durations.min(timeLeft.dividedBy(4), LONGEST_MARGIN);
		this.signal = start.minus(sinceSignal);
		this.start = start;
		this.twoThirds = Durations.twoThirds(start, start.plus(timeLeft));
		this.lastCall = start.plus(timeLeft).minus(margin);
		this.lastDrop = this.lastCall.plus(margin.dividedBy(2));
	}

	/**
	 * Return when to end a silent stream that cannot be classified.
	 */
	Instant twoThirds() {
		return this.twoThirds;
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

	/**
	 * Return when to end a connection whose last answer has been produced by now.
	 * @param sending whether it has sent data {@link #RECENTLY}, and so may not have
	 * finished
	 */
	Instant endOf(boolean sending, Instant now) {
		Instant soon = now.plus(HANDOVER);
		return Durations.min(sending ? Durations.max(soon, this.signal.plus(SILENCE)) : soon, this.lastCall);
	}

	boolean isCloseOverdue(Instant closeBegan, Instant now) {
		return !now.isBefore(Durations.min(closeBegan.plus(CLOSE_TIMEOUT), this.lastDrop));
	}

}
