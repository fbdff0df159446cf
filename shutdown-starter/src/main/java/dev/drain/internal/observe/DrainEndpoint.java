package dev.drain.internal.observe;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;

import org.jspecify.annotations.Nullable;

import org.springframework.boot.actuate.endpoint.OperationResponseBody;
import org.springframework.boot.actuate.endpoint.annotation.Endpoint;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;
import org.springframework.util.StringUtils;

import dev.drain.DrainGroup;
import dev.drain.internal.engine.Awaited;
import dev.drain.internal.engine.Deadlines;
import dev.drain.internal.engine.Findings;
import dev.drain.internal.engine.Forecast;
import dev.drain.internal.engine.Members;
import dev.drain.internal.engine.Progress;
import dev.drain.internal.engine.Settings;
import dev.drain.internal.engine.Step;
import dev.drain.internal.support.Stacks;

/**
 * {@code /actuator/drain}: what a stop would do now, and its progress during one. Each
 * read scans the threads, so it is not for scraping.
 */
@Endpoint(id = "drain")
public class DrainEndpoint {

	private static final int MOST_ITEMS = 100;

	private static final int MOST_NAMES = 20;

	private static final int LONGEST_TEXT = 500;

	private final Supplier<Settings> settings;

	private final Deadlines deadlines;

	private final Progress progress;

	private final Members members;

	private final Findings findings;

	private final Supplier<Map<DrainGroup, List<String>>> plan;

	private final Supplier<List<Awaited>> awaited;

	private final Supplier<Forecast> forecast;

	public DrainEndpoint(Supplier<Settings> settings, Deadlines deadlines, Progress progress, Members members,
			Findings findings, Supplier<Map<DrainGroup, List<String>>> plan, Supplier<List<Awaited>> awaited,
			Supplier<Forecast> forecast) {
		this.forecast = forecast;
		this.settings = settings;
		this.deadlines = deadlines;
		this.progress = progress;
		this.members = members;
		this.findings = findings;
		this.plan = plan;
		this.awaited = awaited;
	}

	/**
	 * Describe a stop. The answer has only maps, lists, text and numbers, since JSON
	 * mappers differ in how they write records, durations and nulls.
	 * @return the fields that the manual lists
	 */
	@ReadOperation
	public Map<String, Object> drain() {
		Forecast forecast = this.forecast.get();
		List<List<Step>> steps = runsOfOneAction(forecast.steps());
		List<String> notWatched = this.findings.remarks().getOrDefault(Findings.Remark.NOT_WATCHED, List.of());
		Map<String, Object> answer = new LinkedHashMap<>();
		answer.put("stage", Sentences.of(this.progress.stage()));
		answer.put("timeLeft", this.deadlines.untilDeadline().toString());
		answer.put("budget", budget(this.settings.get()));
		answer.put("groups", groups(this.settings.get()));
		answer.put("awaited", first(this.awaited.get(), Sentences::of));
		answer.put("steps", first(steps, DrainEndpoint::step));
		answer.put("threads", first(forecast.threads(), DrainEndpoint::thread));
		answer.put("pending", first(forecast.pending(),
				(work) -> object("resource", work.resource(), "origin", text(work.origin()), "count", work.count())));
		answer.put("notWatched", first(notWatched, DrainEndpoint::text));
		answer.put("warnings", first(forecast.warnings(),
				(warning) -> object("problem", text(warning.problem()), "mend", Sentences.escape(warning.advice()))));
		answer.put("moreSteps", Math.max(steps.size() - MOST_ITEMS, 0));
		answer.put("moreThreads", Math.max(forecast.threads().size() - MOST_ITEMS, 0));
		return OperationResponseBody.of(answer);
	}

	private static Map<String, Object> budget(Settings settings) {
		Settings.Sources sources = settings.sources();
		return object("gracePeriod", figure(settings.gracePeriod(), sources.gracePeriod()), "timeout",
				figure(settings.timeout(), sources.timeout()), "delay", figure(settings.delay(), sources.delay()),
				"reserve", figure(settings.reserve(), "derived from the timeout"));
	}

	private static Map<String, Object> figure(Duration value, String source) {
		return object("value", value.toString(), "source", source);
	}

	private List<Map<String, Object>> groups(Settings settings) {
		Map<String, Integer> remaining = new HashMap<>();
		this.members.all().forEach((member) -> remaining.put(member.name(), member.remaining()));
		List<Map<String, Object>> groups = new ArrayList<>();
		this.plan.get().forEach((group, names) -> {
			Duration cap = settings.caps().getOrDefault(group, settings.phaseTimeout());
			groups.add(object("name", Sentences.of(group), "cap", (cap != null) ? cap.toString() : null, "resources",
					first(names, (name) -> object("name", name, "remaining", remaining.get(name)))));
		});
		return groups;
	}

	private static Map<String, Object> step(List<Step> run) {
		List<String> names = run.stream().flatMap((step) -> step.names().stream()).toList();
		return object("stage", Sentences.of(run.get(0).stage()), "action", run.get(0).action(), "names",
				names.stream().limit(MOST_NAMES).map(DrainEndpoint::text).toList(), "moreNames",
				Math.max(names.size() - MOST_NAMES, 0));
	}

	private static Map<String, Object> thread(Forecast.RunningThread thread) {
		return object("name", (thread.name() != null) ? text(thread.name()) : null, "kind", thread.kind(), "resource",
				thread.resource(), "frame", (thread.frame() != null) ? Stacks.describe(thread.frame()) : null);
	}

	/**
	 * Return a JSON object with its fields in order, and without those that are null.
	 */
	private static Map<String, Object> object(@Nullable Object... namesAndValues) {
		Map<String, Object> object = new LinkedHashMap<>();
		for (int i = 0; i < namesAndValues.length; i += 2) {
			Object value = namesAndValues[i + 1];
			if (value != null) {
				object.put(String.valueOf(namesAndValues[i]), value);
			}
		}
		return object;
	}

	private static List<List<Step>> runsOfOneAction(List<Step> steps) {
		List<List<Step>> runs = new ArrayList<>();
		Step last = null;
		for (Step step : steps) {
			if (last == null || last.stage() != step.stage() || !last.action().equals(step.action())) {
				runs.add(new ArrayList<>());
			}
			runs.get(runs.size() - 1).add(step);
			last = step;
		}
		return runs;
	}

	private static <T, D> List<D> first(List<T> items, Function<T, D> descriptor) {
		return items.stream().limit(MOST_ITEMS).map(descriptor).toList();
	}

	private static String text(String text) {
		return Sentences.escape(StringUtils.truncate(text, LONGEST_TEXT));
	}

}
