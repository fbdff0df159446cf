package dev.drain.internal.lifecycle;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;

import dev.drain.DrainGroup;
import dev.drain.internal.policy.Progress;
import dev.drain.internal.policy.Relay;
import dev.drain.internal.policy.Resource;
import dev.drain.internal.policy.ShutdownPolicy;
import dev.drain.internal.policy.Waits;

/**
 * Waits for resources, each at its turn.
 */
final class ResourceDrain {

	private final Progress progress;

	private final Relay relay;

	private final Waits waits;

	private final Dependencies dependencies;

	private final Predicate<String> mayEndALoop;

	private final Map<DrainGroup, CompletableFuture<?>> groups = new ConcurrentHashMap<>();

	private final Set<DrainGroup> finishedGroups = ConcurrentHashMap.newKeySet();

	private final Set<Resource> drainedWithGroup = ConcurrentHashMap.newKeySet();

	ResourceDrain(ShutdownPolicy policy, Progress progress, Dependencies dependencies, Predicate<String> mayEndALoop) {
		this.progress = progress;
		this.relay = policy.relay();
		this.waits = policy.waits();
		this.dependencies = dependencies;
		this.mayEndALoop = mayEndALoop;
	}

	/**
	 * Return the resources whose work is awaited, by name.
	 */
	Map<String, Resource> awaited() {
		Map<String, Resource> awaited = new LinkedHashMap<>();
		for (Resource resource : this.progress.resources()) {
			// The starter's own have no bean, so a bean may happen to share their name
			awaited.put(awaited.containsKey(resource.name()) ? resource.name() + "#" : resource.name(), resource);
		}
		for (String ignored : this.progress.settings().ignored()) {
			awaited.remove(ignored);
		}
		return awaited;
	}

	void stopIntake() {
		for (Map.Entry<String, Resource> resource : awaited().entrySet()) {
			this.relay.once(resource.getKey(), "is stopping its intake", resource.getValue()::stopIntake);
		}
	}

	boolean waitsForHolders(Resource resource) {
		if (resource.turn() != Resource.Turn.WITH_GROUP_UNLESS_HELD || this.drainedWithGroup.contains(resource)) {
			return resource.turn() == Resource.Turn.AFTER_HOLDERS;
		}
		return Arrays.stream(this.dependencies.dependentsOf(resource.name())).anyMatch(this.mayEndALoop);
	}

	/**
	 * Set a group's resources draining side by side, each once its dependents have.
	 */
	void start(DrainGroup group) {
		if (this.groups.containsKey(group)) {
			return;
		}
		Map<String, Resource> members = new LinkedHashMap<>();
		for (Map.Entry<String, Resource> resource : awaited().entrySet()) {
			if (resource.getValue().group() == group && !waitsForHolders(resource.getValue())) {
				members.put(resource.getKey(), resource.getValue());
			}
		}
		this.drainedWithGroup.addAll(members.values());
		Map<String, CompletableFuture<?>> drained = new HashMap<>();
		for (String name : this.dependencies.dependentsFirst(members.keySet(), new HashSet<>()::add)) {
			CompletableFuture<?> turn = allOf(drained, Arrays.asList(this.dependencies.dependentsOf(name)));
			Resource member = members.get(name);
			drained.put(name, (member != null) ? drainAfter(turn, member) : turn);
		}
		this.groups.put(group, allOf(drained, members.keySet()));
	}

	private CompletableFuture<?> drainAfter(CompletableFuture<?> turn, Resource resource) {
		return turn.thenCompose((done) -> this.waits.drain(resource, this.progress.limit(resource.group())));
	}

	private static CompletableFuture<?> allOf(Map<String, CompletableFuture<?>> futures, Collection<String> names) {
		List<CompletableFuture<?>> present = new ArrayList<>();
		for (String name : names) {
			if (futures.containsKey(name)) {
				present.add(futures.get(name));
			}
		}
		return CompletableFuture.allOf(present.toArray(new CompletableFuture<?>[0]));
	}

	/**
	 * Wait for a group, and then for whatever its resources have handed to each other.
	 */
	void await(DrainGroup group) {
		if (this.finishedGroups.contains(group)) {
			return;
		}
		start(group);
		this.relay.await(Objects.requireNonNull(this.groups.get(group)));
		Instant limit = this.progress.limit(group);
		// Work can move from one not yet asked to one just asked, so one quiet round is
		// too few
		for (int quietRounds = 0; quietRounds < 2; quietRounds++) {
			for (Resource resource : this.drainedWithGroup) {
				if (resource.group() == group && awaitIfBusy(resource, limit)) {
					quietRounds = -1;
				}
			}
		}
		this.finishedGroups.add(group);
	}

	/**
	 * Have a resource refuse work, and wait for the last that it accepted.
	 */
	void finish(Resource resource) {
		if (resource.group() == this.progress.group() && !waitsForHolders(resource)) {
			await(resource.group());
		}
		if (!this.waits.hasFailed(resource)) {
			this.relay.once(resource.name(), "is shutting down", resource::seal);
			awaitIfBusy(resource, this.progress.limit(resource.group()));
		}
	}

	private boolean awaitIfBusy(Resource resource, Instant limit) {
		boolean busy = !this.waits.hasFailed(resource) && resource.isBusy();
		if (busy) {
			this.relay.await(this.waits.drain(resource, limit));
		}
		return busy;
	}

}
