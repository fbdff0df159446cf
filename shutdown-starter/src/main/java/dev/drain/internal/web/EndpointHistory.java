package dev.drain.internal.web;

import java.util.concurrent.atomic.LongAdder;

/**
 * Counts how the event streams or the suspended requests of one endpoint have ended. It
 * serves subscriptions when those that behave like one outnumber those that have finished
 * by themselves. Any other may be an answer in progress, such as a model's tokens.
 */
final class EndpointHistory {

	private final LongAdder finished = new LongAdder();

	private final LongAdder subscriptions = new LongAdder();

	void countFinished() {
		this.finished.increment();
	}

	void countSubscription() {
		this.subscriptions.increment();
	}

	/**
	 * Return whether it serves subscriptions.
	 * @param open how many of its open responses behave like one
	 */
	boolean servesSubscriptions(int open) {
		return this.subscriptions.sum() + open > this.finished.sum();
	}

	boolean servesAnswers() {
		return this.finished.sum() > this.subscriptions.sum();
	}

}
