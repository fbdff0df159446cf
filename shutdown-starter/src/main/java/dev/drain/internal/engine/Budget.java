package dev.drain.internal.engine;

import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.TimeUnit;

import dev.drain.DrainGroup;

/**
 * Divides the timeout among the steps of a drain.
 */
public final class Budget {

	/**
	 * Stands for a wait without a limit, and still leaves room to calculate with.
	 */
	public static final Duration FOR_EVER = Duration.ofDays(365);

	private static final Duration LEAST_RESERVE = Duration.ofSeconds(1);

	private static final Duration LEAST_AFTER_CAP = Duration.ofMillis(100);

	private final Instant start;

	private final Instant deadline;

	private final Duration reserve;

	private final Instant reserveStart;

	private final Map<DrainGroup, Duration> caps;

	/**
	 * Create a budget.
	 * @param start when the drain began
	 * @param from when the timeout began, which is later if a signal came during a close
	 */
	Budget(Settings settings, Instant start, Instant from, Duration timeout) {
		this.start = start;
		this.deadline = from.plus(timeout);
		this.reserve = reserveOf(timeout);
		this.reserveStart = this.deadline.minus(this.reserve);
		this.caps = settings.caps();
	}

	/**
	 * Return a timeout that cuts nothing before the given time has passed.
	 * @param wait the time that must fit ahead of the reserve
	 * @return the timeout, in whole seconds
	 */
	public static Duration timeoutToFit(Duration wait) {
		Duration timeout = wait.plus(max(share(wait, 9), LEAST_RESERVE));
		return Duration.ofSeconds(timeout.plusMillis(999).toSeconds());
	}

	static Duration reserveOf(Duration timeout) {
		return min(max(share(timeout, 10), LEAST_RESERVE), share(timeout, 2));
	}

	Instant start() {
		return this.start;
	}

	Instant reserveStart() {
		return this.reserveStart;
	}

	Instant deadline() {
		return this.deadline;
	}

	/**
	 * Return when a group's work is abandoned: as the reserve begins, or at its cap.
	 */
	Instant cutOff(DrainGroup group, Instant groupStart) {
		Duration cap = this.caps.get(group);
		return (cap != null) ? min(this.reserveStart, groupStart.plus(cap)) : this.reserveStart;
	}

	/**
	 * Return when a step that begins now is abandoned. One that begins after the cut-off,
	 * or a moment before it, is not to blame for that and gets a share of what is left.
	 */
	Instant limit(DrainGroup group, Instant groupStart, Instant now) {
		Duration allowance = allowance(now);
		Duration cap = this.caps.get(group);
		if (cap != null) {
			allowance = min(allowance, max(share(cap, 2), LEAST_AFTER_CAP));
		}
		return max(cutOff(group, groupStart), now.plus(allowance));
	}

	/**
	 * Return the same for a step that is outside the groups.
	 */
	Instant limit(Instant now) {
		return max(this.reserveStart, now.plus(allowance(now)));
	}

	private Duration allowance(Instant now) {
		return share(min(this.reserve, until(this.deadline, now)), 2);
	}

	public static Duration until(Instant end, Instant now) {
		return max(Duration.between(now, end), Duration.ZERO);
	}

	// Duration.dividedBy goes through BigDecimal, and this runs for every bean
	private static Duration share(Duration duration, int parts) {
		return Duration.ofNanos(TimeUnit.NANOSECONDS.convert(duration) / parts);
	}

	public static <T extends Comparable<? super T>> T min(T one, T other) {
		return (one.compareTo(other) <= 0) ? one : other;
	}

	public static <T extends Comparable<? super T>> T max(T one, T other) {
		return (one.compareTo(other) >= 0) ? one : other;
	}

}
