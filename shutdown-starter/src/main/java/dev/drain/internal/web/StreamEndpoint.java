package dev.drain.internal.web;

import java.util.concurrent.atomic.LongAdder;

/**
 * Counts how the event streams of one endpoint have ended. It serves subscriptions when
 * the streams that behave like one outnumber those that have finished by themselves. Any
 * other stream may be an answer in progress, such as a model's tokens.
 */
final class StreamEndpoint {

	private final LongAdder finished = new LongAdder();

	private final LongAdder outlivedTheTimeout = new LongAdder();

	void countFinished() {
		this.finished.increment();
	}

	void countOutlivedTheTimeout() {
		this.outlivedTheTimeout.increment();
	}

	/**
	 * Return whether its streams are subscriptions.
	 * @param oldOrQuiet how many of its open streams behave like one
	 */
	boolean servesSubscriptions(int oldOrQuiet) {
		return this.outlivedTheTimeout.sum() + oldOrQuiet > this.finished.sum();
	}

	boolean servesAnswers() {
		return this.finished.sum() > this.outlivedTheTimeout.sum();
	}

}
