package dev.drain.web;

import java.io.IOException;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.Stream;

import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

import org.springframework.context.annotation.Bean;
import org.springframework.util.StringUtils;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

import dev.drain.testing.Fixtures;
import dev.drain.testing.ForkedApp;
import dev.drain.testing.GatedStore;
import dev.drain.testing.Http;
import dev.drain.testing.NeverReady;
import dev.drain.testing.Phase;
import dev.drain.testing.Quick;
import dev.drain.testing.Slow;
import dev.drain.testing.Stack;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * Every accepted request gets its answer, and nothing else holds up the stop.
 */
class RequestsIT {

	private static final int DOWNLOAD = 20_000_000;

	@OnEveryServer
	@Quick
	void requestsInFlightFinishWhileThePortAndIdleConnectionsClose(Server server, Transport transport)
			throws Exception {
		try (ForkedApp app = server.fork().properties(transport.properties()).start()) {
			RawClient idle = used(app, transport);
			RawClient neverUsed = new RawClient(app, transport);
			RawClient halfARequest = new RawClient(app, transport).send("GET /hello HTTP/1.1\r\nHo");
			List<RawClient> gated = List.of(new RawClient(app, transport).get("/gated"),
					new RawClient(app, transport).get("/buffered"), used(app, transport).get("/deferred"));
			RawClient failing = new RawClient(app, transport).get("/failing");
			RawClient upload = new RawClient(app, transport)
				.send("POST /upload HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Length: 10\r\n\r\n12345");
			RawClient download = new RawClient(app, transport).get("/download?size=" + DOWNLOAD);
			String downloadHead = download.readHead();
			app.awaitEvents("at request", 4).awaitEvent("uploading").sigterm();

			idle.awaitClosed();
			neverUsed.awaitClosed();
			Awaitility.await().until(() -> !Http.isOpen(app.port()));
			// Slower than the second that plain Spring Boot Jetty allows
			Fixtures.work(1_500);
			app.open("request");
			for (RawClient client : gated) {
				assertLastAnswer(client, "200", "done");
			}
			assertThat(failing.readHead()).startsWith("http/1.1 409").contains("connection: close");
			assertLastAnswer(upload.send("67890"), "200", "got 10");
			assertThat(app.events()).doesNotContain("pool closed");
			assertThat(download.readBody(downloadHead).length()).isEqualTo(DOWNLOAD);
			// Netty has taken the whole download from its handler by now
			assertThat(app.assertExit(0).output()).containsPattern("\\([56] requests\\)");
			halfARequest.close();
		}
	}

	@ParameterizedTest
	@CsvSource({ "TOMCAT, CLEAR", "TOMCAT, TLS", "JETTY, CLEAR", "JETTY, TLS" })
	void requestsThatWaitForAThreadAreAnswered(Server server, Transport transport) throws Exception {
		try (ForkedApp app = server.fork()
			.properties(transport.properties())
			.properties("spring.threads.virtual.enabled=false", "server.tomcat.threads.max=2",
					"server.tomcat.threads.min-spare=2", "server.jetty.threads.max=6", "server.jetty.threads.min=6",
					"server.jetty.threads.acceptors=1", "server.jetty.threads.selectors=1")
			.start()) {
			RawClient idle = used(app, transport);
			List<RawClient> clients = new ArrayList<>();
			while (clients.size() < 12) {
				clients.add(used(app, transport));
			}
			for (RawClient client : clients) {
				client.get("/gated");
			}
			app.awaitEvents("at request", 2).sigterm();
			idle.awaitClosed();
			assertThat(app.events()).filteredOn("at request"::equals).hasSizeLessThan(7);
			app.open("request");
			for (RawClient client : clients) {
				assertLastAnswer(client, "200", "done");
			}
			app.assertExit(0);
		}
	}

	@ParameterizedTest
	@EnumSource
	@Quick
	void delayServesWithReadinessDownAndKeepAliveOff(Server server) throws Exception {
		try (ForkedApp app = server.fork()
			.with(Stack.ACTUATOR)
			.environment("KUBERNETES_SERVICE_HOST", "127.0.0.1")
			.environment("KUBERNETES_SERVICE_PORT", "1")
			.start()) {
			assertThat(new RawClient(app, Transport.CLEAR).get("/actuator/health/readiness").read().head())
				.contains(" 200");
			RawClient earlier = used(app, Transport.CLEAR);
			app.sigterm().awaitOutput("SIGTERM: draining");
			Awaitility.await()
				.until(() -> Http.get(app.port(), "/actuator/health/readiness").get().statusCode() == 503);
			assertThat(Http.get(app.port(), "/actuator/health/liveness").get().statusCode()).isEqualTo(200);
			assertLastAnswer(earlier.get("/hello"), "200", "hello");
			new RawClient(app, Transport.CLEAR).upgrade("/socket").close();
			assertThat(app.assertExit(0).signalToExit()).isGreaterThan(Duration.ofSeconds(5));
		}
	}

	@ParameterizedTest
	@EnumSource
	void clientThatNeverSendsABodyThatWasRefusedIsNotAwaited(Server server) throws Exception {
		try (ForkedApp app = server.fork()
			.properties("drain.timeout=5m", "server.tomcat.connection-timeout=5m")
			.start(); RawClient client = new RawClient(app, Transport.CLEAR)) {
			client.send("POST /hello HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Length: 10\r\n\r\n12345");
			assertThat(client.readHead()).startsWith("http/1.1 405");
			app.sigterm().assertExit(0);
		}
	}

	@Test
	void applicationThatWasNeverReadyHasNoDelay() throws Exception {
		try (ForkedApp app = Server.TOMCAT.fork(NeverReady.class)
			.properties("drain.delay=2m", "drain.timeout=3m")
			.launch()) {
			app.awaitEvent("hanging").sigterm().assertExit(143);
		}
	}

	@ParameterizedTest
	@EnumSource
	@Slow
	void hangReportNamesTheOldestTenWithoutTheirQueries(Server server) throws Exception {
		try (ForkedApp app = server.fork().properties("drain.groups.web.timeout=2s").start()) {
			List<RawClient> clients = new ArrayList<>(
					List.of(new RawClient(app, Transport.CLEAR).get("/failing?key=hush")));
			app.awaitEvent("at request");
			while (clients.size() < 12) {
				clients.add(new RawClient(app, Transport.CLEAR).get("/deferred?key=hush"));
			}
			app.awaitEvents("at request", 12).sigterm().assertExit(1);
			String report = app.output()
				.lines()
				.filter((line) -> line.contains("Gave up"))
				.collect(Collectors.joining());
			assertThat(report).containsOnlyOnce("Gave up")
				.contains("12 in flight: GET /failing for ")
				.doesNotContain("hush");
			assertThat(StringUtils.countOccurrencesOf(report, "GET /")).isEqualTo(10);
			assertThat(app.events()).contains("pool closed");
		}
	}

	@ParameterizedTest
	@EnumSource
	void nothingStaysTrackedAfterAnErrorATimeoutOrAnAbort(Server server) throws Exception {
		try (ForkedApp app = server.fork().start()) {
			assertThat(Http.get(app.port(), "/deferred?timeout=50").get().statusCode()).isBetween(500, 503);
			List<RawClient> aborted = List.of(new RawClient(app, Transport.CLEAR).get("/gated"),
					new RawClient(app, Transport.CLEAR).get("/deferred"),
					new RawClient(app, Transport.CLEAR).get("/answer"),
					new RawClient(app, Transport.CLEAR).upgrade("/ticker"));
			app.awaitEvents("at request", 3).awaitEvent("at stream").awaitEvent("socket opened");
			// The request that asks is one of them
			awaitRemaining(app, 3, 1, 1);
			for (RawClient client : aborted) {
				client.close();
			}
			app.open("request").open("stream");
			assertThat(Http.get(app.port(), "/failing").get().statusCode()).isEqualTo(409);
			awaitRemaining(app, 1, 0, 0);
			app.sigterm().assertExit(0);
		}
	}

	@ParameterizedTest
	@EnumSource
	@Slow
	void immediateShutdownStands(Server server) throws Exception {
		try (ForkedApp app = server.fork()
			.properties("server.shutdown=immediate", "drain.timeout=5m", "drain.ignore=deferred,request")
			.start()) {
			Http.get(app.port(), "/deferred");
			assertThat(app.awaitEvent("at request").sigterm().assertExit(0).output()).contains("Ignored: requests");
		}
	}

	@ParameterizedTest
	@EnumSource(names = { "TOMCAT", "JETTY" })
	void requestThatCallsExitIsNotAwaited(Server server) throws Exception {
		try (ForkedApp app = server.fork(Quitter.class).properties("drain.timeout=5m").start()) {
			CompletableFuture<HttpResponse<String>> other = Http.get(app.port(), "/gated");
			Http.get(app.awaitEvent("at request").port(), "/quit");
			app.awaitEvent("web began").open("request").assertExit(3);
			assertThat(other.get().body()).isEqualTo("done");
		}
	}

	@Test
	@EnabledIfSystemProperty(named = "forked.classpath", matches = ".*3\\.5.*",
			disabledReason = "Only Spring Boot 3.5 has Undertow")
	void undertowDrainsWithoutAnAdapter() throws Exception {
		try (ForkedApp app = Server.TOMCAT.fork().on(Stack.UNDERTOW).start()) {
			List<RawClient> clients = List.of(new RawClient(app, Transport.CLEAR).get("/gated"),
					new RawClient(app, Transport.CLEAR).get("/deferred"));
			app.awaitEvents("at request", 2).sigterm().awaitEvent("web began").open("request");
			for (RawClient client : clients) {
				assertLastAnswer(client, "200", "done");
			}
			assertThat(app.assertExit(0).output()).contains("Undertow started", "(2 requests)");
		}
	}

	@Test
	void beanInAHigherPhaseStillFindsThePortOpen() throws Exception {
		try (ForkedApp app = Server.TOMCAT.fork(Deregistration.class).start()) {
			app.sigterm().awaitEvent("at deregistration");
			assertThat(Http.get(app.port(), "/hello").get().body()).isEqualTo("hello");
			app.open("deregistration").assertExit(0);
		}
	}

	@Test
	void reactiveManagementPortAnswersUntilTheStoresHaveClosed() throws Exception {
		try (ForkedApp app = Server.NETTY.fork(GatedStore.class)
			.with(Stack.ACTUATOR)
			.properties("management.server.port=0", "management.server.address=127.0.0.1",
					"management.endpoints.web.exposure.include=metrics")
			.start()) {
			app.sigterm().awaitEvent("at store");
			assertThat(Http.get(app.managementPort(), "/actuator/metrics/drain.stage?tag=stage:stores").get().body())
				.contains("\"value\":1.0");
			app.open("store").assertExit(0);
		}
	}

	static void awaitRemaining(ForkedApp app, Integer... counts) {
		Awaitility.await()
			.atMost(Fixtures.TIMEOUT)
			.untilAsserted(() -> assertThat(Stream.of("requests", "streams", "websockets")
				.map((resource) -> Integer.valueOf(Http.get(app.port(), "/remaining/" + resource).join().body())))
				.containsExactly(counts));
	}

	private static RawClient used(ForkedApp app, Transport transport) throws Exception {
		RawClient client = new RawClient(app, transport);
		assertThat(client.get("/hello").read().head()).contains(" 200").doesNotContain("connection: close");
		return client;
	}

	private static void assertLastAnswer(RawClient client, String status, String body) throws IOException {
		RawClient.Response response = client.read();
		assertThat(response.head()).startsWith("http/1.1 " + status).contains("connection: close");
		assertThat(response.body()).isEqualTo(body);
		client.awaitClosed();
	}

	@RestController
	static class Quitter {

		@GetMapping("/quit")
		void quit() {
			System.exit(3);
		}

	}

	static class Deregistration {

		@Bean
		Phase registration() {
			return new Phase(Integer.MAX_VALUE, () -> Fixtures.passGate("deregistration"));
		}

	}

}
