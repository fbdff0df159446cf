package dev.drain.internal.engine;

import java.time.Duration;
import java.util.List;
import java.util.Map;

import dev.drain.DrainGroup;
import dev.drain.DrainSnapshot;

/**
 * Is told how a drain goes. It is never called on the watchdog's thread, so one that
 * blocks cannot keep the process alive.
 */
public interface Observer {

	default void memberAdded(Member member) {
	}

	default void notWatched(String what) {
	}

	default void began(String cause, Duration untilDeadline) {
	}

	default void stillWaiting(DrainSnapshot.Stage stage, Duration elapsed, List<Awaited> awaited) {
	}

	default void trafficOutlastedTheDelay(Duration delay) {
	}

	default void couldNotCount(String name, Throwable cause) {
	}

	default void failed(Failure failure) {
	}

	default void groupEnded(DrainGroup group, Duration duration, Outcome outcome) {
	}

	/**
	 * The JVM's shutdown hooks are about to start, in the middle of the drain.
	 */
	default void hooksStart() {
	}

	/**
	 * A thread has died of an exception while the process is ending.
	 */
	default void threadDied(Thread thread, boolean hook, Throwable cause) {
	}

	default void ended(Summary summary) {
	}

	/**
	 * A dry run has ended.
	 * @param summary what to say of it
	 * @param fields the same for structured logging
	 * @param outcome how a drain might have ended
	 */
	default void dryRunEnded(String summary, Map<String, Object> fields, Outcome outcome) {
	}

	/**
	 * The logging system is about to be shut down, while the process lives on.
	 */
	default void loggingEnds() {
	}

	/**
	 * The process is about to halt, so write out whatever is buffered.
	 */
	default void flush() {
	}

	/**
	 * The process is about to halt, and some observer has not finished its flush.
	 */
	default void flushIsLate(Summary summary) {
	}

	/**
	 * The logs are flushed, and the process ends right after this call.
	 */
	default void processEnds() {
	}

}
