package dev.drain.internal.waiting;

/**
 * The work that the members count for themselves: requests, messages, holds and tasks.
 */
public interface CountedWork {

	/**
	 * Wait until no member has work, or until each that has is given up.
	 * @return whether any had work
	 */
	boolean awaitIdle();

}
