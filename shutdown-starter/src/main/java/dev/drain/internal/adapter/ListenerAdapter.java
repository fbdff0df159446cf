package dev.drain.internal.adapter;

import dev.drain.DrainAdapter;

/**
 * The adapter of a broker's listener containers, which also drains those that another
 * library holds.
 */
public interface ListenerAdapter extends DrainAdapter {

	/**
	 * Prepare the container of a Spring Cloud Stream binding.
	 * @param container the container, of whichever binder
	 */
	default void beforeBinding(Object container) {
		beforeStart(container);
	}

}
