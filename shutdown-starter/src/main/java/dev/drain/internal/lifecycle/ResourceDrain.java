package dev.drain.internal.lifecycle;

import java.time.Duration;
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
import dev.drain.internal.policy.Poll;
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

	private final Set<Resource> stalled = ConcurrentHashMap.newKeySet();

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
	 * Return the resources whose work is awaited, by bean name.
	 */
	Map<String, Resource> awaited() {
		Map<String, Resource> awaited = new LinkedHashMap<>();
		for (Resource resource : this.progress.resources()) {
			// The starter's own have no bean, so a bean may happen to share their name
			if (!this.progress.settings().ignores(resource)) {
				String name = resource.beanName();
				awaited.put(awaited.containsKey(name) ? name + "#" : name, resource);
			}
		}
		return awaited;
	}

	void stopIntake() {
		for (Map.Entry<String, Resource> resource : awaited().entrySet()) {
			this.relay.once(resource.getKey(), "is stopping its intake", resource.getValue()::stopIntake);
		}
	}

	boolean waitsForHolders(Resource resource) {
		return resource.turn() == Resource.Turn.AFTER_HOLDERS || this.stalled.contains(resource);
	}

	List<String> holdersOfBusyExecutors() {
		List<String> holders = new ArrayList<>();
		for (Resource resource : awaited().values()) {
			if (resource.turn() == Resource.Turn.WITH_GROUP_UNLESS_HELD && resource.isBusy()) {
				holders.addAll(holdersOf(resource));
			}
		}
		return holders;
	}

	private List<String> holdersOf(Resource resource) {
		return Arrays.stream(this.dependencies.dependentsOf(resource.beanName())).filter(this.mayEndALoop).toList();
	}

	private CompletableFuture<?> drain(Resource resource, Instant limit) {
		if (resource.turn() != Resource.Turn.WITH_GROUP_UNLESS_HELD || this.stalled.contains(resource)) {
			return this.waits.drain(resource, resource, limit);
		}
		return this.waits.drain(resource, (timeLeft) -> drainUnlessStalled(resource, timeLeft), limit);
	}

	/**
	 * Its tasks may need a holder, or be a loop that only the holder's destroy callback
	 * ends. When none has finished in half the time, it is taken for the second.
	 */
	private void drainUnlessStalled(Resource resource, Duration timeLeft) throws Exception {
		if (holdersOf(resource).isEmpty()) {
			resource.drain(timeLeft);
			return;
		}
		Duration patience = timeLeft.dividedBy(2);
		while (resource.isBusy()) {
			Map<String, Long> before = resource.tally();
			Duration until = this.progress.elapsed().plus(patience);
			Poll.whileTrue(() -> resource.isBusy() && resource.tally().equals(before)
					&& this.progress.elapsed().compareTo(until) < 0);
			if (this.progress.elapsed().compareTo(until) >= 0) {
				this.stalled.add(resource);
				return;
			}
		}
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
		return turn.thenCompose((done) -> drain(resource, this.progress.limit(resource.group())));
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
				if (resource.group() == group && !this.stalled.contains(resource) && awaitIfBusy(resource, limit)) {
					quietRounds = -1;
				}
			}
		}
		this.finishedGroups.add(group);
	}

	/**
	 * Wait for the listener containers ahead of their group. Spring would have, before it
	 * stopped a bean in a phase below theirs.
	 */
	void awaitIntake() {
		for (Resource resource : awaited().values()) {
			if (resource.beanStop() == Resource.BeanStop.BY_RESOURCE) {
				this.relay.await(drain(resource, this.progress.limit(resource.group())));
			}
		}
	}

	/**
	 * Have a resource refuse work, and wait for the last that it accepted.
	 */
	void finish(Resource resource) {
		if (resource.group() == this.progress.group() && !waitsForHolders(resource)) {
			await(resource.group());
		}
		if (!this.waits.hasFailed(resource)) {
			// Its holders have had their chance to end a loop
			this.stalled.add(resource);
			this.relay.once(resource.name(), "is shutting down", resource::seal);
			awaitIfBusy(resource, this.progress.limit(resource.group()));
		}
	}

	private boolean awaitIfBusy(Resource resource, Instant limit) {
		boolean busy = !this.waits.hasFailed(resource) && resource.isBusy();
		if (busy) {
			this.relay.await(drain(resource, limit));
		}
		return busy;
	}

}
