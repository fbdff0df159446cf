package dev.drain;

/**
 * The groups of a drain, in the order in which they stop.
 */
public enum DrainGroup {

	/**
	 * Requests and whatever else brings work in from outside.
	 */
	WEB,

	/**
	 * Tasks, jobs and messages in progress.
	 */
	WORKERS,

	/**
	 * Destroy callbacks, and then the pools and clients that everything else uses.
	 */
	STORES

}
