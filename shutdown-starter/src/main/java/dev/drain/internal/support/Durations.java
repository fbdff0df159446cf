package dev.drain.internal.support;

import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.TimeUnit;

/**
 * Arithmetic on times.
 */
public final class Durations {

	/**
	 * Stands for a wait without a limit, and still leaves room to calculate with.
	 */
	public static final Duration FOR_EVER = Duration.ofDays(365);

	private Durations() {
	}

	public static Duration until(Instant end, Instant now) {
		return max(Duration.between(now, end), Duration.ZERO);
	}

	// Duration.dividedBy goes through BigDecimal, and this runs for every bean
	public static Duration share(Duration duration, int parts) {
		return Duration.ofNanos(TimeUnit.NANOSECONDS.convert(duration) / parts);
	}

	public static Instant twoThirds(Instant from, Instant to) {
		return to.minus(share(until(to, from), 3));
	}

	public static <T extends Comparable<? super T>> T min(T one, T other) {
		return (one.compareTo(other) <= 0) ? one : other;
	}

	public static <T extends Comparable<? super T>> T max(T one, T other) {
		return (one.compareTo(other) >= 0) ? one : other;
	}

	/**
	 * Write a duration as it would be typed in a property.
	 * @param duration the duration
	 * @return whole seconds if that is exact, or else milliseconds
	 */
	public static String print(Duration duration) {
		return (duration.toMillisPart() == 0) ? duration.toSeconds() + "s" : duration.toMillis() + "ms";
	}

}
