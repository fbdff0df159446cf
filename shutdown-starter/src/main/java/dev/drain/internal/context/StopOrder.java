package dev.drain.internal.context;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;

import org.jspecify.annotations.Nullable;

import org.springframework.context.Lifecycle;
import org.springframework.context.Phased;

import dev.drain.DrainGroup;
import dev.drain.DrainTurn;
import dev.drain.internal.context.Step.Action;
import dev.drain.internal.engine.Member;

/**
 * Plans the stops of {@link Lifecycle} beans in Spring's order: by phase, dependents
 * first, and with one wait for the callbacks of a phase. Each is planned once.
 */
final class StopOrder {

	private final Beans beans;

	private final Set<String> executors;

	private final NavigableMap<Integer, List<String>> phases = new TreeMap<>(Comparator.reverseOrder());

	private final Set<String> running = new HashSet<>();

	/**
	 * The members that stop their beans, by bean name, until that is planned.
	 */
	private final Map<String, Member> atStop = new HashMap<>();

	private final Map<String, Member> intake = new LinkedHashMap<>();

	private final Set<String> keptRunning = new HashSet<>();

	private final Set<Member> begun = new HashSet<>();

	/**
	 * Beans whose phase has come, but that a bean which stops later depends on.
	 */
	private final List<String> due = new ArrayList<>();

	StopOrder(Beans beans) {
		this.beans = beans;
		this.executors = beans.executors();
		// What has had to wait for the workers goes right after them
		this.phases.put(Phases.WORKERS - 1, new ArrayList<>());
		for (Map.Entry<String, Lifecycle> bean : beans.lifecycles().entrySet()) {
			int phase = (bean.getValue() instanceof Phased phased) ? phased.getPhase() : 0;
			if (!(bean.getValue() instanceof DrainCoordinator)) {
				this.phases.computeIfAbsent(phase, (key) -> new ArrayList<>()).add(bean.getKey());
				this.running.add(bean.getKey());
			}
		}
		for (Member member : beans.members()) {
			String name = member.beanName();
			if (name != null && member.turn() == DrainTurn.WITH_INTAKE) {
				this.intake.put(name, member);
				this.running.remove(name);
			}
			else if (name != null && member.turn() == DrainTurn.AT_STOP) {
				this.atStop.put(name, member);
			}
			else if (name != null && member.turn() == DrainTurn.KEPT_RUNNING) {
				this.keptRunning.add(name);
			}
		}
	}

	/**
	 * Plan the phases that are left, down to and including one.
	 */
	void downTo(int lowest, Steps steps) {
		while (!this.phases.isEmpty() && this.phases.firstKey() >= lowest) {
			Map.Entry<Integer, List<String>> phase = Objects.requireNonNull(this.phases.pollFirstEntry());
			if (phase.getKey() < Phases.WEB_SERVER_STOP && phase.getKey() >= Phases.WORKERS) {
				awaitIntake(steps);
			}
			Set<String> stillNeeded = stillNeeded(phase.getKey());
			this.due.addAll(phase.getValue());
			List<String> now = new ArrayList<>(this.due);
			now.removeAll(stillNeeded);
			this.due.retainAll(stillNeeded);
			List<String> stopped = stop(now, stillNeeded, steps);
			for (String name : phase.getValue()) {
				begin(this.intake.get(name), steps);
			}
			if (phase.getKey() < Phases.WORKERS && !stopped.isEmpty()) {
				afterCallbacksOf(stopped, steps);
			}
		}
	}

	/**
	 * Return the beans that stop at a later point of the drain, and what they depend on.
	 */
	private Set<String> stillNeeded(int phase) {
		List<String> later = this.beans.late().all();
		later.addAll(this.beans.settings().beans(DrainGroup.WEB));
		later.addAll(this.beans.settings().beans(DrainGroup.WORKERS));
		later.retainAll(this.running);
		if (phase >= Phases.WORKERS) {
			later.addAll(this.intake.keySet());
			later.addAll(this.keptRunning);
		}
		Set<String> needed = this.beans.dependencies().withDependencies(later);
		// An executor's stop only waits, and leaves it open
		needed.removeIf(
				(name) -> this.executors.contains(name) && this.atStop.containsKey(name) && !later.contains(name));
		return needed;
	}

	// Spring would have, before it stopped a bean in a phase below theirs
	private void awaitIntake(Steps steps) {
		for (Member member : this.intake.values()) {
			steps.add(Action.DRAIN, member);
		}
		if (!this.intake.isEmpty()) {
			steps.add(Action.AWAIT_STOPS);
			this.intake.clear();
		}
	}

	void beginIntake(Steps steps) {
		for (Member member : this.intake.values()) {
			begin(member, steps);
		}
	}

	private void begin(@Nullable Member member, Steps steps) {
		if (member != null && this.begun.add(member)) {
			steps.add(Action.BEGIN, member);
		}
	}

	/**
	 * Plan a bean's stop here, whatever its phase.
	 */
	void stopNow(String name, Steps steps) {
		if (this.atStop.containsKey(name)) {
			this.running.add(name);
		}
		if (this.running.contains(name)) {
			stop(List.of(name), Set.of(), steps);
		}
	}

	private List<String> stop(List<String> names, Set<String> except, Steps steps) {
		List<String> order = this.beans.dependencies()
			.dependentsFirst(names, (name) -> !except.contains(name) && this.running.remove(name));
		for (String name : order) {
			Member member = this.atStop.remove(name);
			if (member != null) {
				steps.add(Action.STOP_INTAKE, member);
				steps.add(Action.DRAIN, member);
			}
			else {
				steps.add(Action.STOP, name);
			}
		}
		if (!order.isEmpty()) {
			steps.add(Action.AWAIT_STOPS);
		}
		return order;
	}

	/**
	 * Plan the wait for the work that callbacks have handed on, or have stopped feeding.
	 */
	void afterCallbacksOf(List<String> names, Steps steps) {
		for (String name : names) {
			for (String dependency : this.beans.dependencies().dependenciesOf(name)) {
				if (this.executors.contains(dependency)) {
					steps.add(Action.RECONSIDER, dependency);
				}
			}
		}
		steps.add(Action.SETTLE);
	}

}
