package dev.drain.internal.threads;

/**
 * What a thread is to the drain.
 */
enum Kind {

	/**
	 * Accepted work. It is awaited until the reserve.
	 */
	WORK,

	/**
	 * It may be work, and may never end. It is awaited while its backlog shrinks, and
	 * then for the patience.
	 */
	UNSURE,

	/**
	 * A task from start-up that a stop or destroy callback may end. It is awaited only at
	 * the last look.
	 */
	LOOP,

	/**
	 * It has nothing of the application's in hand.
	 */
	IDLE,

	/**
	 * A daemon thread from start-up. It is not awaited, but the summary counts it.
	 */
	LEFT_RUNNING,

	/**
	 * The user has said not to wait for it. The summary counts it.
	 */
	IGNORED

}
