package dev.drain.internal.scan;

import java.util.List;
import java.util.stream.Stream;

import org.jspecify.annotations.Nullable;

import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.context.Lifecycle;

import dev.drain.internal.scan.ThreadFacts.Place;

/**
 * What a scan needs to know of an executor bean.
 */
public interface WatchedExecutor {

	String name();

	List<Pool> pools();

	Place place();

	/**
	 * Return whether its tasks are not awaited: it is ignored, its owner cuts it short,
	 * or it has been given up.
	 * @return whether they are not
	 */
	boolean isLetGo();

	boolean hadTasksAtStartUp();

	/**
	 * Return whether Spring itself waits for a task before its owner can end it.
	 * @param owner the task's owner, if any
	 * @return whether it does
	 */
	boolean isAwaitedBySpringBefore(Owners.@Nullable Owner owner);

	/**
	 * Return the lifecycle beans that are injected with it.
	 * @param beanFactory the application's beans
	 * @return their names
	 */
	default List<String> lifecycleHolders(ConfigurableListableBeanFactory beanFactory) {
		return Stream.of(beanFactory.getDependentBeans(name()))
			.filter((dependent) -> beanFactory.getSingleton(dependent) instanceof Lifecycle)
			.toList();
	}

	default boolean hidesItsThreads() {
		return pools().stream().anyMatch(Pool::hidesItsThreads);
	}

}
