package dev.drain.internal.adapter;

import java.util.List;

import dev.drain.DrainGroup;

/**
 * What an adapter may know of another member of the drain.
 */
public interface BusyMember {

	String name();

	DrainGroup group();

	/**
	 * Return whether it has work in progress that will finish without a call of
	 * {@code drain}.
	 * @return whether it has
	 */
	boolean isWorking();

	/**
	 * Return the threads that have its work, as far as it knows them.
	 * @return the threads
	 */
	List<Thread> threads();

}
