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
import dev.drain.internal.engine.Member;

/**
 * Plans the stops of {@link Lifecycle} beans in Spring's order: by phase, dependents
 * first, and with one wait for the callbacks of a phase. Each is planned once.
 */
final class StopOrder {

	private final ContextBeans beans;

	private final Listener listener;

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

	StopOrder(ContextBeans beans, Listener listener) {
		this.listener = listener;
		this.beans = beans;
		this.executors = beans.executors();
		// What has had to wait for the workers goes right after them
		this.phases.put(Phases.WORKERS - 1, new ArrayList<>());
		for (Map.Entry<String, Lifecycle> bean : beans.lifecycles().entrySet()) {
			int phase = (bean.getValue() instanceof Phased phased) ? phased.getPhase() : 0;
			if (!(bean.getValue() instanceof DrainCoordinator || bean.getValue() instanceof PhaseCallback)) {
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
	void downTo(int lowest) {
		while (!this.phases.isEmpty() && this.phases.firstKey() >= lowest) {
			Map.Entry<Integer, List<String>> phase = Objects.requireNonNull(this.phases.pollFirstEntry());
			if (phase.getKey() < Phases.WEB_SERVER_STOP && phase.getKey() >= Phases.WORKERS) {
				awaitIntake();
			}
			Set<String> stillNeeded = stillNeeded(phase.getKey());
			this.due.addAll(phase.getValue());
			List<String> now = new ArrayList<>(this.due);
			now.removeAll(stillNeeded);
			this.due.retainAll(stillNeeded);
			List<String> stopped = stop(now, stillNeeded);
			for (String name : phase.getValue()) {
				begin(this.intake.get(name));
			}
			if (phase.getKey() < Phases.WORKERS && !stopped.isEmpty()) {
				this.listener.awaitWorkOf(stopped);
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

	// Await listener containers before stopping lower phases, as Spring does
	private void awaitIntake() {
		for (Member member : this.intake.values()) {
			this.listener.await(member);
		}
		if (!this.intake.isEmpty()) {
			this.listener.awaitStops();
			this.intake.clear();
		}
	}

	void beginIntake() {
		for (Member member : this.intake.values()) {
			begin(member);
		}
	}

	private void begin(@Nullable Member member) {
		if (member != null && this.begun.add(member)) {
			this.listener.begin(member);
		}
	}

	/**
	 * Plan a bean's stop here, whatever its phase.
	 */
	void stopNow(String name) {
		if (this.atStop.containsKey(name)) {
			this.running.add(name);
		}
		if (this.running.contains(name)) {
			stop(List.of(name), Set.of());
		}
	}

	private List<String> stop(List<String> names, Set<String> except) {
		List<String> order = this.beans.dependencies()
			.dependentsFirst(names, (name) -> !except.contains(name) && this.running.remove(name));
		for (String name : order) {
			Member member = this.atStop.remove(name);
			if (member != null) {
				this.listener.stop(member);
			}
			else {
				this.listener.stop(name);
			}
		}
		if (!order.isEmpty()) {
			this.listener.awaitStops();
		}
		return order;
	}

	/**
	 * Is told the stops, in order.
	 */
	interface Listener {

		void stop(String beanName);

		/**
		 * Drain a member in place of its bean's stop.
		 */
		void stop(Member member);

		/**
		 * Begin to drain a member that brings work in.
		 */
		void begin(Member member);

		/**
		 * Include a member that has begun in the next {@link #awaitStops()}.
		 */
		void await(Member member);

		void awaitStops();

		void awaitWorkOf(List<String> beanNames);

	}

}
