package dev.drain.internal.policy;

import java.util.Map;

import dev.drain.DrainGroup;
import dev.drain.Drainable;

/**
 * A {@link Drainable} that can say more about itself. Each technology that the starter
 * knows has one, and so does each of the application's own {@code Drainable} beans.
 */
public interface Resource extends Drainable, Awaited {

	/**
	 * Return the name for log lines and meter tags.
	 * @return the name of the bean that this stands for, if there is one
	 */
	@Override
	String name();

	@Override
	DrainGroup group();

	/**
	 * Say what is in hand. Must not block, since the watchdog asks.
	 * @return the state at this moment
	 */
	@Override
	Backlog backlog();

	/**
	 * Return whether {@link #drain} should be called again, because work can be handed in
	 * after it has returned.
	 * @return whether there is work to wait for now
	 */
	default boolean isBusy() {
		return false;
	}

	/**
	 * Refuse work from now on, because the bean is about to be destroyed. Must not block.
	 */
	default void seal() {
	}

	/**
	 * Drop what is left, so that nothing waits for it a second time. Must not block.
	 */
	default void abandon() {
	}

	/**
	 * Return when to wait for this resource.
	 * @return its turn
	 */
	default Turn turn() {
		return Turn.WITH_GROUP;
	}

	/**
	 * Return whether {@link #drain} covers all that the bean's own stop callback would
	 * wait for.
	 * @return whether the callback need not be awaited
	 */
	default boolean coversStopCallback() {
		return false;
	}

	/**
	 * Return what became of the work during the drain, for the summary.
	 * @return counts by singular noun, such as {@code task}
	 */
	default Map<String, Long> tally() {
		return Map.of();
	}

	/**
	 * When a resource is awaited. The destroy callback of a bean that holds an executor
	 * may be what ends a loop on it, so where stock Spring does not wait first, nor can a
	 * drain.
	 */
	enum Turn {

		WITH_GROUP, WITH_GROUP_UNLESS_HELD, AFTER_HOLDERS

	}

}
