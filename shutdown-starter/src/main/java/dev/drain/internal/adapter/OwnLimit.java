package dev.drain.internal.adapter;

import java.time.Duration;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

import org.springframework.util.Assert;

import dev.drain.internal.support.Durations;

/**
 * A library's own limit on a stop that has just begun. The library calls back in the same
 * way whether or not the limit has cut work, so this watches the work.
 */
public final class OwnLimit {

	/**
	 * For a library's default limit, which would cut work short in silence. The drain's
	 * limit takes its place. Some libraries count it in an {@code int} of milliseconds.
	 */
	public static final Duration LIFTED = Duration.ofDays(1);

	/**
	 * For a wait that has no limit of its own.
	 */
	public static final Duration NONE = Durations.FOR_EVER;

	private final long start = System.nanoTime();

	private final Duration limit;

	private boolean cut;

	public OwnLimit(long millis) {
		this.limit = Durations.min(Duration.ofMillis(millis), LIFTED);
	}

	/**
	 * Return the longest of some containers' limits that the user has set.
	 * @param millis the limits
	 * @param libraryDefault the limit of a container that has been left alone
	 * @return the limit, or zero
	 */
	public static Duration longest(Stream<Long> millis, long libraryDefault) {
		return Duration.ofMillis(
				millis.filter((limit) -> limit != libraryDefault && limit != LIFTED.toMillis()).reduce(0L, Math::max));
	}

	/**
	 * Return a limit that the user has set, which must not be mistaken for none.
	 * @param limit the limit
	 * @return the same, but more than zero
	 */
	public static Duration configured(Duration limit) {
		return Durations.max(limit, Duration.ofMillis(1));
	}

	/**
	 * Wait for something, but no longer than the limit.
	 * @param over whether the wait is over
	 * @param inProgress whether there is work that the limit would cut
	 */
	public void await(BooleanSupplier over, BooleanSupplier inProgress) throws InterruptedException {
		boolean hadWork = inProgress.getAsBoolean();
		while (!isUp() && !over.getAsBoolean()) {
			Thread.sleep(5);
			boolean hasWork = inProgress.getAsBoolean();
			// By the limit, the library may have ended the work itself
			hadWork = isUp() ? hadWork : hasWork;
		}
		this.cut |= isUp() && hadWork;
	}

	private boolean isUp() {
		return System.nanoTime() - this.start >= this.limit.toNanos();
	}

	/**
	 * Fail if work was in progress when the limit was reached.
	 * @param owner whose limit it is
	 * @param setting what the user calls the limit
	 */
	public void assertNothingWasCut(String owner, String setting) {
		Assert.state(!this.cut, () -> owner + " still had work in progress after its own wait of "
				+ this.limit.toMillis() + " ms. Raise its " + setting + ", or leave that unset");
	}

}
