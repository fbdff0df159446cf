package dev.drain.web;

import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.core.publisher.Mono;

import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.context.request.async.DeferredResult;
import org.springframework.web.servlet.ModelAndView;

import dev.drain.testing.Advice;
import dev.drain.testing.EveryCase;
import dev.drain.testing.Fixtures;
import dev.drain.testing.ForkedApp;
import dev.drain.testing.Http;
import dev.drain.testing.Ledger;
import dev.drain.testing.Quick;
import dev.drain.testing.Slow;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * A long poll ends with the answer that its client expects, and a slow answer finishes.
 */
class LongPollsIT {

	private static final Duration PROMPTLY = Duration.ofSeconds(10);

	@ParameterizedTest
	@CsvSource({ "TOMCAT, 304", "NETTY, 503", "JETTY, 304" })
	@Quick
	@EveryCase
	void listedPollEndsAtOnce(Server server, int status) throws Exception {
		try (ForkedApp app = fork(server)
			.properties("drain.web.subscriptions=/other, changes/**", "server.servlet.context-path=/config",
					"spring.webflux.base-path=/config")
			.start()) {
			CompletableFuture<HttpResponse<String>> poll = Http.get(app.port(), "/config/changes/shop");
			assertThat(app.awaitEvent("polling").sigterm().assertExit(0).signalToExit()).isLessThan(PROMPTLY);
			assertThat(poll.get().statusCode()).isEqualTo(status);
			assertThat(app.output()).contains("1 ended long poll");
		}
	}

	@ParameterizedTest
	@EnumSource(names = { "TOMCAT", "JETTY" })
	void pollOfAnEndpointThatHasTimedOutEndsAtOnce(Server server) throws Exception {
		try (ForkedApp app = fork(server).start(); RawClient client = new RawClient(app, Transport.CLEAR)) {
			// On one connection, so that the first has ended on the server too
			assertThat(client.get("/changes/shop?millis=100").readHead()).startsWith("http/1.1 304");
			client.get("/changes/billing");
			assertThat(app.awaitEvents("polling", 2).sigterm().assertExit(0).signalToExit()).isLessThan(PROMPTLY);
			assertThat(client.readHead()).startsWith("http/1.1 304");
			assertThat(app.events()).filteredOn("timed out"::equals).hasSize(2);
		}
	}

	@Test
	@Slow
	void futureFinishesThoughAnEarlierOneTimedOut() throws Exception {
		try (ForkedApp app = fork(Server.TOMCAT).properties("spring.mvc.async.request-timeout=5s").start()) {
			assertThat(Http.get(app.port(), "/report").get().statusCode()).isEqualTo(503);
			CompletableFuture<HttpResponse<String>> report = Http.get(app.port(), "/report");
			app.awaitEvents("computing", 2).sigterm().assertExit(0);
			assertThat(report.get().body()).isEqualTo("report");
		}
	}

	@Test
	void forwardedPollIsListedByItsMapping() throws Exception {
		try (ForkedApp app = fork(Server.TOMCAT).properties("drain.web.subscriptions=/changes/{application}").start()) {
			CompletableFuture<HttpResponse<String>> poll = Http.get(app.port(), "/old");
			app.awaitEvent("polling").sigterm().assertExit(0);
			assertThat(poll.get().statusCode()).isEqualTo(304);
		}
	}

	@Test
	void pollThatHasOutlivedTheTimeoutEndsButASlowFutureFinishes() throws Exception {
		try (ForkedApp app = fork(Server.TOMCAT).properties("drain.timeout=6s").start()) {
			CompletableFuture<HttpResponse<String>> poll = Http.get(app.port(), "/changes/shop");
			CompletableFuture<HttpResponse<String>> report = Http.get(app.port(), "/report");
			app.awaitEvent("polling").awaitEvent("computing");
			Fixtures.work(6_100);
			app.sigterm().assertExit(0);
			assertThat(poll.get().statusCode()).isEqualTo(304);
			assertThat(report.get().body()).isEqualTo("report");
		}
	}

	@ParameterizedTest
	@EnumSource(names = { "NETTY", "TOMCAT" })
	void listedPollGetsTheChangeThatARequestInFlightPublishes(Server server) throws Exception {
		try (ForkedApp app = fork(server).properties("drain.web.subscriptions=/changes/*").start();
				RawClient publisher = new RawClient(app, Transport.CLEAR)) {
			CompletableFuture<HttpResponse<String>> poll = Http.get(app.port(), "/changes/shop");
			publisher.send("POST /publish HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Length: 0\r\n\r\n");
			app.awaitEvent("polling").awaitEvent("computing").sigterm().assertExit(0);
			assertThat(poll.get().body()).isEqualTo("changed");
			assertThat(publisher.readHead()).startsWith("http/1.1 200");
		}
	}

	@Test
	void postToAListedPathFinishes() throws Exception {
		try (ForkedApp app = fork(Server.NETTY).properties("drain.web.subscriptions=/**").start();
				RawClient publisher = new RawClient(app, Transport.CLEAR)) {
			publisher.send("POST /publish HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Length: 0\r\n\r\n");
			app.awaitEvent("computing").sigterm().assertExit(0);
			assertThat(publisher.readHead()).startsWith("http/1.1 200");
		}
	}

	@ParameterizedTest
	@EnumSource
	@Slow
	void unknownPollFailsTheStopUntilTheAdviceIsApplied(Server server) throws Exception {
		ForkedApp.Builder service = fork(server).properties("drain.timeout=6s");
		String advice = Advice.settingIn(stopWhilePolling(service, 1), "drain.web.subscriptions");
		assertThat(advice).isEqualTo("drain.web.subscriptions=/changes/{application}");
		stopWhilePolling(service.properties(advice), 0);
	}

	@ParameterizedTest
	@EnumSource
	void ignoredRequestsAreNotAwaited(Server server) throws Exception {
		stopWhilePolling(fork(server).properties("drain.ignore=requests"), 0);
	}

	@ParameterizedTest
	@ValueSource(strings = { "GET /changes", "/changes/{application", "/changes?since=1" })
	void entryThatIsNoPathPatternIsRefused(String entry) throws Exception {
		try (ForkedApp app = fork(Server.TOMCAT).properties("drain.web.subscriptions=" + entry).launch()) {
			assertThat(app.assertExit(1).output())
				.contains("drain.web.subscriptions has '" + entry + "', which is not a path pattern");
		}
	}

	private static String stopWhilePolling(ForkedApp.Builder service, int code) throws Exception {
		try (ForkedApp app = service.start()) {
			Http.get(app.port(), "/changes/shop");
			assertThat(app.awaitEvent("polling").sigterm().assertExit(code).signalToExit()).as(app::output)
				.isLessThan(PROMPTLY);
			return app.output();
		}
	}

	private static ForkedApp.Builder fork(Server server) {
		return server.fork(Changes.class, (server != Server.NETTY) ? OnServlet.class : OnNetty.class);
	}

	@RestController
	static class Changes {

		final CompletableFuture<String> change = new CompletableFuture<>();

		@GetMapping("/report")
		CompletableFuture<String> report() {
			return CompletableFuture.supplyAsync(() -> {
				Fixtures.event("computing");
				Ledger.workIntoTheStop(1_000);
				return "report";
			}, (task) -> Fixtures.daemon("report", task::run));
		}

		@PostMapping("/publish")
		CompletableFuture<Boolean> publish() {
			return report().thenApply((report) -> this.change.complete("changed"));
		}

	}

	@RestController
	static class OnServlet {

		@Autowired
		private Changes changes;

		@GetMapping("/old")
		ModelAndView old() {
			return new ModelAndView("forward:/changes/shop");
		}

		@GetMapping("/changes/{application}")
		DeferredResult<ResponseEntity<String>> poll(@RequestParam(defaultValue = "60000") long millis) {
			DeferredResult<ResponseEntity<String>> result = new DeferredResult<>(millis,
					ResponseEntity.status(HttpStatus.NOT_MODIFIED).build());
			result.onTimeout(() -> Fixtures.event("timed out"));
			this.changes.change.thenAccept((change) -> result.setResult(ResponseEntity.ok(change)));
			Fixtures.event("polling");
			return result;
		}

	}

	@RestController
	static class OnNetty {

		@Autowired
		private Changes changes;

		@GetMapping("/changes/{application}")
		Mono<String> poll() {
			Fixtures.event("polling");
			return Mono.fromFuture(this.changes.change, true);
		}

	}

}
