package dev.drain;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

import com.jayway.jsonpath.DocumentContext;
import com.jayway.jsonpath.JsonPath;
import io.opentelemetry.proto.collector.metrics.v1.ExportMetricsServiceRequest;
import io.opentelemetry.proto.metrics.v1.Metric;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import org.springframework.beans.factory.annotation.Value;

import dev.drain.testing.Fixtures;
import dev.drain.testing.ForkedApp;
import dev.drain.testing.GatedStore;
import dev.drain.testing.Http;
import dev.drain.testing.Quick;
import dev.drain.testing.Receiver;
import dev.drain.testing.Slow;
import dev.drain.testing.Stack;
import dev.drain.web.Server;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * Every stop leaves a story: at the endpoint, with the telemetry back end, and in the
 * log.
 */
class StoryIT {

	private static final String NEWER_BOOT = "Needs Spring Boot 4.2's OpenTelemetry starter";

	@Test
	@Quick
	void endpointShowsThePlanAndThenTheProgressAndPrometheusScrapesToTheEnd() throws Exception {
		try (ForkedApp app = Server.TOMCAT.fork(GatedStore.class)
			.with(Stack.ACTUATOR, Stack.PROMETHEUS)
			.properties("management.server.port=0", "management.server.address=127.0.0.1", "drain.grace-period=2m",
					"drain.groups.web.timeout=100s", "management.endpoints.web.exposure.include=drain,prometheus")
			.start()) {
			DocumentContext plan = endpoint(app);
			assertThat(plan.<List<String>>read("$.groups[*].name")).containsExactly("web", "workers", "stores");
			assertThat(plan.<List<String>>read("$.groups[2].resources[*].name")).containsExactly("gatedPool", "pool");
			assertThat(plan.<List<String>>read("$.budget.*.value")).containsExactly("PT2M", "PT1M55S", "PT0S",
					"PT11.5S");
			assertThat(plan.<List<String>>read("$.budget.*.source")).startsWith("configured",
					"derived from the grace period");
			assertThat(plan.<String>read("$.groups[0].cap")).isEqualTo("PT1M40S");
			assertThat(plan.<String>read("$.stage")).isEqualTo("running");

			Http.get(app.port(), "/gated?key=hush");
			app.awaitEvent("at request").sigterm().awaitEvent("web began");
			DocumentContext progress = endpoint(app);
			assertThat(progress.<String>read("$.stage")).isEqualTo("web");
			assertThat(Duration.parse(progress.read("$.timeLeft"))).isLessThan(Duration.ofSeconds(115));
			assertThat(progress.<List<Integer>>read("$..resources[?(@.name == 'requests')].remaining"))
				.containsExactly(1);
			assertThat(progress.jsonString()).contains("requests has 1 in flight: GET /gated").doesNotContain("hush");

			app.open("request").awaitEvent("at store");
			assertThat(endpoint(app).<List<String>>read("$.awaited")).containsExactly("gatedPool is closing");
			assertThat(Http.get(app.managementPort(), "/actuator/prometheus").get().body())
				.contains("drain_stage{stage=\"stores\"} 1.0");
			app.open("store").assertExit(0);
		}
	}

	@Test
	void endpointIsNotExposedUnlessTheUserExposesIt() throws Exception {
		try (ForkedApp app = Server.TOMCAT.fork().with(Stack.ACTUATOR).start()) {
			assertThat(Http.get(app.port(), "/actuator/drain").get().statusCode()).isEqualTo(404);
		}
	}

	@Test
	@DisabledIfSystemProperty(named = "forked.classpath", matches = ".+", disabledReason = NEWER_BOOT)
	void lastPushHasTheDrainedRequestItsSpanAndTheOutcome() throws Exception {
		try (Receiver receiver = new Receiver(true); ForkedApp app = exportingTo(receiver).start()) {
			Http.get(app.port(), "/gated");
			app.awaitEvent("at request").sigterm().awaitEvent("web began").open("request").assertExit(0);
			assertThat(counted(receiver, "http.server.requests")).singleElement().asString().contains("/gated");
			assertThat(counted(receiver, "drain.group.duration")).containsExactlyInAnyOrder("web finished",
					"workers finished", "stores finished");
			assertThat(new String(receiver.lastPostTo("/traces"), StandardCharsets.ISO_8859_1))
				.contains("http get /gated");
		}
	}

	@Test
	@DisabledIfSystemProperty(named = "forked.classpath", matches = ".+", disabledReason = NEWER_BOOT)
	@Slow
	void lastPushComesAfterAHangToo() throws Exception {
		try (Receiver receiver = new Receiver(true);
				ForkedApp app = exportingTo(receiver, GatedStore.class).properties("drain.groups.stores.timeout=10s")
					.start()) {
			app.sigterm().assertExit(1);
			assertThat(counted(receiver, "drain.group.duration")).contains("stores failed");
			assertThat(counted(receiver, "drain.work.abandoned")).containsExactly("stores gatedPool");
		}
	}

	@Test
	@DisabledIfSystemProperty(named = "forked.classpath", matches = ".+", disabledReason = NEWER_BOOT)
	@Slow
	void backEndThatNeverAnswersCannotHoldTheExit() throws Exception {
		try (Receiver receiver = new Receiver(false);
				ForkedApp app = exportingTo(receiver).properties("drain.timeout=4s").start()) {
			assertThat(app.sigterm().assertExit(1).signalToExit()).isLessThan(Duration.ofSeconds(7));
			assertThat(app.events()).contains("pool closed");
		}
	}

	@ParameterizedTest
	@CsvSource({ "PLAIN, logging.config=classpath:async-logback.xml",
			"LOG4J2, logging.config=classpath:async-log4j2.xml", "PLAIN, logging.structured.format.console=ecs",
			"LOG4J2, logging.structured.format.console=ecs" })
	@Quick
	void lastLinesArriveOnACleanExitAndOnAHalt(Stack stack, String logging) throws Exception {
		String start = logging.endsWith("ecs") ? "\"message\":\"" : "(?m)^async ";
		ForkedApp.Builder builder = ForkedApp.of(MayHang.class).on(stack).properties(logging);
		try (ForkedApp app = builder.start()) {
			assertThat(app.sigterm().assertExit(0).output()).containsPattern(start + "Drained in");
		}
		try (ForkedApp app = builder.properties("drain.timeout=2s", "hang=true").launch()) {
			assertThat(app.awaitEvent("hanging").sigterm().assertExit(1).output())
				.containsPattern(start + "Halting after");
		}
	}

	private static DocumentContext endpoint(ForkedApp app) throws Exception {
		return JsonPath.parse(Http.get(app.managementPort(), "/actuator/drain").get().body());
	}

	private static ForkedApp.Builder exportingTo(Receiver receiver, Class<?>... sources) {
		return Server.TOMCAT.fork(sources)
			.with(Stack.ACTUATOR, Stack.OPEN_TELEMETRY)
			.properties("management.otlp.metrics.export.url=" + receiver.url("/metrics"),
					"management.otlp.metrics.export.step=1d",
					"management.opentelemetry.tracing.export.otlp.endpoint=" + receiver.url("/traces"),
					"management.tracing.sampling.probability=1");
	}

	/**
	 * Return the tag values of a meter's series that have counted something.
	 */
	private static List<String> counted(Receiver receiver, String meter) throws IOException {
		Metric metric = ExportMetricsServiceRequest.parseFrom(receiver.lastPostTo("/metrics"))
			.getResourceMetricsList()
			.stream()
			.flatMap((resource) -> resource.getScopeMetricsList().stream())
			.flatMap((scope) -> scope.getMetricsList().stream())
			.filter((candidate) -> candidate.getName().equals(meter))
			.findFirst()
			.orElseThrow();
		return Stream
			.concat(metric.getHistogram()
				.getDataPointsList()
				.stream()
				.filter((point) -> point.getCount() > 0)
				.map((point) -> point.getAttributesList()),
					metric.getSum()
						.getDataPointsList()
						.stream()
						.filter((point) -> point.getAsDouble() > 0)
						.map((point) -> point.getAttributesList()))
			.map((tags) -> tags.stream().map((tag) -> tag.getValue().getStringValue()).collect(Collectors.joining(" ")))
			.toList();
	}

	static class MayHang {

		MayHang(@Value("${hang:false}") boolean hang) {
			if (hang) {
				Fixtures.hang();
			}
		}

	}

}
