package dev.drain.internal.context;

import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;

import dev.drain.internal.engine.Step;

/**
 * The steps of one drain. Each section is computed when it is first needed, since the
 * section before it may create lazy beans.
 */
final class Plan {

	private final Steps steps;

	private final BiConsumer<Section, Steps> order;

	private final Map<Section, List<Step>> computed = new EnumMap<>(Section.class);

	Plan(Steps steps, BiConsumer<Section, Steps> order) {
		this.steps = steps;
		this.order = order;
	}

	/**
	 * Return the steps from the beginning to the end of a section.
	 */
	synchronized List<Step> through(Section last) {
		for (Section section : EnumSet.range(Section.SIGNAL, last)) {
			if (!this.computed.containsKey(section)) {
				this.order.accept(section, this.steps);
				this.computed.put(section, this.steps.list());
			}
		}
		return Objects.requireNonNull(this.computed.get(last));
	}

	synchronized List<Step> soFar() {
		return this.steps.list();
	}

	/**
	 * Spring calls in for the first section with the closed event, for the next three as
	 * it stops lifecycle beans, and for the last as it destroys beans.
	 */
	enum Section {

		SIGNAL, WEB, WORKERS, LAST_PHASES, STORES

	}

}
