package dev.drain.internal.engine;

import org.jspecify.annotations.Nullable;

/**
 * What the policy stops.
 */
public interface Application {

	String name();

	/**
	 * Close on the calling thread. Returns early if another thread is closing already.
	 */
	void close();

	/**
	 * Close what the application is a part of, and the JVM's exit would close: its
	 * parents.
	 */
	void closeParents();

	/**
	 * Get ready for Spring Boot's shutdown hook to run while the application is closing.
	 * @return {@code false} if it must not run yet, since it would close the parents
	 */
	boolean prepareForHooks();

	/**
	 * Take the steps that are left after the closing thread has hung.
	 */
	void resume();

	/**
	 * Return the thread that is creating beans.
	 * @return the thread, or {@code null} once start-up has ended, however it ended
	 */
	@Nullable Thread startingThread();

	/**
	 * Name the bean that a thread is busy with.
	 * @param thread the thread
	 * @return the best name to be had without blocking
	 */
	String blame(Thread thread);

	/**
	 * Return whether the calling thread closes the application in order to exit.
	 * @return whether {@code System.exit} is sure to follow
	 */
	boolean isAboutToExit();

	/**
	 * Leave nothing behind in a JVM that lives on.
	 */
	void detach();

}
