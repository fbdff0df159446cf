package dev.drain.internal.observe;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

import org.jspecify.annotations.Nullable;

import org.springframework.boot.actuate.endpoint.OperationResponseBody;
import org.springframework.boot.actuate.endpoint.annotation.Endpoint;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;

import dev.drain.DrainGroup;
import dev.drain.internal.engine.Awaited;
import dev.drain.internal.engine.Progress;
import dev.drain.internal.engine.Settings;

/**
 * {@code /actuator/drain}: the plan before a drain, and the progress during one.
 */
@Endpoint(id = "drain")
public class DrainEndpoint {

	private final Progress progress;

	private final Supplier<Map<DrainGroup, List<String>>> plan;

	private final Supplier<List<Awaited>> awaited;

	public DrainEndpoint(Progress progress, Supplier<Map<DrainGroup, List<String>>> plan,
			Supplier<List<Awaited>> awaited) {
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
							names.stream().map((name) -> new ResourceDescriptor(name, remaining.get(name))).toList())));
		return new DrainDescriptor(Sentences.of(this.progress.stage()), this.progress.untilDeadline(), budget, groups,
				this.awaited.get().stream().map(Sentences::of).toList());
	}

	/**
	 * The whole answer.
	 *
	 * @param stage the current stage
	 * @param timeLeft the time until the deadline
	 * @param budget the times
	 * @param groups the groups, in order
	 * @param awaited what a drain is waiting for at this moment
	 */
	public record DrainDescriptor(String stage, Duration timeLeft, BudgetDescriptor budget,
			List<GroupDescriptor> groups, List<String> awaited) implements OperationResponseBody {
	}

	public record BudgetDescriptor(Figure gracePeriod, Figure timeout, Figure delay, Figure reserve) {
	}

	public record Figure(Duration value, String source) {
	}

	public record GroupDescriptor(String name, @Nullable Duration cap, List<ResourceDescriptor> resources) {
	}

	public record ResourceDescriptor(String name, @Nullable Integer remaining) {
	}

}
