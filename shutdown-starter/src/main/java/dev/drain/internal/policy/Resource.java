package dev.drain.internal.policy;

import java.time.Duration;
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
	 * @return the name
	 */
	@Override
	String name();

	/**
	 * Return the name of the bean that this stands for.
	 * @return the name; for what is no bean, one that stands in for it
	 */
	default String beanName() {
		return name();
	}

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
	 * Return whether it has work in hand that will finish without being asked to.
	 * @return whether it has
	 */
	default boolean isWorking() {
		return isBusy();
	}

	/**
	 * Make the settings that a library reads as it starts. Called when all beans are
	 * configured, each time that lifecycle beans are about to start.
	 */
	default void beforeStart() {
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
	 * Leave what is left to Spring and the library, but keep them from waiting for it a
	 * second time. Must not block.
	 */
	default void stopWaiting() {
	}

	/**
	 * Correct a backlog by what only {@link #abandon} brings to light.
	 * @param seen the backlog from just before
	 * @return what was dropped
	 */
	default Backlog dropped(Backlog seen) {
		return seen;
	}

	/**
	 * Return how the bean is stopped, if it is a lifecycle bean.
	 * @return the way
	 */
	default BeanStop beanStop() {
		return BeanStop.AWAITED;
	}

	/**
	 * Begin to stop a bean that the resource stops, unless that has begun. Must not
	 * block.
	 */
	default void stopBean() {
	}

	/**
	 * Return whether it brings the replies that other work waits for, and so closes with
	 * the stores.
	 * @return whether it does
	 */
	default boolean servesReplies() {
		return false;
	}

	/**
	 * Return how long the user has told the bean to wait for its work.
	 * @return the time, which the default timeout grows to fit
	 */
	default Duration configuredWait() {
		return Duration.ZERO;
	}

	/**
	 * Return what became of the work during the drain, for the summary.
	 * @return counts by singular noun, such as {@code task}
	 */
	default Map<String, Long> tally() {
		return Map.of();
	}

	/**
	 * How a resource's bean is stopped.
	 */
	enum BeanStop {

		/**
		 * In its phase, like any other.
		 */
		AWAITED,

		/**
		 * In its phase, but {@link #drain} covers all that its callback would wait for.
		 */
		NOT_AWAITED,

		/**
		 * By the resource, in its phase. It is awaited with its group.
		 */
		BY_RESOURCE,

		/**
		 * By the resource, and awaited at the bean's own place in the order.
		 */
		BY_RESOURCE_IN_PHASE

	}

}
