package dev.drain.internal.lifecycle;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * The order of the destroy callbacks. Dependents always come first; where no dependency
 * decides, the order is that of these parts, and within a part Spring's own.
 *
 * @param executors executors that are awaited after their holders, with those holders.
 * They are destroyed in one of the later parts
 * @param ordinary the beans that no store needs
 * @param stores the stores, and what they needed
 * @param telemetry the beans that report on the drain, and what they need
 */
record DestroyOrder(List<String> executors, List<String> ordinary, List<String> stores, List<String> telemetry) {

	static DestroyOrder of(Dependencies dependencies, List<String> newestFirst, List<String> executors,
			List<String> storeDrainables, List<String> workers, LateBeans late) {
		Set<String> seen = new HashSet<>();
		List<String> stores = new ArrayList<>(storeDrainables);
		stores.addAll(late.stores());
		Set<String> reporting = dependencies.withDependencies(late.telemetry());
		Set<String> needed = dependencies.withDependencies(stores);
		needed.addAll(reporting);
		// An executor that a store holds would take the store with it
		List<String> first = dependencies.dependentsFirst(without(executors, needed), seen::add);
		executors.forEach(seen::remove);
		List<String> second = dependencies.dependentsFirst(without(newestFirst, needed), seen::add);
		// But its tasks still finish before the other stores close
		stores.addAll(storeDrainables.size(), without(workers, reporting));
		stores.addAll(without(newestFirst, reporting));
		stores.addAll(without(needed, reporting));
		List<String> third = dependencies.dependentsFirst(stores, seen::add);
		List<String> rest = new ArrayList<>(late.telemetry());
		rest.addAll(newestFirst);
		rest.addAll(reporting);
		return new DestroyOrder(first, second, third, dependencies.dependentsFirst(rest, seen::add));
	}

	boolean comesLater(String name) {
		return this.ordinary.contains(name) || this.stores.contains(name);
	}

	private static List<String> without(Collection<String> names, Set<String> excluded) {
		List<String> rest = new ArrayList<>(names);
		rest.removeAll(excluded);
		return rest;
	}

}
