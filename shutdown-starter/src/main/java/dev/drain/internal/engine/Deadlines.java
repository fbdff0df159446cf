package dev.drain.internal.engine;

import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;

import org.jspecify.annotations.Nullable;

import dev.drain.DrainGroup;
import dev.drain.internal.process.ManagedProcess;
import dev.drain.internal.support.Durations;

/**
 * The times of a drain. With the default timeout of 25 seconds:
 * <ul>
 * <li>the <em>stall timeout</em>, 8 seconds, ends a wait that is getting nowhere;</li>
 * <li>the last third of the time that counted work leaves is kept for the destroy
 * callbacks;</li>
 * <li>at the <em>cut-off</em>, 22.5 seconds after the signal or at a group's cap, work is
 * given up, and each later step gets half of the time that is left;</li>
 * <li>at the <em>deadline</em>, 25 seconds after the signal, the watchdog halts.</li>
 * </ul>
 * Before a drain, each method answers for one that began now.
 */
public final class Deadlines {

	private static final Duration LEAST_RESERVE = Duration.ofSeconds(1);

	private static final Duration LEAST_AFTER_CAP = Duration.ofMillis(100);

	/**
	 * Spring Boot's default for {@code spring.lifecycle.timeout-per-shutdown-phase}.
	 */
	private static final Duration DEFAULT_PHASE = Duration.ofSeconds(30);

	/**
	 * Even a wait for something idle takes a moment.
	 */
	private static final Duration LEAST_PHASE = Duration.ofSeconds(1);

	private final ManagedProcess process;

	private final Supplier<Settings> settings;

	private final Map<DrainGroup, Instant> groupStarts = new ConcurrentHashMap<>();

	private final AtomicReference<@Nullable Times> times = new AtomicReference<>();

	private final AtomicReference<@Nullable Instant> countedWorkDone = new AtomicReference<>();

	public Deadlines(ManagedProcess process, Supplier<Settings> settings) {
		this.process = process;
		this.settings = settings;
	}

	/**
	 * Return a timeout that cuts nothing before the given time has passed.
	 * @param wait the time that must fit ahead of the cut-off
	 * @return the timeout, in whole seconds
	 */
	public static Duration timeoutToFit(Duration wait) {
		Duration timeout = wait.plus(Durations.max(Durations.share(wait, 9), LEAST_RESERVE));
		return Duration.ofSeconds(timeout.plusMillis(999).toSeconds());
	}

	/**
	 * Return the time from the cut-off to the deadline.
	 * @param timeout the time from the signal to the deadline
	 * @return the reserve
	 */
	public static Duration reserveOf(Duration timeout) {
		return Durations.min(Durations.max(Durations.share(timeout, 10), LEAST_RESERVE), Durations.share(timeout, 2));
	}

	/**
	 * Start the clock, unless it runs already.
	 * @return when it started
	 */
	public Instant start() {
		this.times.compareAndSet(null, times());
		return times().start();
	}

	/**
	 * Note that the process is ending. Its time counts from the signal, even if a close
	 * has been going on.
	 * @param timeout the time from the signal to the deadline
	 * @param passed how much of that time has passed already
	 * @return the deadline
	 */
	Instant startEnding(Duration timeout, Duration passed) {
		Instant signal = this.process.now().minus(passed);
		Times times = new Times(Durations.min(start(), signal), signal.plus(timeout), reserveOf(timeout), true);
		this.times.set(times);
		return times.deadline();
	}

	private Times times() {
		Times times = this.times.get();
		if (times != null) {
			return times;
		}
		Instant now = this.process.now();
		Duration timeout = this.settings.get().timeout();
		return new Times(now, now.plus(timeout), reserveOf(timeout), false);
	}

	void startGroup(DrainGroup group) {
		this.groupStarts.put(group, this.process.now());
	}

	private Instant startOf(DrainGroup group) {
		return this.groupStarts.getOrDefault(group, this.process.now());
	}

	Duration elapsedIn(DrainGroup group) {
		return Duration.between(startOf(group), this.process.now());
	}

	public Duration elapsed() {
		Times times = this.times.get();
		return (times != null) ? Duration.between(times.start(), this.process.now()) : Duration.ZERO;
	}

	/**
	 * Return whether the process ends with this drain.
	 * @return {@code false} on a plain close
	 */
	public boolean isProcessEnding() {
		return times().processEnding();
	}

	public Duration stallTimeout() {
		return this.settings.get().stallTimeout();
	}

	public Duration untilDeadline() {
		Times times = this.times.get();
		return (times != null) ? Durations.until(times.deadline(), this.process.now()) : this.settings.get().timeout();
	}

	private Instant cutOff(@Nullable DrainGroup group) {
		Times times = times();
		Instant cutOff = times.deadline().minus(times.reserve());
		Duration cap = capOf(group);
		return (group != null && cap != null) ? Durations.min(cutOff, startOf(group).plus(cap)) : cutOff;
	}

	private @Nullable Duration capOf(@Nullable DrainGroup group) {
		return (group != null) ? this.settings.get().caps().get(group) : null;
	}

	/**
	 * Return a group's cut-off.
	 * @param group the group
	 * @return the time, which never comes on a plain close
	 */
	public Instant cutOffIfEnding(@Nullable DrainGroup group) {
		return isProcessEnding() ? cutOff(group) : Instant.MAX;
	}

	/**
	 * Note that the counted work is done, unless that has been noted before.
	 */
	public void noteCountedWorkDone() {
		this.countedWorkDone.compareAndSet(null, this.process.now());
	}

	/**
	 * Return when the waiting for unsure work and for loops ends, so that the destroy
	 * callbacks have the last third of the time.
	 * @param group the group that is draining
	 * @return the time, which never comes on a plain close or before the counted work is
	 * done
	 */
	public Instant endOfUnsureWaits(@Nullable DrainGroup group) {
		Instant countedWorkDone = this.countedWorkDone.get();
		if (countedWorkDone == null || !isProcessEnding()) {
			return Instant.MAX;
		}
		Duration platformCutOff = Objects.requireNonNullElse(this.settings.get().platformCutOff(), Durations.FOR_EVER);
		Instant end = Durations.twoThirds(countedWorkDone,
				Durations.min(cutOff(null), times().start().plus(platformCutOff)));
		return (group == DrainGroup.STORES) ? Durations.min(end, Durations.twoThirds(startOf(group), cutOff(group)))
				: end;
	}

	/**
	 * Return how much of a library's pause for unseen work still fits ahead of the
	 * destroy callbacks. That work gets the whole pause in any case, counted from the end
	 * of {@code web}.
	 * @param pause the pause
	 * @return the part to keep
	 */
	public Duration fitAheadOfCallbacks(Duration pause) {
		Instant now = this.process.now();
		Instant end = Durations.max(endOfUnsureWaits(null), startOf(DrainGroup.WORKERS).plus(pause));
		return Durations.until(Durations.min(end, now.plus(pause)), now);
	}

	/**
	 * Return whether SIGKILL may come before the deadline, as it does on Docker by
	 * default.
	 * @return whether it may
	 */
	public boolean mayBeKilledEarly() {
		return isProcessEnding() && this.settings.get().platformCutOff() != null;
	}

	/**
	 * Return whether something was older than the timeout at the signal. Its age stops
	 * counting there, or the wait itself would make anything old.
	 * @param began when it began
	 * @return whether it was
	 */
	public boolean hasOutlivedTheTimeout(Instant began) {
		return began.plus(this.settings.get().timeout()).isBefore(times().start());
	}

	public boolean isPastCutOff(@Nullable DrainGroup group) {
		return !this.process.now().isBefore(cutOffIfEnding(group));
	}

	/**
	 * Return how long a group's work has left.
	 * @param group the group
	 * @return the time until its cut-off, or until the phase timeout that the user has
	 * set
	 */
	public Duration untilCutOff(DrainGroup group) {
		Duration phase = Objects.requireNonNullElse(this.settings.get().phaseTimeout(group), Durations.FOR_EVER);
		return Durations.until(Durations.min(cutOff(group), startOf(group).plus(phase)), this.process.now());
	}

	/**
	 * Return when a step that begins now is abandoned. One that begins after the cut-off,
	 * or a moment before it, is not to blame for that and gets half of what is left.
	 * @param group the group that it counts in
	 * @return the time
	 */
	public Instant limit(@Nullable DrainGroup group) {
		Instant now = this.process.now();
		Duration half = Durations.share(Durations.min(times().reserve(), untilDeadline()), 2);
		Duration cap = capOf(group);
		if (cap != null) {
			half = Durations.min(half, Durations.max(Durations.share(cap, 2), LEAST_AFTER_CAP));
		}
		return Durations.max(cutOff(group), now.plus(half));
	}

	public Duration untilLimit(@Nullable DrainGroup group) {
		return Durations.until(limit(group), this.process.now());
	}

	/**
	 * Return when a wait that begins now ends. A wait that the user has set for Spring is
	 * honoured, and a plain close waits at least as long as Spring would.
	 * @param awaited what is awaited
	 * @param group the group whose time it takes
	 * @return the limit
	 */
	public Limit limit(Awaited awaited, @Nullable DrainGroup group) {
		Instant now = this.process.now();
		Instant limit = limit(group);
		Duration phase = this.settings.get().phaseTimeout(group);
		if (isProcessEnding()) {
			Instant configured = now.plus(springsWait(awaited, Objects.requireNonNullElse(phase, Durations.FOR_EVER)));
			return configured.isBefore(limit) ? new Limit(configured, Limit.Cause.CONFIGURED)
					: new Limit(limit, Limit.Cause.DEADLINE);
		}
		if (capOf(group) != null) {
			return new Limit(limit, Limit.Cause.CLOSE);
		}
		if (phase == null) {
			// No SIGKILL is coming, so only the user can make the wait shorter
			boolean chosen = this.settings.get().sources().timeout().equals(Settings.Sources.CONFIGURED);
			phase = Durations.max(Durations.until(limit, now), chosen ? Duration.ZERO : DEFAULT_PHASE);
		}
		return new Limit(now.plus(springsWait(awaited, phase)), Limit.Cause.CLOSE);
	}

	private static Duration springsWait(Awaited awaited, Duration phase) {
		return Durations.min(awaited.springsWait(Durations.max(phase, LEAST_PHASE)), Durations.FOR_EVER);
	}

	private record Times(Instant start, Instant deadline, Duration reserve, boolean processEnding) {

	}

}
