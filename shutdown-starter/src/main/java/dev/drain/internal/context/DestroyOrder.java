package dev.drain.internal.context;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

import dev.drain.DrainGroup;
import dev.drain.internal.engine.Member;

/**
 * The order of the destroy callbacks. Dependents always come first; where no dependency
 * decides, the order is that of these parts, and within a part Spring's own.
 *
 * @param ordinary the beans that nothing in {@code stores} needs
 * @param buffers the {@code Drainable} beans of that group, and what only they need
 * @param stores the stores, and what they need
 * @param telemetry the beans that report on the drain, and what they need
 */
record DestroyOrder(List<String> ordinary, List<String> buffers, List<String> stores, List<String> telemetry) {

	static DestroyOrder of(ContextBeans beans) {
		Dependencies dependencies = beans.dependencies();
		List<String> newestFirst = beans.disposables();
		LateBeans late = beans.late();
		List<String> buffers = new ArrayList<>();
		for (Member member : beans.members()) {
			if (member.group() == DrainGroup.STORES && member.beanName() != null) {
				buffers.add(0, member.beanName());
			}
		}
		Set<String> forTelemetry = dependencies.withDependencies(late.telemetry());
		Set<String> forStores = dependencies.withDependencies(late.all());
		Set<String> forBuffers = dependencies.withDependencies(buffers);
		forBuffers.addAll(forStores);
		// Spring's executors interrupt their tasks, which the other callbacks may end
		List<Collection<String>> executorsLast = List.of(without(beans.executors(), List.of(newestFirst)), newestFirst,
				beans.executors());
		Set<String> seen = new HashSet<>();
		return new DestroyOrder(dependencies.dependentsFirst(without(forBuffers, executorsLast), seen::add),
				dependencies.dependentsFirst(without(forStores, List.of(buffers, newestFirst, forBuffers)), seen::add),
				dependencies.dependentsFirst(
						without(Set.of(),
								List.of(late.stores(), without(forTelemetry, List.of(newestFirst, forStores)))),
						seen::add),
				dependencies.dependentsFirst(without(Set.of(), List.of(late.telemetry(), newestFirst, forTelemetry)),
						seen::add));
	}

	/**
	 * Return the beans of a service registry, each after those that depend on it.
	 */
	static List<String> ofRegistries(ContextBeans beans) {
		return beans.dependencies().dependentsFirst(beans.registries(), new HashSet<>()::add);
	}

	private static List<String> without(Set<String> excluded, List<Collection<String>> parts) {
		List<String> names = new ArrayList<>();
		for (Collection<String> part : parts) {
			names.addAll(part);
		}
		names.removeAll(excluded);
		return names;
	}

}
