package dev.drain.internal.scan;

/**
 * What a thread is to a drain, which decides how long it is awaited.
 */
public enum ThreadKind {

	/**
	 * It waits for work, or is a library's. It is not awaited.
	 */
	IDLE,

	/**
	 * It runs accepted work, and is awaited until the cut-off.
	 */
	WORK,

	/**
	 * It has been busy since start-up, and its owner has a stop or destroy callback. It
	 * is awaited after that callback.
	 */
	LOOP,

	/**
	 * It has been busy since start-up, and is a daemon thread or is asleep. It is not
	 * awaited, but the summary counts it.
	 */
	LEFT_RUNNING,

	/**
	 * It may be work, and it may never end. It is awaited until the wait stalls.
	 */
	UNSURE,

	/**
	 * The user has taken it out of the drain, or the drain has given it up.
	 */
	IGNORED

}
