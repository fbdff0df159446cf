package dev.drain.sample;

import org.springframework.stereotype.Component;

/**
 * Stands in for the slow services that a shop calls.
 */
@Component
class Partners {

	/**
	 * The warehouse never answers for this item.
	 */
	private static final String UNOBTAINABLE = "unobtainium";

	void takePayment() throws InterruptedException {
		Thread.sleep(1500);
	}

	void ship(String item) throws InterruptedException {
		Thread.sleep(item.equals(UNOBTAINABLE) ? Long.MAX_VALUE : 400);
	}

	void mail() throws InterruptedException {
		Thread.sleep(800);
	}

	void countShelf() throws InterruptedException {
		Thread.sleep(100);
	}

}
