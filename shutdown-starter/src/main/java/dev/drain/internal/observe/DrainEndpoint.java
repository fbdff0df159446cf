package dev.drain.internal.observe;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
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
import dev.drain.internal.engine.Findings;
import dev.drain.internal.engine.Forecast;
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

	private final Progress progress;

	private final Supplier<Map<DrainGroup, List<String>>> plan;

	private final Supplier<List<Awaited>> awaited;

	private final Supplier<Forecast> forecast;

	public DrainEndpoint(Progress progress, Supplier<Map<DrainGroup, List<String>>> plan,
			Supplier<List<Awaited>> awaited, Supplier<Forecast> forecast) {
		this.forecast = forecast;
		this.progress = progress;
		this.plan = plan;
		this.awaited = awaited;
	}

	@ReadOperation
	public DrainDescriptor drain() {
		Settings settings = this.progress.settings();
		Settings.Sources sources = settings.sources();
		BudgetDescriptor budget = new BudgetDescriptor(new Figure(settings.gracePeriod(), sources.gracePeriod()),
				new Figure(settings.timeout(), sources.timeout()), new Figure(settings.delay(), sources.delay()),
				new Figure(settings.reserve(), "derived from the timeout"));
		Map<String, Integer> remaining = new HashMap<>();
		this.progress.members().forEach((member) -> remaining.put(member.name(), member.remaining()));
		List<GroupDescriptor> groups = new ArrayList<>();
		this.plan.get()
			.forEach((group,
					names) -> groups.add(new GroupDescriptor(Sentences.of(group),
							settings.caps().getOrDefault(group, settings.phaseTimeout()),
							names.stream()
								.limit(MOST_ITEMS)
								.map((name) -> new ResourceDescriptor(name, remaining.get(name)))
								.toList())));
		Forecast forecast = this.forecast.get();
		List<List<Step>> steps = runsOfOneAction(forecast.steps());
		List<String> notWatched = this.progress.findings()
			.remarks()
			.getOrDefault(Findings.Remark.NOT_WATCHED, List.of());
		return new DrainDescriptor(Sentences.of(this.progress.stage()), this.progress.deadlines().untilDeadline(),
				budget, groups, first(this.awaited.get(), Sentences::of), first(steps, StepDescriptor::of),
				first(forecast.threads(), ThreadDescriptor::of),
				first(forecast.pending(),
						(work) -> new Forecast.Pending(work.resource(), text(work.origin()), work.count())),
				first(notWatched, DrainEndpoint::text),
				first(forecast.warnings(),
						(warning) -> new WarningDescriptor(text(warning.problem()), warning.advice())),
				Math.max(steps.size() - MOST_ITEMS, 0), Math.max(forecast.threads().size() - MOST_ITEMS, 0));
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

	/**
	 * The whole answer.
	 *
	 * @param stage the current stage
	 * @param timeLeft the time until the deadline
	 * @param budget the times
	 * @param groups the groups, in order
	 * @param awaited what a drain is waiting for at this moment
	 * @param steps what a stop does, in order
	 * @param threads the application's running threads
	 * @param pending its work that holds no thread
	 * @param notWatched what the starter cannot see
	 * @param warnings what would spoil a stop
	 * @param moreSteps how many steps are left out
	 * @param moreThreads how many threads are left out
	 */
	public record DrainDescriptor(String stage, Duration timeLeft, BudgetDescriptor budget,
			List<GroupDescriptor> groups, List<String> awaited, List<StepDescriptor> steps,
			List<ThreadDescriptor> threads, List<Forecast.Pending> pending, List<String> notWatched,
			List<WarningDescriptor> warnings, int moreSteps, int moreThreads) implements OperationResponseBody {
	}

	public record BudgetDescriptor(Figure gracePeriod, Figure timeout, Figure delay, Figure reserve) {
	}

	public record StepDescriptor(String stage, String action, List<String> names, int moreNames) {

		static StepDescriptor of(List<Step> run) {
			List<String> names = run.stream().flatMap((step) -> step.names().stream()).toList();
			return new StepDescriptor(Sentences.of(run.get(0).stage()), run.get(0).action(),
					names.stream().limit(MOST_NAMES).map(DrainEndpoint::text).toList(),
					Math.max(names.size() - MOST_NAMES, 0));
		}

	}

	public record ThreadDescriptor(@Nullable String name, String kind, @Nullable String resource,
			@Nullable String frame) {

		static ThreadDescriptor of(Forecast.RunningThread thread) {
			return new ThreadDescriptor((thread.name() != null) ? text(thread.name()) : null, thread.kind(),
					thread.resource(), (thread.frame() != null) ? Stacks.describe(thread.frame()) : null);
		}

	}

	public record WarningDescriptor(String problem, String mend) {

	}

	public record Figure(Duration value, String source) {
	}

	public record GroupDescriptor(String name, @Nullable Duration cap, List<ResourceDescriptor> resources) {
	}

	public record ResourceDescriptor(String name, @Nullable Integer remaining) {
	}

}
