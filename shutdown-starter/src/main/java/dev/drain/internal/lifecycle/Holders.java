package dev.drain.internal.lifecycle;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.context.Lifecycle;
import org.springframework.util.CollectionUtils;

import dev.drain.internal.policy.TaskRunner;

/**
 * Finds the beans whose stop or destroy callback may end the work on an executor.
 */
final class Holders {

	private final ConfigurableListableBeanFactory beanFactory;

	private final Disposables disposables;

	Holders(ConfigurableListableBeanFactory beanFactory, Disposables disposables) {
		this.beanFactory = beanFactory;
		this.disposables = disposables;
	}

	List<String> injectedWith(TaskRunner runner) {
		return Stream.of(this.beanFactory.getDependentBeans(runner.beanName())).filter(this::hasCallbackLeft).toList();
	}

	/**
	 * Return those, and the beans whose code its loops run: an {@code @Async} bean, or
	 * the class that declares the executor.
	 */
	List<String> of(TaskRunner runner) {
		Set<String> holders = new LinkedHashSet<>(injectedWith(runner));
		BeanFrames frames = new BeanFrames(this.beanFactory);
		for (Thread loop : runner.loops()) {
			// One further in may be a client, whose close would only break the task
			List<String> outermost = CollectionUtils.lastElement(frames.of(loop));
			Stream.ofNullable(outermost).flatMap(List::stream).filter(this::hasCallbackLeft).forEach(holders::add);
		}
		return List.copyOf(holders);
	}

	private boolean hasCallbackLeft(String name) {
		Object bean = this.beanFactory.getSingleton(name);
		return bean != null && !bean.getClass().getName().startsWith("org.springframework.")
				&& (this.disposables.contains(name) || (bean instanceof Lifecycle lifecycle && lifecycle.isRunning()));
	}

}
