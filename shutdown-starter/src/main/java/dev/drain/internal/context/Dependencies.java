package dev.drain.internal.context;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Deque;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;

/**
 * The dependencies between beans. Nothing here recurses, since chains can be long.
 */
final class Dependencies {

	private final ConfigurableListableBeanFactory beanFactory;

	Dependencies(ConfigurableListableBeanFactory beanFactory) {
		this.beanFactory = beanFactory;
	}

	String[] dependenciesOf(String name) {
		return this.beanFactory.getDependenciesForBean(name);
	}

	String[] dependentsOf(String name) {
		return this.beanFactory.getDependentBeans(name);
	}

	/**
	 * Return beans in the order given, each preceded by those that depend on it. This is
	 * the order in which Spring stops and destroys, cycles included.
	 * @param names the beans
	 * @param visit asked each time a bean is reached; must accept it at most once
	 */
	List<String> dependentsFirst(Collection<String> names, Predicate<String> visit) {
		List<String> order = new ArrayList<>();
		Deque<String> path = new ArrayDeque<>();
		Deque<Iterator<String>> choices = new ArrayDeque<>();
		choices.push(names.iterator());
		while (!path.isEmpty() || choices.element().hasNext()) {
			if (!choices.element().hasNext()) {
				choices.pop();
				order.add(path.pop());
				continue;
			}
			String name = choices.element().next();
			if (visit.test(name)) {
				path.push(name);
				choices.push(Arrays.asList(dependentsOf(name)).iterator());
			}
		}
		return order;
	}

	/**
	 * Return beans together with all that they depend on.
	 */
	Set<String> withDependencies(Collection<String> names) {
		Set<String> all = new LinkedHashSet<>(names);
		Deque<String> open = new ArrayDeque<>(names);
		while (!open.isEmpty()) {
			for (String dependency : dependenciesOf(open.pop())) {
				if (all.add(dependency)) {
					open.push(dependency);
				}
			}
		}
		return all;
	}

}
