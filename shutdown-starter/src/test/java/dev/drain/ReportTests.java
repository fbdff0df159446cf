package dev.drain;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

import org.springframework.boot.micrometer.metrics.autoconfigure.MetricsAutoConfiguration;
import org.springframework.context.ApplicationListener;
import org.springframework.context.event.ContextClosedEvent;

import dev.drain.testing.Fixtures;
import dev.drain.testing.NulledApp;
import dev.drain.testing.Pool;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * What a drain tells people: log lines, meters and the termination log.
 */
class ReportTests {

	@AutoClose
	private final NulledApp app = new NulledApp();

	private final MeterRegistry registry = new SimpleMeterRegistry();

	@Test
	void logTellsThePlanTheProgressAndTheOutcome() {
		this.app.bean("orders", new Job(7)).bean("dataSource", new Pool(this.app.work("pool", 1)));
		this.app.start().sigterm().advance(60_000);
		assertThat(this.app.log()).containsExactly(
				"Drain plan: web > workers (orders) > stores (dataSource); timeout 25s of an assumed 30s grace period",
				"SIGTERM: draining, 25s left", "Still draining workers after 5s: orders has 3 remaining",
				"Drained in 8s: web 0s, workers 7s, stores 1s. Exit 0");
	}

	@Test
	void hungStepIsNamedWithItsStack() {
		this.app.disposable("ledgerFlusher", this::flushForEver).start().sigterm().advance(60_000);
		assertThat(this.app.log()).filteredOn((line) -> line.startsWith("Still draining stores")).hasSize(4);
		assertThat(this.app.log())
			.anySatisfy((line) -> assertThat(line).startsWith("Gave up on ledgerFlusher (stores) after 22.5s")
				.contains("ReportTests.flushForEver("));
		assertThat(this.app.log()).last().asString().endsWith("At fault: ledgerFlusher (stores) abandoned. Exit 1");
	}

	private void flushForEver() {
		this.app.pass(NulledApp.FOR_EVER);
	}

	@Test
	void textFromOutsideStaysOnItsLine() throws Exception {
		this.app.start().context.getBean(Drain.class).hold("export\nINFO forged \u001b[2J");
		this.app.sigterm().advance(22_500).exits.awaitCode(Fixtures.TIMEOUT);
		assertThat(this.app.log()).anyMatch((line) -> line.contains("1 open: export\\u000aINFO forged \\u001b[2J"));
	}

	@Test
	void metersExistFromStartUpAndFollowTheDrain() {
		this.app.bean("registry", this.registry).bean("orders", new Job(99));
		this.app.bean("pool", new Pool(this.app.work("pool", 1))).start();
		assertThat(stage()).containsExactly("running");
		assertThat(this.registry.get("drain.work.remaining")
			.tags("group", "workers", "resource", "orders")
			.gauge()
			.value()).isEqualTo(3);
		assertThat(abandoned()).isZero();
		assertThat(this.registry.get("drain.group.duration").timers()).hasSize(9);
		this.app.sigterm().advance(4_000);
		assertThat(stage()).containsExactly("workers");
		assertThat(this.registry.get("drain.time.remaining").timeGauge().value(TimeUnit.SECONDS)).isEqualTo(21);
		this.app.advance(19_000);
		assertThat(stage()).containsExactly("stores");
		assertThat(abandoned()).isEqualTo(3);
		assertThat(this.registry.get("drain.group.duration")
			.tags("group", "workers", "outcome", "failed")
			.timer()
			.totalTime(TimeUnit.SECONDS)).isEqualTo(22.5);
	}

	@Test
	void registriesCloseAfterTheStoresAndKnowHowTheyWent() {
		this.app.context.register(MetricsAutoConfiguration.class);
		this.app.bean("pool", new Pool(this.app.note("pool"))).bean("registry", new SimpleMeterRegistry() {
			@Override
			public void close() {
				if (!isClosed()) {
					long stores = get("drain.group.duration").tags("group", "stores", "outcome", "finished")
						.timer()
						.count();
					ReportTests.this.app.record("published " + stores);
				}
				super.close();
			}
		});
		assertThat(this.app.start().sigterm().events()).containsExactly("pool", "published 1");
	}

	private double abandoned() {
		return this.registry.get("drain.work.abandoned").tag("resource", "orders").counter().count();
	}

	private List<String> stage() {
		return this.registry.get("drain.stage")
			.gauges()
			.stream()
			.filter((gauge) -> gauge.value() == 1)
			.map((gauge) -> gauge.getId().getTag("stage"))
			.toList();
	}

	@Test
	void terminationLogHasTheOutcomeAndCulpritFirstAndFits(@TempDir Path folder) throws Exception {
		Path file = folder.resolve("termination-log");
		for (int i = 0; i < 9; i++) {
			this.app.bean("tâche" + i, new Job(99));
		}
		this.app.properties("drain.termination-log=" + file).start().sigterm().advance(60_000);
		assertThat(Files.size(file)).isBetween(4_000L, 4_096L);
		assertThat(Files.readAllLines(file).get(0)).startsWith("Drain failed").contains("tâche0").endsWith("Exit 1");
	}

	@Test
	void terminationLogSaysWhatIsAwaitedInCaseOfASigkill(@TempDir Path folder) {
		Path file = folder.resolve("termination-log");
		this.app.properties("drain.termination-log=" + file).bean("orders", new Job(12)).start().sigterm();
		assertThat(file).hasContent("SIGTERM: draining, 25s left");
		this.app.advance(10_000);
		assertThat(file).hasContent("Still draining workers after 10s: orders has 3 remaining");
		this.app.advance(10_000);
		assertThat(file).hasContent("Drained in 12s: web 0s, workers 12s, stores 0s. Exit 0");
	}

	@Test
	void closingThreadThatIsOnlyPassingThroughIsNoCulprit() {
		this.app.bean("listener", new SlowListener());
		this.app.bean("slow", new Drainable() {

			@Override
			public void onDrainStart() {
				ReportTests.this.app.pass(Duration.ofMillis(4_900));
			}

			@Override
			public void drain(Duration timeLeft) {
			}

		});
		assertThat(this.app.start().sigterm().advance(60_000).log()).filteredOn((line) -> line.startsWith("Still"))
			.containsExactly("Still in the web stage after 5s",
					"Still draining web after 10s: listener holds up the closing thread");
	}

	@Test
	void unwritableTerminationLogChangesNothingElse(@TempDir Path folder) {
		this.app.properties("drain.termination-log=" + folder).start().sigterm();
		assertThat(this.app.exits.codes()).containsExactly(0);
	}

	private final class SlowListener implements ApplicationListener<ContextClosedEvent> {

		@Override
		public void onApplicationEvent(ContextClosedEvent event) {
			ReportTests.this.app.pass(Duration.ofSeconds(6));
		}

	}

	private final class Job implements Drainable {

		private final int seconds;

		Job(int seconds) {
			this.seconds = seconds;
		}

		@Override
		public void drain(Duration timeLeft) {
			ReportTests.this.app.pass(Duration.ofSeconds(this.seconds));
		}

		@Override
		public int remaining() {
			return 3;
		}

	}

}
