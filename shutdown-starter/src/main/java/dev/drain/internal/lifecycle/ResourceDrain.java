package dev.drain.internal.lifecycle;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Predicate;

import dev.drain.DrainGroup;
import dev.drain.internal.policy.Limit;
import dev.drain.internal.policy.Periodic;
import dev.drain.internal.policy.Progress;
import dev.drain.internal.policy.Relay;
import dev.drain.internal.policy.Resource;
import dev.drain.internal.policy.ShutdownPolicy;
import dev.drain.internal.policy.TaskRunner;
import dev.drain.internal.policy.Waits;

/**
 * Waits for resources, each at its turn.
 */
final class ResourceDrain {

	private final Progress progress;

	private final Relay relay;

	private final Waits waits;

	private final Dependencies dependencies;

	private final Holders holders;

	private final EndlessWork endless;

	private final Map<DrainGroup, Map<Resource, CompletableFuture<?>>> started = new ConcurrentHashMap<>();

	private final Set<DrainGroup> finished = ConcurrentHashMap.newKeySet();

	ResourceDrain(ShutdownPolicy policy, Progress progress, Dependencies dependencies, Holders holders) {
		this.progress = progress;
		this.relay = policy.relay();
		this.waits = policy.waits();
		this.dependencies = dependencies;
		this.holders = holders;
		this.endless = new EndlessWork(policy.process(), holders);
	}

	/**
	 * Return the resources whose work is awaited, by bean name. A lazy bean can add one
	 * at any time.
	 */
	Map<String, Resource> awaited() {
		Map<String, Resource> awaited = new LinkedHashMap<>();
		for (Resource resource : this.progress.resources()) {
			if (!this.progress.settings().ignores(resource)) {
				// The starter's own have no bean, so a bean may share their name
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

	/**
	 * Tell the listener containers to stop, where their phases will not.
	 */
	void stopListeners() {
		for (Resource resource : awaited().values()) {
			if (resource.beanStop() == Resource.BeanStop.BY_RESOURCE) {
				resource.stopBean();
			}
		}
	}

	void endPeriodicTasks(Predicate<Periodic> due) {
		for (Map.Entry<String, Resource> resource : awaited().entrySet()) {
			if (resource.getValue() instanceof Periodic periodic && due.test(periodic)) {
				this.relay.once(resource.getKey(), "is ending its periodic tasks", periodic::endPeriodicTasks);
			}
		}
	}

	private static boolean keepsFiring(Resource resource) {
		return resource instanceof Periodic periodic && periodic.keepsFiring();
	}

	List<String> holdersOfBusyExecutors() {
		List<String> holders = new ArrayList<>();
		for (Resource resource : awaited().values()) {
			if (resource instanceof TaskRunner runner && runner.turn() == TaskRunner.Turn.WITH_GROUP_UNLESS_HELD
					&& runner.isBusy()) {
				holders.addAll(this.holders.injectedWith(runner));
			}
		}
		return holders;
	}

	/**
	 * Return the executors whose work goes on once their group is over. The plain ones
	 * come first, since they may be feeding the others, and otherwise the newest does.
	 */
	List<String> executorsLeft() {
		Deque<String> plain = new ArrayDeque<>();
		Deque<String> others = new ArrayDeque<>();
		for (Resource resource : awaited().values()) {
			if (comesAfterHolders(resource)) {
				plain.addFirst(resource.beanName());
			}
			else if (isSetAside(resource) || (resource instanceof TaskRunner runner && runner.isFed())) {
				others.addFirst(resource.beanName());
			}
		}
		plain.addAll(others);
		return List.copyOf(plain);
	}

	private static boolean comesAfterHolders(Resource resource) {
		return resource instanceof TaskRunner runner && runner.turn() == TaskRunner.Turn.AFTER_HOLDERS;
	}

	private boolean isSetAside(Resource resource) {
		return this.endless.isSetAside(resource);
	}

	/**
	 * Set a group's resources draining side by side, each once its dependents have.
	 */
	void start(DrainGroup group) {
		if (this.started.containsKey(group)) {
			return;
		}
		Map<String, Resource> members = new LinkedHashMap<>();
		for (Map.Entry<String, Resource> resource : awaited().entrySet()) {
			if (resource.getValue().group() == group && !comesAfterHolders(resource.getValue())) {
				members.put(resource.getKey(), resource.getValue());
			}
		}
		Map<String, CompletableFuture<?>> done = new HashMap<>();
		Map<Resource, CompletableFuture<?>> drains = new LinkedHashMap<>();
		for (String name : this.dependencies.dependentsFirst(members.keySet(), new HashSet<>()::add)) {
			CompletableFuture<?> turn = allOf(done, this.dependencies.dependentsOf(name));
			Resource member = members.get(name);
			if (member != null) {
				turn = turn.thenCompose((ready) -> drainWithGroup(member));
				drains.put(member, turn);
			}
			done.put(name, turn);
		}
		this.started.put(group, drains);
	}

	/**
	 * Executors are asked again at the end. So an idle one needs no thread, and a wait
	 * that the user has set begins only then, as it follows the listeners' in stock.
	 */
	private CompletableFuture<?> drainWithGroup(Resource member) {
		Limit limit = limit(member);
		boolean later = keepsFiring(member)
				|| (member instanceof TaskRunner && (!member.isBusy() || limit.cause() != Limit.Cause.DEADLINE));
		return later ? CompletableFuture.completedFuture(true) : drain(member, limit);
	}

	private static CompletableFuture<?> allOf(Map<String, CompletableFuture<?>> futures, String[] names) {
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
		if (this.finished.contains(group)) {
			return;
		}
		start(group);
		Map<Resource, CompletableFuture<?>> drains = Objects.requireNonNull(this.started.get(group));
		for (Map.Entry<Resource, CompletableFuture<?>> drain : drains.entrySet()) {
			if (!(drain.getKey() instanceof TaskRunner)) {
				this.relay.await(drain.getValue());
			}
		}
		fence(drains.keySet());
		for (CompletableFuture<?> drained : drains.values()) {
			this.relay.await(drained);
		}
		List<Resource> others = new ArrayList<>(drains.keySet());
		if (others.removeIf(ResourceDrain::keepsFiring)) {
			awaitTogether(others);
			endPeriodicTasks(Periodic::keepsFiring);
			// Again, so that what they have handed to executors is awaited
			fence(drains.keySet());
		}
		awaitTogether(drains.keySet());
		this.finished.add(group);
	}

	private static void fence(Collection<? extends Resource> resources) {
		for (Resource resource : resources) {
			if (resource instanceof TaskRunner runner) {
				runner.fence();
			}
		}
	}

	private void awaitTogether(Collection<? extends Resource> resources) {
		Map<Resource, Limit> limits = new HashMap<>();
		// Twice, since work can move from one not yet asked to one just asked
		for (int quietRounds = 0; quietRounds < 2; quietRounds++) {
			for (Resource resource : resources) {
				if (!isSetAside(resource) && isBusy(resource)) {
					this.relay.await(drain(resource, limits.computeIfAbsent(resource, this::limit)));
					quietRounds = -1;
				}
			}
		}
	}

	/**
	 * Wait for the listener containers ahead of their group. Spring would have, before it
	 * stopped a bean in a phase below theirs.
	 */
	void awaitIntake() {
		for (Resource resource : awaited().values()) {
			if (resource.beanStop() == Resource.BeanStop.BY_RESOURCE) {
				this.relay.await(drain(resource, limit(resource)));
			}
		}
	}

	/**
	 * Have a resource refuse work, and wait for the last that it accepted.
	 * @param destroy destroys beans ahead of their turn, so that they can end that work
	 */
	void finish(Resource resource, Consumer<List<String>> destroy) {
		if (resource.group() == this.progress.group() && !comesAfterHolders(resource)) {
			await(resource.group());
		}
		if (!this.waits.hasFailed(resource)) {
			this.relay.once(resource.name(), "is shutting down", resource::seal);
			awaitWithHolders(resource, destroy);
		}
	}

	/**
	 * Wait for an executor whose holders are gone, and leave it open.
	 */
	void windDown(TaskRunner runner, Consumer<List<String>> destroy) {
		if (!this.waits.hasFailed(runner)) {
			this.relay.once(runner.name(), "is winding down", runner::windDown);
			awaitWithHolders(runner, destroy);
		}
	}

	/**
	 * Wait for whatever the executors that have wound down have handed to each other, or
	 * to Spring's.
	 */
	void awaitExecutors(Collection<String> woundDown) {
		List<TaskRunner> runners = new ArrayList<>();
		for (Resource resource : awaited().values()) {
			if (resource instanceof TaskRunner runner
					&& (!comesAfterHolders(runner) || woundDown.contains(runner.beanName()))) {
				runners.add(runner);
			}
		}
		fence(runners);
		awaitTogether(runners);
	}

	private void awaitWithHolders(Resource resource, Consumer<List<String>> destroy) {
		if (!isSetAside(resource) && isBusy(resource)) {
			this.relay.await(drain(resource, limit(resource)));
		}
		CompletableFuture<?> setAside = this.endless.takeUp(resource);
		if (setAside != null && resource instanceof TaskRunner runner) {
			destroy.accept(this.holders.of(runner));
			this.relay.await(setAside);
			if (isBusy(runner)) {
				this.relay.await(this.waits.drain(runner, limit(runner)));
			}
		}
	}

	private Limit limit(Resource resource) {
		return this.progress.limit(resource, resource.group());
	}

	private boolean isBusy(Resource resource) {
		return !this.waits.hasFailed(resource) && resource.isBusy();
	}

	private CompletableFuture<?> drain(Resource resource, Limit limit) {
		CompletableFuture<?> drained = this.waits.drain(resource, limit);
		return (resource instanceof TaskRunner runner) ? this.endless.watch(runner, drained, limit.time()) : drained;
	}

}
