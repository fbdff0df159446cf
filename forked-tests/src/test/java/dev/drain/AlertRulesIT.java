package dev.drain;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

import dev.drain.stores.ServerProcess;
import dev.drain.testing.EveryCase;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * The shipped alert rules under {@code promtool}, for histories that are too long to wait
 * for. {@link AlertsIT} shows that a real application produces these series.
 */
@EveryCase
class AlertRulesIT {

	static final Path RULES = Path.of("../docs/drain-alerts.yml").toAbsolutePath().normalize();

	private static final int SCRAPE_SECONDS = 5;

	private static final String NEAR_DEADLINE = "DrainNearItsDeadline";

	private static final String DID_NOT_FINISH = "DrainDidNotFinish";

	private static final String SCRAPED = "job='orders',instance='host:8081'";

	private static final String PUSHED = "job='orders',instance='%s'";

	private final History history = new History();

	@ParameterizedTest(name = "timeout {0}, delay {1}, work {2}")
	@CsvSource({ "115, 100, 2", "120, 100, 4", "180, 100, 40", "25, 5, 9", "8, 0, 3" })
	void cleanStopIsSilent(int timeout, int delay, int work) throws Exception {
		for (int phase = 0; phase < SCRAPE_SECONDS; phase++) {
			this.history.scraped(SCRAPED + ",phase='" + phase + "'", 0, 60 + phase, timeout, delay, work);
		}
		this.history.silentUntil(300).verify();
	}

	@ParameterizedTest(name = "timeout {0}, delay {1}")
	@CsvSource({ "25, 5", "15, 3", "125, 100", "900, 0" })
	void stopThatHangsUntilTheCutOffFiresWheneverTheScrapesFall(int timeout, int delay) throws Exception {
		int work = timeout * 9 / 10 - delay;
		for (int phase = 0; phase < SCRAPE_SECONDS; phase++) {
			this.history.scraped(SCRAPED + ",phase='" + phase + "'", 0, 60 + phase, timeout, delay, work);
		}
		this.history.firing(120 + timeout, NEAR_DEADLINE, SCRAPE_SECONDS)
			.firing(780 + timeout, NEAR_DEADLINE, 0)
			.verify();
	}

	@ParameterizedTest(name = "timeout {0}, work {1}")
	@CsvSource({ "25, 12", "8, 3" })
	void timeoutThatIsLoweredBetweenDeploysIsSilent(int timeout, int work) throws Exception {
		this.history.scraped(SCRAPED, 0, 60, 300, 0, 12).scraped(SCRAPED, 75, 180, timeout, 0, work);
		this.history.silentUntil(300).verify();
	}

	@ParameterizedTest
	@CsvSource({ "300, 25", "25, 300" })
	void hangFiresThoughTheDeploysAroundItHaveAnotherTimeout(int other, int timeout) throws Exception {
		int work = timeout * 9 / 10;
		this.history.scraped(SCRAPED, 0, 60, other, 0, 2)
			.scraped(SCRAPED, 75, 180, timeout, 0, work)
			.scraped(SCRAPED, 190 + work, 900, other, 0, 2);
		this.history.silentUntil(180).firing(600, NEAR_DEADLINE, 1).verify();
	}

	@Test
	void lastPushAfterALongDelayIsSilent() throws Exception {
		String key = PUSHED.formatted("clean");
		this.history.pushed(key, 0, 180, "running", 115, 0).pushed(key, 180, 900, "stores", 13, 0);
		this.history.silentUntil(900).verify();
	}

	@ParameterizedTest
	@ValueSource(strings = { PUSHED, "job='orders',pod='%s'",
			"job='gateway',instance='gateway:9091',exported_job='orders',exported_instance='%s'",
			"job='gateway',instance='gateway:9091',exported_job='orders',pod='%s'" })
	void newFailureFiresForTenMinutesBesideOldKeys(String key) throws Exception {
		this.history.pushed(key.formatted("clean"), 0, 1620, "stores", 23, 0)
			.pushed(key.formatted("old"), 0, 1620, "stores", 2, 1)
			.pushed(key.formatted("new"), 900, 1620, "stores", 2, 1);
		this.history.firing(840, DID_NOT_FINISH, 0)
			.firing(960, DID_NOT_FINISH, 1)
			.firing(1440, DID_NOT_FINISH, 1)
			.firing(1560, DID_NOT_FINISH, 0)
			.verify();
	}

	@Test
	void oldFailureIsSilentWhenItsKeyIsDeleted() throws Exception {
		this.history.pushed(PUSHED.formatted("old"), 0, 900, "stores", 2, 1);
		this.history.silent(720, 1200).verify();
	}

	@Test
	void oldFailureIsSilentWhenAScrapeOfTheGatewayFails() throws Exception {
		this.history.pushed(PUSHED.formatted("old"), 0, 1200, "stores", 2, 1).failedScrape(900);
		this.history.silent(720, 1200).verify();
	}

	@Test
	void oldFailureIsSilentWhenItsKeyIsUsedAgain() throws Exception {
		String key = PUSHED.formatted("orders-0");
		this.history.pushed(key, 0, 900, "stores", 2, 1).pushed(key, 900, 1200, "running", 25, 0);
		this.history.silent(720, 1200).verify();
	}

	@Test
	void failureFiresThoughTheNextInstanceOverwritesItAfterOneScrape() throws Exception {
		String key = PUSHED.formatted("orders-0");
		this.history.pushed(key, 65, 70, "stores", 2, 1).pushed(key, 70, 300, "running", 25, 0);
		this.history.firing(300, DID_NOT_FINISH, 1).verify();
	}

	/**
	 * What Prometheus has scraped, and the alerts to expect. Times are in seconds.
	 */
	private static final class History {

		private final Map<String, Map<Integer, Integer>> series = new LinkedHashMap<>();

		private final List<String> expectations = new ArrayList<>();

		private int end;

		/**
		 * Add a process that is scraped from its start until its work ends.
		 */
		History scraped(String labels, int start, int signal, int timeout, int delay, int work) {
			for (int time = start; time <= signal + delay + work; time++) {
				String stage = (time < signal) ? "running" : (time < signal + delay) ? "delay" : "workers";
				meters(labels, time, stage, timeout - Math.max(time - signal, 0), 0, time);
			}
			return this;
		}

		/**
		 * Add a push, which the gateway serves until it is deleted or overwritten.
		 */
		History pushed(String key, int pushed, int until, String stage, int remaining, int failed) {
			for (int time = pushed; time < until; time++) {
				meters(key + ",application='shop'", time, stage, remaining, failed, pushed);
				sample("push_time_seconds{" + key + "}", time, pushed);
			}
			return this;
		}

		void failedScrape(int time) {
			this.series.values().forEach((samples) -> samples.remove(time));
		}

		private void meters(String labels, int time, String stage, int remaining, int failed, int measured) {
			for (String each : List.of("running", "delay", "workers", "stores")) {
				sample("drain_stage{" + labels + ",stage='" + each + "'}", time, each.equals(stage) ? 1 : 0);
			}
			sample("drain_time_remaining_seconds{" + labels + "}", time, remaining);
			sample("drain_outcome{" + labels + ",outcome='failed'}", time, failed);
			sample("process_start_time_seconds{" + labels + "}", time, -3600);
			sample("process_uptime_seconds{" + labels + "}", time, 3600 + measured);
		}

		private void sample(String name, int time, int value) {
			this.series.computeIfAbsent(name, (key) -> new LinkedHashMap<>()).put(time, value);
		}

		History silentUntil(int until) {
			return silent(0, until);
		}

		History silent(int from, int until) {
			for (int time = from; time <= until; time += 60) {
				firing(time, NEAR_DEADLINE, 0).firing(time, DID_NOT_FINISH, 0);
			}
			return this;
		}

		History firing(int time, String alert, int count) {
			this.end = Math.max(this.end, time);
			this.expectations.add("""
					{ expr: "count(ALERTS{alertname='%s'}) or vector(0)", eval_time: %ds, \
					exp_samples: [ { labels: "{}", value: %d } ] }""".formatted(alert, time, count));
			return this;
		}

		void verify() throws Exception {
			String input = this.series.entrySet()
				.stream()
				.map((each) -> "{ series: \"%s\", values: \"%s\" }".formatted(each.getKey(),
						values(each.getValue()::get)))
				.collect(Collectors.joining(", "));
			try (ServerProcess promtool = new ServerProcess()) {
				Files.writeString(promtool.folder().resolve("test.yml"), """
						rule_files: [ "%s" ]
						evaluation_interval: 1m
						tests: [ { interval: %ds, input_series: [ %s ], promql_expr_test: [ %s ] } ]
						""".formatted(RULES, SCRAPE_SECONDS, input, String.join(", ", this.expectations)));
				int code = promtool.run(List.of("promtool", "test", "rules", "test.yml")).waitFor();
				assertThat(code).as("%s", Files.readString(promtool.folder().resolve("log"))).isZero();
			}
		}

		// Prometheus marks a series as stale when a scrape does not return it
		private String values(IntFunction<Integer> valueAt) {
			return IntStream.rangeClosed(0, this.end / SCRAPE_SECONDS)
				.mapToObj((scrape) -> valueAt.apply(scrape * SCRAPE_SECONDS))
				.map((value) -> (value != null) ? value.toString() : "stale")
				.collect(Collectors.joining(" "));
		}

	}

}
