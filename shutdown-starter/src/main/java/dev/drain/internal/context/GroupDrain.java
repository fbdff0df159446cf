package dev.drain.internal.context;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

import dev.drain.DrainGroup;
import dev.drain.internal.engine.Engine;
import dev.drain.internal.engine.Limit;
import dev.drain.internal.engine.Member;

/**
 * Waits for the members of the groups.
 */
final class GroupDrain {

	/**
	 * Work can move from a member that has not been asked yet to one that just has.
	 */
	private static final int QUIET_ROUNDS = 2;

	private final Engine engine;

	private final Dependencies dependencies;

	private final Map<DrainGroup, CompletableFuture<?>> started = new ConcurrentHashMap<>();

	GroupDrain(Engine engine, Dependencies dependencies) {
		this.engine = engine;
		this.dependencies = dependencies;
	}

	/**
	 * Set a group's members draining side by side, each once its dependents have.
	 */
	void start(DrainGroup group) {
		Map<String, Member> beans = new LinkedHashMap<>();
		List<CompletableFuture<?>> drains = new ArrayList<>();
		for (Member member : this.engine.progress().awaitedMembers()) {
			if (member.group() == group && member.isDue()) {
				if (member.beanName() != null) {
					beans.put(member.beanName(), member);
				}
				else {
					drains.add(drain(member));
				}
			}
		}
		Map<String, CompletableFuture<?>> done = new HashMap<>();
		for (String name : this.dependencies.dependentsFirst(beans.keySet(), new HashSet<>()::add)) {
			List<CompletableFuture<?>> dependents = new ArrayList<>();
			for (String dependent : this.dependencies.dependentsOf(name)) {
				if (done.containsKey(dependent)) {
					dependents.add(done.get(dependent));
				}
			}
			Member member = beans.get(name);
			done.put(name,
					(member != null) ? allOf(dependents).thenCompose((ready) -> drain(member)) : allOf(dependents));
		}
		drains.addAll(done.values());
		this.started.put(group, allOf(drains));
	}

	void await(DrainGroup group) {
		this.engine.relay().await(this.started.getOrDefault(group, allOf(List.of())));
	}

	/**
	 * Read the members of the groups that have started, and wait until none has work.
	 */
	void settle() {
		Map<Member, Limit> limits = new HashMap<>();
		int quietRounds = 0;
		while (quietRounds < QUIET_ROUNDS) {
			List<Member> busy = new ArrayList<>();
			for (Member member : this.engine.progress().awaitedMembers()) {
				if (this.started.containsKey(member.group()) && member.needsDraining()) {
					busy.add(member);
				}
			}
			List<CompletableFuture<?>> drains = new ArrayList<>();
			for (Member member : busy) {
				drains.add(this.engine.waits().drain(member, limits.computeIfAbsent(member, this::limit)));
			}
			this.engine.relay().await(allOf(drains));
			quietRounds = busy.isEmpty() ? quietRounds + 1 : 0;
		}
	}

	CompletableFuture<?> drain(Member member) {
		return this.engine.waits().drain(member, limit(member));
	}

	private Limit limit(Member member) {
		return this.engine.progress().limit(member, this.engine.progress().group());
	}

	private static CompletableFuture<?> allOf(List<CompletableFuture<?>> futures) {
		return CompletableFuture.allOf(futures.toArray(new CompletableFuture<?>[0]));
	}

}
