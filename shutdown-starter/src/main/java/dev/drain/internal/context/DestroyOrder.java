package dev.drain.internal.context;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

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
		List<String> springsOrder = beans.disposables();
		LateBeans late = beans.late();
		List<String> buffers = buffersAmong(beans.members());
		// Each of these sets includes the one before it
		Set<String> forTelemetry = dependencies.withDependencies(late.telemetry());
		Set<String> forStores = dependencies.withDependencies(late.all());
		Set<String> forBuffers = dependencies.withDependencies(concat(buffers, late.all()));

		// Spring's executors interrupt their tasks, which the other callbacks may end
		List<String> executorsLast = concat(except(springsOrder, beans.executors()), springsOrder, beans.executors());
		List<String> ordinaryPart = except(executorsLast, forBuffers);
		List<String> buffersPart = except(concat(buffers, springsOrder, forBuffers), forStores);
		List<String> storesPart = concat(late.stores(), except(concat(springsOrder, forStores), forTelemetry));
		List<String> telemetryPart = concat(late.telemetry(), springsOrder, forTelemetry);

		// A bean is destroyed where it is first listed
		Predicate<String> first = new HashSet<>()::add;
		return new DestroyOrder(dependencies.dependentsFirst(ordinaryPart, first),
				dependencies.dependentsFirst(buffersPart, first), dependencies.dependentsFirst(storesPart, first),
				dependencies.dependentsFirst(telemetryPart, first));
	}

	// Newest first, as Spring would destroy them
	private static List<String> buffersAmong(List<Member> members) {
		List<String> buffers = new ArrayList<>();
		for (Member member : members) {
			if (member.group() == DrainGroup.STORES && member.beanName() != null) {
				buffers.add(0, member.beanName());
			}
		}
		return buffers;
	}

	/**
	 * Return the beans of a service registry, each after those that depend on it.
	 */
	static List<String> ofRegistries(ContextBeans beans) {
		return beans.dependencies().dependentsFirst(beans.registries(), new HashSet<>()::add);
	}

	@SafeVarargs
	private static List<String> concat(Collection<String>... parts) {
		List<String> names = new ArrayList<>();
		for (Collection<String> part : parts) {
			names.addAll(part);
		}
		return names;
	}

	private static List<String> except(List<String> names, Set<String> excluded) {
		List<String> rest = new ArrayList<>(names);
		rest.removeAll(excluded);
		return rest;
	}

}
