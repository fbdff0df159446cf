package dev.drain.internal.web;

import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

import org.springframework.context.support.GenericApplicationContext;

import dev.drain.Drain;
import dev.drain.internal.engine.Callers;
import dev.drain.internal.engine.Deadlines;
import dev.drain.internal.engine.DefaultDrain;
import dev.drain.internal.engine.Findings;
import dev.drain.internal.engine.Holds;
import dev.drain.internal.engine.Members;
import dev.drain.internal.engine.Observers;
import dev.drain.internal.engine.Progress;
import dev.drain.internal.engine.Settings;
import dev.drain.internal.process.RealProcess;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * What tracking one piece of work costs, with two threads at it. A task on a pool is not
 * tracked at all.
 */
@State(Scope.Benchmark)
@Isolated
public class TrackingBenchmark {

	private Requests requests;

	private Drain drain;

	@Setup
	public void create() {
		RealProcess process = new RealProcess();
		Settings settings = new Settings(Duration.ofSeconds(30), Duration.ofSeconds(25), null, Duration.ZERO,
				Duration.ZERO, Duration.ofSeconds(8), Map.of(), null, Map.of(), List.of(), List.of(), List.of(),
				Set.of(), new Settings.Sources("", "", ""));
		Observers observers = new Observers(process);
		Findings findings = new Findings(observers);
		Deadlines deadlines = new Deadlines(process, () -> settings);
		Progress progress = new Progress(deadlines, findings, observers);
		Callers callers = (thread) -> false;
		this.requests = new Requests(process, () -> settings, deadlines, progress, callers,
				new EmbeddedServer(new GenericApplicationContext()), null);
		this.drain = new DefaultDrain(deadlines, progress,
				new Members(process, () -> settings, progress, findings, observers), new Holds(callers));
	}

	@Benchmark
	public void request() {
		this.requests.track(this.requests.create("GET", "/orders")).run();
	}

	@Benchmark
	public void hold() {
		this.drain.hold("export").close();
	}

	@Test
	void measure() throws Exception {
		Collection<RunResult> results = new Runner(new OptionsBuilder().include(getClass().getName())
			.mode(Mode.AverageTime)
			.timeUnit(TimeUnit.NANOSECONDS)
			.threads(2)
			.forks(1)
			.warmupIterations(3)
			.warmupTime(TimeValue.seconds(1))
			.measurementIterations(5)
			.measurementTime(TimeValue.seconds(1))
			.verbosity(VerboseMode.SILENT)
			.build()).run();
		assertThat(results).hasSize(2);
		results.forEach((result) -> System.out.printf(Locale.ROOT, "| Tracking one %s | %.0f ± %.0f ns |%n",
				result.getPrimaryResult().getLabel(), result.getPrimaryResult().getScore(),
				result.getPrimaryResult().getScoreError()));
	}

}
