package dev.drain.internal.observe;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.TimeGauge;
import io.micrometer.core.instrument.Timer;

import dev.drain.DrainGroup;
import dev.drain.DrainSnapshot;
import dev.drain.internal.engine.Deadlines;
import dev.drain.internal.engine.Failure;
import dev.drain.internal.engine.Findings;
import dev.drain.internal.engine.Member;
import dev.drain.internal.engine.Members;
import dev.drain.internal.engine.Observer;
import dev.drain.internal.engine.Observers;
import dev.drain.internal.engine.Outcome;
import dev.drain.internal.engine.Progress;

/**
 * The {@code drain.*} meters. They exist from start-up, so that dashboards know them
 * before the first drain.
 */
public final class DrainMeters implements Observer {

	private final MeterRegistry registry;

	private DrainMeters(MeterRegistry registry) {
		this.registry = registry;
	}

	public static void bind(Progress progress, Deadlines deadlines, Members members, Findings findings,
			Observers observers, MeterRegistry registry) {
		for (DrainSnapshot.Stage stage : DrainSnapshot.Stage.values()) {
			Gauge.builder("drain.stage", progress, (current) -> (current.stage() == stage) ? 1 : 0)
				.description("1 for the stage that the application is in")
				.tag("stage", Sentences.of(stage))
				.register(registry);
		}
		TimeGauge
			.builder("drain.time.remaining", deadlines, TimeUnit.MILLISECONDS,
					(current) -> (double) current.untilDeadline().toMillis())
			.description("Time until the watchdog's deadline")
			.register(registry);
		for (Outcome outcome : List.of(Outcome.UNSURE, Outcome.FAILED)) {
			Gauge.builder("drain.outcome", findings, (current) -> (current.outcome() == outcome) ? 1 : 0)
				.description("1 once a drain is known to end that way")
				.tag("outcome", Sentences.of(outcome))
				.register(registry);
		}
		DrainMeters meters = new DrainMeters(registry);
		for (DrainGroup group : DrainGroup.values()) {
			for (Outcome outcome : Outcome.values()) {
				meters.duration(group, outcome);
			}
		}
		observers.add(meters);
		members.all().forEach(meters::memberAdded);
	}

	@Override
	public void memberAdded(Member member) {
		Gauge.builder("drain.work.remaining", member, Member::remaining)
			.description("Requests, streams or tasks in progress")
			.tags("group", Sentences.of(member.group()), "resource", member.name())
			.register(this.registry);
		abandoned(member.group(), member.name());
	}

	@Override
	public void failed(Failure failure) {
		DrainGroup group = failure.group();
		if (failure instanceof Failure.Abandoned abandoned && group != null) {
			abandoned(group, failure.name()).increment(abandoned.backlog().count());
		}
	}

	@Override
	public void groupEnded(DrainGroup group, Duration duration, Outcome outcome) {
		duration(group, outcome).record(duration);
	}

	private Counter abandoned(DrainGroup group, String resource) {
		return Counter.builder("drain.work.abandoned")
			.description("Work that a drain gave up on")
			.tags("group", Sentences.of(group), "resource", resource)
			.register(this.registry);
	}

	private Timer duration(DrainGroup group, Outcome outcome) {
		return Timer.builder("drain.group.duration")
			.description("How long a group took to drain")
			.tags("group", Sentences.of(group), "outcome", Sentences.of(outcome))
			.register(this.registry);
	}

}
