package dev.drain.internal.engine;

import java.time.Duration;
import java.time.Instant;
import java.util.function.Supplier;

import dev.drain.internal.process.ManagedProcess;
import dev.drain.internal.support.Durations;

/**
 * The time for which an application goes on serving after the signal. A default delay
 * follows the traffic, since nobody knows how late a load balancer is.
 */
public final class Delay {

	/**
	 * Earlier than any reading of the process's clock.
	 */
	public static final Instant NEVER = Instant.EPOCH.minus(Durations.FOR_EVER);

	/**
	 * Once no request has come for this long, the load balancer has caught up.
	 */
	private static final Duration QUIET = Duration.ofSeconds(2);

	/**
	 * A request that has just arrived may yet turn out to be a probe.
	 */
	private static final Duration RECHECK = Duration.ofMillis(50);

	private final ManagedProcess process;

	private final Supplier<Settings> settings;

	private final Progress progress;

	private final Observers observers;

	private final StepRunner runner;

	private final Waits waits;

	private volatile Supplier<Instant> lastArrival = () -> NEVER;

	public Delay(ManagedProcess process, Supplier<Settings> settings, Progress progress, Observers observers,
			StepRunner runner, Waits waits) {
		this.process = process;
		this.settings = settings;
		this.progress = progress;
		this.observers = observers;
		this.runner = runner;
		this.waits = waits;
	}

	/**
	 * Follow a server's traffic.
	 * @param lastArrival gives the time at which the latest ordinary request arrived
	 */
	public void follow(Supplier<Instant> lastArrival) {
		this.lastArrival = lastArrival;
	}

	/**
	 * Let the delay pass.
	 */
	public void await() {
		Settings settings = this.settings.get();
		if (settings.delay().isZero()) {
			return;
		}
		Instant start = this.process.now();
		Instant limit = start.plus(settings.longestDelay());
		Duration left = settings.delay();
		while (!left.isZero()) {
			this.runner.await(this.waits.pause(left));
			left = Durations.min(Durations.until(Durations.min(quietAt(), limit), this.process.now()), RECHECK);
		}
		Duration delay = Duration.between(start, this.process.now());
		this.progress.noteDelay(delay);
		if (quietAt().isAfter(limit) && !settings.sources().delay().equals(Settings.Sources.CONFIGURED)) {
			this.observers.tell((observer) -> observer.trafficOutlastedTheDelay(settings.longestDelay()));
		}
	}

	private Instant quietAt() {
		return this.lastArrival.get().plus(QUIET);
	}

}
