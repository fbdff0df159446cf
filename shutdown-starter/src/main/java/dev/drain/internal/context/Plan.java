package dev.drain.internal.context;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

import org.springframework.util.function.SingletonSupplier;

import dev.drain.DrainGroup;
import dev.drain.DrainTurn;
import dev.drain.internal.context.Step.Action;
import dev.drain.internal.engine.Member;

/**
 * The order of a drain, as steps. Computing them changes nothing. Each part is computed
 * when it is first needed, since the part before it may create lazy beans.
 */
final class Plan {

	private final Beans beans;

	private final Supplier<StopOrder> stops;

	private final List<Step> steps = new ArrayList<>();

	private final Map<Part, Integer> ends = new EnumMap<>(Part.class);

	Plan(Beans beans) {
		this.beans = beans;
		this.stops = SingletonSupplier.of(() -> new StopOrder(beans));
	}

	/**
	 * Return the steps from the beginning to the end of a part.
	 */
	synchronized List<Step> through(Part last) {
		for (Part part : Part.values()) {
			if (part.compareTo(last) <= 0 && !this.ends.containsKey(part)) {
				this.steps.addAll(compute(part));
				this.ends.put(part, this.steps.size());
			}
		}
		return List.copyOf(this.steps.subList(0, this.ends.getOrDefault(last, 0)));
	}

	synchronized List<Step> soFar() {
		return List.copyOf(this.steps);
	}

	private List<Step> compute(Part part) {
		Steps steps = new Steps();
		switch (part) {
			case OPENING -> opening(steps);
			case WEB -> web(steps);
			case WORKERS -> workers(steps);
			case LOWER_PHASES -> lowerPhases(steps);
			case DESTRUCTION -> destruction(steps);
		}
		return steps.list();
	}

	private void opening(Steps steps) {
		steps.add(Action.REFUSE_TRAFFIC);
		for (Member member : this.beans.members()) {
			steps.add(Action.NOTIFY, member);
		}
		steps.add(Action.DELAY);
		steps.add(Action.ENTER, DrainGroup.WEB);
		steps.add(Action.KEEP_EXECUTORS_OPEN);
		for (Member member : this.beans.members()) {
			if (member.turn() != DrainTurn.AT_STOP) {
				steps.add(Action.STOP_INTAKE, member);
			}
		}
		if (this.beans.haveOwnProcessor()) {
			// It would stop them under their default limits
			this.stops.get().beginIntake(steps);
		}
	}

	private void web(Steps steps) {
		this.stops.get().downTo(Phases.WEB, steps);
		this.stops.get().beginIntake(steps);
		group(DrainGroup.WEB, steps);
		steps.add(Action.SETTLE);
		steps.add(Action.END_PERIODIC_TASKS);
	}

	private void workers(Steps steps) {
		this.stops.get().downTo(Phases.WEB_SERVER_STOP, steps);
		steps.add(Action.ENTER, DrainGroup.WORKERS);
		this.stops.get().downTo(Phases.WORKERS, steps);
		group(DrainGroup.WORKERS, steps);
		steps.add(Action.END_KEPT_PERIODIC_TASKS);
		steps.add(Action.LOOK);
		// Nacos's own hook would make its registry's close() throw
		for (String name : this.beans.dependencies().dependentsFirst(this.beans.registries(), new HashSet<>()::add)) {
			this.stops.get().stopNow(name, steps);
			steps.add(Action.DESTROY, name);
		}
		steps.add(Action.START_HOOKS);
		steps.add(Action.LOOK);
	}

	private void group(DrainGroup group, Steps steps) {
		steps.add(Action.START_GROUP, group);
		for (String name : this.beans.settings().beans(group)) {
			if (this.beans.lifecycles().containsKey(name)) {
				this.stops.get().stopNow(name, steps);
			}
			else {
				steps.add(Action.DESTROY, name);
			}
		}
		steps.add(Action.AWAIT_GROUP, group);
	}

	private void lowerPhases(Steps steps) {
		this.stops.get().downTo(1, steps);
		steps.add(Action.LOOK_AGAIN);
		steps.add(Action.VOUCH);
		steps.add(Action.ENTER, DrainGroup.STORES);
		this.stops.get().downTo(Integer.MIN_VALUE, steps);
	}

	private void destruction(Steps steps) {
		DestroyOrder order = DestroyOrder.of(this.beans);
		Set<String> destroyed = new HashSet<>(this.beans.disposables());
		for (DrainGroup group : DrainGroup.values()) {
			for (String name : this.beans.settings().beans(group)) {
				if (group == DrainGroup.STORES || this.beans.lifecycles().containsKey(name)) {
					destroyed.add(name);
				}
			}
		}
		steps.add(Action.LOOK);
		steps.add(Action.VOUCH);
		steps.add(Action.COUNT_IGNORED);
		destroy(order.ordinary(), destroyed, true, steps);
		steps.add(Action.START_GROUP, DrainGroup.STORES);
		steps.add(Action.AWAIT_GROUP, DrainGroup.STORES);
		steps.add(Action.SETTLE);
		destroy(order.buffers(), destroyed, true, steps);
		steps.add(Action.LAST_LOOK);
		steps.add(Action.INTERRUPT);
		steps.add(Action.REFUSE_HOLDS);
		steps.add(Action.SETTLE);
		destroy(order.stores(), destroyed, false, steps);
		steps.add(Action.END_GROUP);
		destroy(order.telemetry(), destroyed, false, steps);
	}

	/**
	 * Add the last steps of some beans.
	 * @param mayHandOn whether their callbacks may hand work to what is still open
	 */
	private void destroy(List<String> names, Set<String> destroyed, boolean mayHandOn, Steps steps) {
		Set<String> executors = this.beans.executors();
		for (String name : names) {
			this.stops.get().stopNow(name, steps);
			if (executors.contains(name)) {
				steps.add(Action.RECONSIDER, name);
				steps.add(Action.SETTLE);
				steps.add(Action.RELEASE, name);
			}
			if (destroyed.contains(name)) {
				steps.add(Action.DESTROY, name);
				if (mayHandOn) {
					this.stops.get().afterCallbacksOf(List.of(name), steps);
				}
			}
		}
	}

	/**
	 * The parts. Spring calls in for the first with the closed event, for the next three
	 * as it stops lifecycle beans, and for the last as it destroys.
	 */
	enum Part {

		OPENING, WEB, WORKERS, LOWER_PHASES, DESTRUCTION

	}

}
