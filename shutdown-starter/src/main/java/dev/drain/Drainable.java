package dev.drain;

import java.time.Duration;
import java.util.Map;

import org.jspecify.annotations.Nullable;

import org.springframework.context.Lifecycle;

/**
 * A singleton bean that takes part in the drain, or what a {@link DrainAdapter} has made
 * of one. Those of one group drain side by side, each on a thread of its own, except that
 * a bean waits for the beans that depend on it.
 * <p>
 * An application's bean seldom needs more than the first four methods. The others are for
 * adapting a library.
 * <p>
 * Only closing the application context drains. Pausing or stopping it does not.
 */
@FunctionalInterface
public interface Drainable {

	/**
	 * Block until the work in progress is finished or checkpointed. Called before this
	 * bean's destroy callbacks and while the pools are open, and after that only if it
	 * {@linkplain #needsDraining has been handed more}. If the time runs out, the thread
	 * is interrupted and the work counts as abandoned.
	 * @param timeLeft how long this method may take
	 * @throws Exception if work was lost, which makes the exit code 1
	 */
	void drain(Duration timeLeft) throws Exception;

	/**
	 * Return the group to drain in. It must not change.
	 * @return the group, {@link DrainGroup#WORKERS} by default
	 */
	default DrainGroup group() {
		return DrainGroup.WORKERS;
	}

	/**
	 * Stop fetching new work, and return without waiting. Called once, as
	 * {@link DrainGroup#WEB} begins, whatever this bean's group. Work that requests in
	 * flight hand over should still be accepted.
	 * @see DrainTurn#AT_STOP
	 */
	default void stopIntake() {
	}

	/**
	 * Return how much work is in progress, for meters and log lines, and to tell when
	 * there is more. Called from any thread, before a drain too.
	 * @return the count, in whatever unit suits the bean
	 */
	default int remaining() {
		return 0;
	}

	/**
	 * Return the name for log lines, meter tags and {@code drain.ignore}.
	 * @param beanName the name of the bean that this is, or stands for
	 * @return the name, by default the bean's
	 */
	default String drainName(String beanName) {
		return beanName;
	}

	/**
	 * Return when {@link #drain} is called.
	 * @return the turn, {@link DrainTurn#WITH_GROUP} by default
	 */
	default DrainTurn drainTurn() {
		return DrainTurn.WITH_GROUP;
	}

	/**
	 * Act on the signal itself, as readiness goes down and ahead of the delay. Called
	 * once.
	 */
	default void onDrainStart() {
	}

	/**
	 * Return whether there is work for another call of {@link #drain}. Asked from the
	 * time of its group until the stores close, ahead of each step that the work may
	 * need.
	 * @param left what {@link #remaining()} was when {@code drain} last returned, or zero
	 * once the count has fallen since
	 * @return by default, whether {@code remaining()} has risen since
	 */
	default boolean needsDraining(int left) {
		return remaining() > left;
	}

	/**
	 * Return whether periodic tasks do its work, as pollers do. Those on Spring's
	 * schedulers then go on until the other work has finished. Asked once, as
	 * {@link DrainGroup#WEB} begins.
	 * @return {@code false} by default, so that they end with that group
	 */
	default boolean needsPeriodicTasks() {
		return false;
	}

	/**
	 * Say what is in progress, for a report. Must not block, since the watchdog asks.
	 * @return the state at this moment, or {@code null} to be described by
	 * {@link #remaining()} and the thread that is inside {@link #drain}
	 */
	default @Nullable DrainBacklog drainBacklog() {
		return null;
	}

	/**
	 * Return what became of the work during the drain, for the summary. Must not block.
	 * @return counts by singular noun, such as {@code task}
	 */
	default Map<String, Long> drainTally() {
		return Map.of();
	}

	/**
	 * Return how long Spring would wait for this work without the starter. A drain waits
	 * as long, unless its deadline comes first.
	 * @param phaseTimeout the time that Spring gives one phase of its stop
	 * @return the time, by default that of the phase
	 */
	default Duration drainLimit(Duration phaseTimeout) {
		return phaseTimeout;
	}

	/**
	 * Return how long the user has told the library to wait for its work.
	 * @return the time, which the default {@code drain.timeout} grows to fit
	 */
	default Duration configuredDrainWait() {
		return Duration.ZERO;
	}

	/**
	 * The drain has given up on the work. Keep the bean's own callbacks from waiting for
	 * it a second time. Must not block.
	 * @param dropWork whether what is left should be dropped and interrupted. Otherwise
	 * it fares as it would without the starter. When the deadline is near, the first call
	 * passes {@code false}, and a second passes {@code true} once the destroy callbacks
	 * have run
	 */
	default void onDrainGivenUp(boolean dropWork) {
	}

	/**
	 * Return a {@code Drainable} that stops a bean {@linkplain DrainTurn#WITH_INTAKE with
	 * the intake}, and waits for its callback.
	 * @param bean a bean that brings work in, and finishes it as it stops
	 * @return what an adapter can return for that bean
	 */
	static Drainable stopping(Lifecycle bean) {
		return new LifecycleDrainable(bean);
	}

}
