package dev.drain.internal.web;

import java.time.Duration;
import java.time.Instant;

/**
 * What the event streams of one endpoint have shown. On GET, its streams are
 * subscriptions once one has outlived the timeout, and none has ever finished by itself.
 * Any other may be an answer in progress, such as a model's tokens.
 */
final class StreamEndpoint {

	private volatile boolean outlivedTheTimeout;

	private volatile boolean finishes;

	void note(TrackedRequest request, EventStream stream, Instant now, Duration timeout) {
		if (stream.hasFinishedByItself()) {
			this.finishes = true;
		}
		if (request.started().plus(timeout).isBefore(now)) {
			this.outlivedTheTimeout = true;
		}
	}

	/**
	 * Whether its streams are known to finish, and in less than the timeout.
	 */
	boolean servesAnswers() {
		return this.finishes && !this.outlivedTheTimeout;
	}

	boolean servesSubscriptions() {
		return this.outlivedTheTimeout && !this.finishes;
	}

}
