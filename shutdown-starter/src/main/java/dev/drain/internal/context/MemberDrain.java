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
import dev.drain.internal.engine.Deadlines;
import dev.drain.internal.engine.Limit;
import dev.drain.internal.engine.Member;
import dev.drain.internal.engine.Members;
import dev.drain.internal.engine.Progress;
import dev.drain.internal.engine.StepRunner;
import dev.drain.internal.engine.Waits;
import dev.drain.internal.waiting.CountedWork;

/**
 * Drains the members, which count their own work: requests, listeners, executors and
 * {@code Drainable} beans.
 */
public final class MemberDrain implements CountedWork {

	/**
	 * Work can move from a member that has not been asked yet to one that just has.
	 */
	private static final int QUIET_ROUNDS = 2;

	private final Deadlines deadlines;

	private final Progress progress;

	private final Members members;

	private final StepRunner runner;

	private final Waits waits;

	private final Dependencies dependencies;

	private final Map<DrainGroup, CompletableFuture<?>> started = new ConcurrentHashMap<>();

	private final Map<String, CompletableFuture<?>> startedBeans = new ConcurrentHashMap<>();

	public MemberDrain(ContextBeans beans, Deadlines deadlines, Progress progress, Members members, StepRunner runner,
			Waits waits) {
		this.dependencies = beans.dependencies();
		this.deadlines = deadlines;
		this.progress = progress;
		this.members = members;
		this.runner = runner;
		this.waits = waits;
	}

	/**
	 * Set a group's members draining side by side, each once its dependents have.
	 */
	void start(DrainGroup group) {
		Map<String, Member> beans = new LinkedHashMap<>();
		List<CompletableFuture<?>> drains = new ArrayList<>();
		for (Member member : this.members.awaited()) {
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
		beans.keySet().forEach((name) -> this.startedBeans.put(name, done.get(name)));
		drains.addAll(done.values());
		this.started.put(group, allOf(drains));
	}

	void await(DrainGroup group) {
		this.runner.await(this.started.getOrDefault(group, allOf(List.of())));
	}

	/**
	 * Wait for a bean, if it is a member that its group has set draining.
	 */
	void await(String beanName) {
		this.runner.await(this.startedBeans.getOrDefault(beanName, allOf(List.of())));
	}

	// Only the members of the groups that have started are asked
	@Override
	public boolean awaitIdle() {
		Map<Member, Limit> limits = new HashMap<>();
		int quietRounds = 0;
		while (quietRounds < QUIET_ROUNDS) {
			List<Member> busy = new ArrayList<>();
			for (Member member : this.members.awaited()) {
				if (this.started.containsKey(member.group()) && member.needsDraining()) {
					busy.add(member);
				}
			}
			if (!busy.isEmpty()) {
				this.runner.await(allOf(busy.stream()
					.<CompletableFuture<?>>map(
							(member) -> this.waits.drain(member, limits.computeIfAbsent(member, this::limit)))
					.toList()));
			}
			quietRounds = busy.isEmpty() ? quietRounds + 1 : 0;
		}
		return !limits.isEmpty();
	}

	void notifyOfTheSignal(Member member) {
		this.runner.call(member.name(), "is being notified of the signal", member.drainable()::onDrainStart);
	}

	void stopIntake(Member member) {
		this.runner.call(member.name(), "is stopping its intake", member.drainable()::stopIntake);
	}

	/**
	 * Call a member's {@code drain}, which is awaited later.
	 */
	void begin(Member member) {
		member.begin(this.deadlines.untilCutOff(member.group()));
	}

	void interruptAbandonedWork() {
		for (Member member : this.members.all()) {
			this.runner.call(member.name(), "is being interrupted", member::dropAbandonedWork);
		}
	}

	CompletableFuture<?> drain(Member member) {
		return this.waits.drain(member, limit(member));
	}

	private Limit limit(Member member) {
		return this.deadlines.limit(member, this.progress.group());
	}

	private static CompletableFuture<?> allOf(List<CompletableFuture<?>> futures) {
		return CompletableFuture.allOf(futures.toArray(new CompletableFuture<?>[0]));
	}

}
