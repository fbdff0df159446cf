package dev.drain;

import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

import com.jayway.jsonpath.JsonPath;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;

import org.springframework.beans.factory.annotation.Value;

import dev.drain.stores.ServerProcess;
import dev.drain.testing.Fixtures;
import dev.drain.testing.ForkedApp;
import dev.drain.testing.Http;
import dev.drain.testing.Slow;
import dev.drain.testing.Stack;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * The shipped alert rules and dashboard, on a real Prometheus that scrapes every five
 * seconds and a real Pushgateway. The gateway is scraped both with and without
 * {@code honor_labels}, and its grouping key is not {@code instance}.
 */
@Slow
class AlertsIT {

	private static final String GATEWAY = "management.prometheus.metrics.export.pushgateway.";

	private static final String OLD_KEY = "/metrics/job/pushed/pod/old";

	private static final String OLD_FAILURE = """
			# TYPE drain_outcome gauge
			drain_outcome{application="old",outcome="failed"} 1
			# TYPE process_start_time_seconds gauge
			process_start_time_seconds{application="old"} 1000000000
			# TYPE process_uptime_seconds gauge
			process_uptime_seconds{application="old"} 60
			""";

	@Test
	void hungStopFiresAndNeitherACleanOneNorAnOldFailureDoes() throws Exception {
		int scraped = ServerProcess.freePort();
		try (ServerProcess gateway = new ServerProcess(); ServerProcess prometheus = new ServerProcess()) {
			start(prometheus, gateway, scraped);
			await(prometheus, "up{job=~'.*honor'}==1", 2);
			send(gateway, "PUT", OLD_FAILURE);
			await(prometheus, "drain_outcome{application='old'}", 2);
			ForkedApp.Builder service = ForkedApp.of(Job.class)
				.on(Stack.TOMCAT)
				.with(Stack.ACTUATOR, Stack.PROMETHEUS, Stack.PUSHGATEWAY)
				.properties("drain.timeout=15s", "management.server.address=127.0.0.1",
						"management.server.port=" + scraped, "management.endpoints.web.exposure.include=prometheus",
						"management.metrics.tags.application=${name}", GATEWAY + "enabled=true",
						GATEWAY + "address=127.0.0.1:" + gateway.port(), GATEWAY + "job=pushed",
						GATEWAY + "push-rate=5s", GATEWAY + "grouping-key.pod=${name}");
			gateway.freeze();
			await(prometheus, "up{job=~'.*honor'}==0", 2);
			gateway.thaw();
			try (ForkedApp app = service.copy().properties("name=dry", "millis=600000", "drain.dry-run=true").start()) {
				await(prometheus, "process_uptime_seconds{application='dry'}", 3);
				app.sigterm().assertExit(143);
			}
			try (ForkedApp app = service.properties("name=clean", "millis=0", "drain.delay=8s").start()) {
				await(prometheus, "drain_stage{application='clean',stage='running'}==1", 3);
				app.sigterm().assertExit(0);
			}
			send(gateway, "DELETE", "");
			try (ForkedApp app = service.properties("name=hung", "millis=600000", "drain.delay=0s").start()) {
				// The rule takes the timeout from samples that are five seconds apart
				await(prometheus,
						"last_over_time(drain_stage{application='hung',job='scraped',stage='running'}[1m:5s])==1", 1);
				await(prometheus, "drain_stage{application='clean',stage='stores'}==1", 2);
				app.sigterm().assertExit(1);
			}
			await(prometheus, "ALERTS{application='hung',alertname='DrainNearItsDeadline',job='scraped'}", 1);
			await(prometheus, "ALERTS{pod='hung',alertname='DrainDidNotFinish',outcome='failed'}", 2);
			assertThat(query(prometheus, "last_over_time(ALERTS{application!='hung'}[1h])")).isEmpty();
			assertThat(JsonPath.<List<String>>read(Http.get(prometheus.port(), "/api/v1/alerts").get().body(),
					"$.data.alerts[?(@.labels.outcome)].annotations.summary"))
				.contains("A stop of pushed ended as failed")
				// A scrape can fall between the failure and the exit
				.isSubsetOf("A stop of pushed ended as failed", "A stop of scraped ended as failed");
			assertDashboardShowsTheTwoStops(prometheus);
		}
	}

	private static void assertDashboardShowsTheTwoStops(ServerProcess prometheus) throws Exception {
		List<String> queries = JsonPath.<List<String>>read(Path.of("../docs/drain-dashboard.json").toFile(), "$..expr")
			.stream()
			.map((query) -> query.replace("$job", "pushed").replace("$__range_s", "3600"))
			.toList();
		assertThat(queries).hasSize(5);
		await(prometheus, "(" + queries.get(0) + ") == 1", 1);
		await(prometheus, "(" + queries.get(1) + ") == 1 and on (outcome) drain_outcome{outcome='failed'}", 1);
		await(prometheus, "(" + queries.get(2) + ") > 13 and on (group) drain_work_remaining{group='workers'}", 1);
		await(prometheus, "max_over_time((" + queries.get(3) + ")[10m:1s]) == 15", 1);
		await(prometheus, "max_over_time((" + queries.get(4) + ")[10m:1s]) >= 3", 1);
	}

	private static void start(ServerProcess prometheus, ServerProcess gateway, int scraped) throws IOException {
		gateway.run(List.of("prometheus-pushgateway", "--web.listen-address=127.0.0.1:" + gateway.port(),
				"--persistence.file="));
		Files.writeString(prometheus.folder().resolve("prometheus.yml"), """
				global: { scrape_interval: 2s, evaluation_interval: 1s }
				rule_files: [ "%1$s" ]
				scrape_configs:
				  - job_name: scraped
				    scrape_interval: 5s
				    scrape_timeout: 5s
				    metrics_path: /actuator/prometheus
				    static_configs: [ { targets: [ "127.0.0.1:%2$d" ] } ]
				  - job_name: honor
				    honor_labels: true
				    static_configs: [ { targets: [ "127.0.0.1:%3$d" ] } ]
				  - job_name: no-honor
				    static_configs: [ { targets: [ "127.0.0.1:%3$d" ] } ]
				""".formatted(AlertRulesIT.RULES, scraped, gateway.port()));
		prometheus.run(List.of("prometheus", "--config.file=prometheus.yml", "--storage.tsdb.path=data",
				"--web.listen-address=127.0.0.1:" + prometheus.port()));
	}

	private static void send(ServerProcess gateway, String method, String body) throws Exception {
		HttpRequest request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + gateway.port() + OLD_KEY))
			.version(HttpClient.Version.HTTP_1_1)
			.method(method, BodyPublishers.ofString(body))
			.build();
		HttpResponse<String> response = HttpClient.newHttpClient().send(request, BodyHandlers.ofString());
		assertThat(response.statusCode()).as("%s", response.body()).isIn(200, 202);
	}

	private static void await(ServerProcess prometheus, String query, int series) {
		Awaitility.await(query)
			.atMost(Fixtures.TIMEOUT)
			.ignoreExceptions()
			.untilAsserted(() -> assertThat(query(prometheus, query)).hasSize(series));
	}

	private static List<Object> query(ServerProcess prometheus, String query) throws Exception {
		return JsonPath
			.read(Http.get(prometheus.port(), "/api/v1/query?query=" + URLEncoder.encode(query, StandardCharsets.UTF_8))
				.get()
				.body(), "$.data.result");
	}

	static class Job implements Drainable {

		@Value("${millis}")
		private long millis;

		@Override
		public void drain(Duration timeLeft) throws InterruptedException {
			Thread.sleep(this.millis);
		}

		@Override
		public int remaining() {
			return 3;
		}

	}

}
