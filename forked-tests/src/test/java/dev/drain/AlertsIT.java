package dev.drain;

import java.io.IOException;
import java.net.URLEncoder;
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
import dev.drain.testing.Stack;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * The shipped alert rules, on a real Prometheus that scrapes every five seconds and a
 * real Pushgateway.
 */
class AlertsIT {

	private static final String GATEWAY = "management.prometheus.metrics.export.pushgateway.";

	@Test
	void hungStopFiresAndTenCleanOnesDoNot() throws Exception {
		int scraped = ServerProcess.freePort();
		try (ServerProcess gateway = new ServerProcess(); ServerProcess prometheus = new ServerProcess()) {
			start(prometheus, gateway, scraped);
			ForkedApp.Builder service = ForkedApp.of(Job.class)
				.on(Stack.TOMCAT)
				.with(Stack.ACTUATOR, Stack.PROMETHEUS, Stack.PUSHGATEWAY)
				.properties("management.server.address=127.0.0.1", "management.server.port=" + scraped,
						"management.endpoints.web.exposure.include=prometheus", GATEWAY + "enabled=true",
						GATEWAY + "address=127.0.0.1:" + gateway.port(), GATEWAY + "job=pushed",
						GATEWAY + "grouping-key.instance=${name}");
			for (int i = 0; i < 10; i++) {
				try (ForkedApp app = service.properties("name=clean" + i, "millis=2000").start()) {
					app.sigterm().assertExit(0);
				}
			}
			// The last push of each has been scraped
			await(prometheus, "drain_group_duration_seconds_count{job='pushed',group='stores',outcome='finished'}==1",
					10);
			try (ForkedApp app = service.properties("name=hung", "millis=600000").start()) {
				await(prometheus, "drain_stage{job='scraped',stage='running'}==1", 1);
				assertThat(query(prometheus, "count_over_time(ALERTS[1h])")).isEmpty();
				app.sigterm().assertExit(1);
			}
			await(prometheus, "ALERTS{alertname='DrainNearItsDeadline',job='scraped',alertstate='firing'}", 1);
			await(prometheus,
					"ALERTS{alertname='DrainDidNotFinish',instance='hung',outcome='failed',alertstate='firing'}", 1);
		}
	}

	private static void start(ServerProcess prometheus, ServerProcess gateway, int scraped) throws IOException {
		gateway.run(List.of("prometheus-pushgateway", "--web.listen-address=127.0.0.1:" + gateway.port(),
				"--persistence.file="));
		Files.writeString(prometheus.folder().resolve("prometheus.yml"), """
				global: { scrape_interval: 5s, evaluation_interval: 1s }
				rule_files: [ "%s" ]
				scrape_configs:
				  - job_name: scraped
				    metrics_path: /actuator/prometheus
				    static_configs: [ { targets: [ "127.0.0.1:%d" ] } ]
				  - job_name: gateway
				    honor_labels: true
				    static_configs: [ { targets: [ "127.0.0.1:%d" ] } ]
				""".formatted(Path.of("../docs/drain-alerts.yml").toAbsolutePath().normalize(), scraped,
				gateway.port()));
		prometheus.run(List.of("prometheus", "--config.file=prometheus.yml", "--storage.tsdb.path=data",
				"--web.listen-address=127.0.0.1:" + prometheus.port()));
	}

	private static void await(ServerProcess prometheus, String query, int series) {
		Awaitility.await(query)
			.atMost(Fixtures.PATIENCE)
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

	}

}
