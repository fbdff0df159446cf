package dev.drain.internal.policy;

/**
 * A resource that starts work of its own, again and again. That work may serve requests,
 * as a flush does, so it goes on to the end of {@code web} at least.
 */
public interface Periodic extends Resource {

	/**
	 * Return whether stock Spring keeps its periodic tasks running after the closed
	 * event.
	 * @return whether they end only after the other work, and not with {@code web}
	 */
	boolean keepsFiring();

	/**
	 * Let the runs that have begun finish, and start no more. Must not block.
	 */
	void endPeriodicTasks();

}
