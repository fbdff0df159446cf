package dev.drain.internal.workers;

import java.time.Duration;
import java.util.function.BooleanSupplier;

import org.jspecify.annotations.Nullable;

import org.springframework.util.Assert;

import dev.drain.internal.policy.Budget;

/**
 * A library's own limit on a stop that has just begun. The library calls back in the same
 * way whether or not the limit has cut work, so this looks on.
 */
final class OwnLimit {

	private final long start = System.nanoTime();

	private final Duration limit;

	private boolean cut;

	OwnLimit(long millis) {
		this.limit = Budget.min(Duration.ofMillis(millis), Workplace.NO_LIMIT);
	}

	/**
	 * Wait for something, but no longer than the limit.
	 * @param over whether the wait is over
	 * @param inHand whether there is work that the limit would cut
	 */
	void await(BooleanSupplier over, BooleanSupplier inHand) throws InterruptedException {
		boolean hadWork = inHand.getAsBoolean();
		while (!isUp() && !over.getAsBoolean()) {
			Thread.sleep(5);
			boolean hasWork = inHand.getAsBoolean();
			// By the limit, the library may have ended the work itself
			hadWork = isUp() ? hadWork : hasWork;
		}
		this.cut |= isUp() && hadWork;
	}

	private boolean isUp() {
		return System.nanoTime() - this.start >= this.limit.toNanos();
	}

	/**
	 * Fail if work was in hand when the limit was reached.
	 */
	void assertNothingWasCut(@Nullable String container) {
		Assert.state(!this.cut,
				() -> "The container " + container + " still had a message in hand after its own wait of "
						+ this.limit.toMillis() + " ms. Raise its shutdownTimeout, or leave that unset");
	}

}
