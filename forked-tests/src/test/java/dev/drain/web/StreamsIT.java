package dev.drain.web;

import java.time.Duration;
import java.util.List;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import reactor.core.publisher.Flux;

import org.springframework.context.annotation.Bean;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.servlet.function.RouterFunction;
import org.springframework.web.servlet.function.RouterFunctions;
import org.springframework.web.servlet.function.ServerResponse;

import dev.drain.testing.Fixtures;
import dev.drain.testing.ForkedApp;
import dev.drain.testing.Quick;
import dev.drain.testing.Stack;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * Event streams end properly, each when the contract says, and that is no failure.
 */
class StreamsIT {

	@OnEveryServer
	@Quick
	void streamsTimeoutEndsThemWithALastChunk(Server server, Transport transport) throws Exception {
		try (ForkedApp app = server.fork()
			.properties(transport.properties())
			.properties("drain.web.streams.timeout=0s", "drain.timeout=5m")
			.start()) {
			RawClient greeted = new RawClient(app, transport).get("/subscription");
			RawClient silent = new RawClient(app, transport).get("/subscription?greet=false");
			String head = greeted.readHead();
			app.awaitEvents("subscribed", 2).sigterm();
			assertThat(head).contains("transfer-encoding: chunked");
			assertThat(greeted.readBody(head)).isEqualToIgnoringWhitespace("data:hello\n\n");
			assertThat(silent.read().head()).startsWith("http/1.1 200").contains("text/event-stream");
			assertThat(app.assertExit(0).events()).endsWith("pool closed")
				.filteredOn("stream completed"::equals)
				.hasSize(2);
			assertThat(app.output()).contains("(2 ended streams)");
		}
	}

	@Test
	void fluxAndFunctionalStreamsOnSpringMvcEndToo() throws Exception {
		try (ForkedApp app = Server.TOMCAT.fork(OtherStyles.class)
			.with(Stack.NETTY)
			.properties("drain.web.streams.timeout=0s", "drain.timeout=5m")
			.start()) {
			List<RawClient> clients = List.of(new RawClient(app, Transport.CLEAR).get("/flux"),
					new RawClient(app, Transport.CLEAR).get("/functional"));
			app.awaitEvents("subscribed", 2).sigterm();
			for (RawClient client : clients) {
				assertThat(client.read().head()).startsWith("http/1.1 200").contains("text/event-stream");
			}
			assertThat(app.assertExit(0).output()).contains("Tomcat started", "(2 ended streams)");
		}
	}

	@ParameterizedTest
	@EnumSource
	void clientThatDoesNotReadIsDropped(Server server) throws Exception {
		try (ForkedApp app = server.fork().properties("drain.web.streams.timeout=1s", "drain.timeout=5m").start();
				RawClient client = new RawClient(app, Transport.CLEAR).get("/firehose")) {
			assertThat(app.awaitEvent("flooding").sigterm().assertExit(0).signalToExit())
				.isLessThan(Duration.ofSeconds(15));
		}
	}

	@RestController
	static class OtherStyles {

		@GetMapping(path = "/flux", produces = "text/event-stream")
		Flux<String> flux() {
			Fixtures.event("subscribed");
			return Flux.never();
		}

		@Bean
		RouterFunction<ServerResponse> functional() {
			return RouterFunctions.route()
				.GET("/functional", (request) -> ServerResponse.sse((events) -> Fixtures.event("subscribed")))
				.build();
		}

	}

}
