package dev.drain.internal.context;

import java.util.ArrayList;
import java.util.List;

import org.jspecify.annotations.Nullable;

import org.springframework.util.CollectionUtils;

import dev.drain.DrainSnapshot.Stage;
import dev.drain.internal.engine.Forecast;
import dev.drain.internal.engine.Member;

/**
 * Tells a {@link Plan} in a user's words: without its bookkeeping, and with one step for
 * a run of the same action.
 */
final class Outline {

	private Outline() {
	}

	static List<Forecast.Step> of(List<Step> steps, Beans beans) {
		List<Forecast.Step> outline = new ArrayList<>();
		Stage stage = Stage.DELAY;
		for (Step step : steps) {
			stage = (step.action() == Step.Action.ENTER) ? Stage.valueOf(step.subject()) : stage;
			String action = wordsFor(step, beans);
			if (action == null) {
				continue;
			}
			Forecast.Step last = CollectionUtils.lastElement(outline);
			if (last == null || last.stage() != stage || !last.action().equals(action)) {
				last = new Forecast.Step(stage, action, new ArrayList<>());
				outline.add(last);
			}
			last.names().addAll(namesIn(step, beans));
		}
		return outline;
	}

	private static @Nullable String wordsFor(Step step, Beans beans) {
		return switch (step.action()) {
			case REFUSE_TRAFFIC -> "take readiness down";
			case DELAY -> beans.settings().delay().isZero() ? null : "go on serving";
			case BEGIN, DRAIN, STOP -> "stop";
			case AWAIT_GROUP -> namesIn(step, beans).isEmpty() ? null : "await";
			case END_PERIODIC_TASKS -> "end periodic tasks";
			case LOOK, LAST_LOOK -> "await threads";
			case DESTROY -> "destroy";
			case START_HOOKS -> "start shutdown hooks";
			default -> null;
		};
	}

	private static List<String> namesIn(Step step, Beans beans) {
		if (step.action() != Step.Action.AWAIT_GROUP) {
			return step.subject().isEmpty() ? List.of() : List.of(step.subject());
		}
		return beans.members()
			.stream()
			.filter((member) -> member.beanName() != null && member.group().name().equals(step.subject()))
			.map(Member::name)
			.toList();
	}

}
