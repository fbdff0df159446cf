package dev.drain.internal.engine;

import java.time.Duration;
import java.time.Instant;
import java.util.Objects;

import org.jspecify.annotations.Nullable;

import dev.drain.DrainGroup;

/**
 * When a wait ends, and why then.
 *
 * @param time when it ends
 * @param cause what ends it
 */
public record Limit(Instant time, Cause cause) {

	/**
	 * Spring Boot's default for {@code spring.lifecycle.timeout-per-shutdown-phase}.
	 */
	private static final Duration STOCK_PHASE = Duration.ofSeconds(30);

	/**
	 * Even a wait for something idle takes a moment.
	 */
	private static final Duration LEAST_PHASE = Duration.ofSeconds(1);

	/**
	 * Return the limit of a wait that begins now.
	 * @param awaited what is awaited
	 * @param group the group whose time it takes
	 * @param progress the drain
	 * @param now the time
	 */
	static Limit of(Awaited awaited, @Nullable DrainGroup group, Progress progress, Instant now) {
		Settings settings = progress.settings();
		Instant budgeted = progress.limit(group);
		Duration phase = settings.phaseTimeout(group);
		if (progress.isProcessEnding()) {
			Instant configured = now.plus(stockWait(awaited, Objects.requireNonNullElse(phase, Budget.FOR_EVER)));
			return configured.isBefore(budgeted) ? new Limit(configured, Cause.CONFIGURED)
					: new Limit(budgeted, Cause.DEADLINE);
		}
		if (group != null && settings.caps().containsKey(group)) {
			return new Limit(budgeted, Cause.CLOSE);
		}
		if (phase == null) {
			// No SIGKILL is coming, so only the user can make the wait shorter than
			// stock's
			boolean chosen = settings.sources().timeout().equals(Settings.Sources.CONFIGURED);
			phase = Budget.max(Budget.until(budgeted, now), chosen ? Duration.ZERO : STOCK_PHASE);
		}
		return new Limit(now.plus(stockWait(awaited, phase)), Cause.CLOSE);
	}

	private static Duration stockWait(Awaited awaited, Duration phase) {
		return Budget.min(awaited.stockWait(Budget.max(phase, LEAST_PHASE)), Budget.FOR_EVER);
	}

	/**
	 * What ends a wait.
	 */
	public enum Cause {

		/**
		 * The process is running out of time, so what is left is dropped and interrupted.
		 */
		DEADLINE(""),

		/**
		 * A wait that the user has set for Spring. What is left fares as it does in
		 * stock.
		 */
		CONFIGURED("That is as long as spring.lifecycle.timeout-per-shutdown-phase, "
				+ "or its own await-termination period, allows"),

		/**
		 * A close that the JVM outlives. What is left fares as it does in stock.
		 */
		CLOSE("");

		private final String advice;

		Cause(String advice) {
			this.advice = advice;
		}

		String advice() {
			return this.advice;
		}

	}

}
