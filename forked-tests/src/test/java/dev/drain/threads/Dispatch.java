package dev.drain.threads;

/**
 * Sets a piece of work running, in one {@link Way}.
 */
public interface Dispatch {

	void run(Runnable work);

}
