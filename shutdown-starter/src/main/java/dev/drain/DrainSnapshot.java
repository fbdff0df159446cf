package dev.drain;

import java.time.Duration;
import java.util.List;

/**
 * The progress of a drain at one moment.
 *
 * @param stage the current stage
 * @param elapsed the time since the drain began; zero before one
 * @param untilDeadline the time until the watchdog's deadline; the timeout before a drain
 * @param work what each resource has in progress
 */
public record DrainSnapshot(Stage stage, Duration elapsed, Duration untilDeadline, List<Work> work) {

	public DrainSnapshot {
		work = List.copyOf(work);
	}

	/**
	 * The stages that an application passes through, in order.
	 */
	public enum Stage {

		/**
		 * No drain has begun.
		 */
		RUNNING,

		/**
		 * Readiness is down, but the application still serves.
		 */
		DELAY,

		/**
		 * {@link DrainGroup#WEB} is draining.
		 */
		WEB,

		/**
		 * {@link DrainGroup#WORKERS} is draining.
		 */
		WORKERS,

		/**
		 * {@link DrainGroup#STORES} is closing.
		 */
		STORES

	}

	/**
	 * What one resource has in progress.
	 *
	 * @param group the group that it drains in
	 * @param resource its name, for a bean the bean name
	 * @param remaining its count of requests, tasks or the like
	 */
	public record Work(DrainGroup group, String resource, int remaining) {
	}

}
