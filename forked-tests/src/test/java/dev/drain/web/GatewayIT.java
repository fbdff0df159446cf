package dev.drain.web;

import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

import org.junit.jupiter.api.Test;
import reactor.core.publisher.Flux;
import reactor.core.scheduler.Schedulers;

import org.springframework.context.annotation.Bean;
import org.springframework.http.MediaType;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.reactive.handler.SimpleUrlHandlerMapping;
import org.springframework.web.reactive.socket.WebSocketHandler;

import dev.drain.testing.ForkedApp;
import dev.drain.testing.Http;
import dev.drain.testing.Stack;

import static dev.drain.testing.Fixtures.event;
import static dev.drain.testing.Fixtures.passGate;
import static org.assertj.core.api.Assertions.assertThat;

/**
 * What Spring Cloud Gateway proxies ends like the application's own sockets and streams.
 */
class GatewayIT {

	private static final String ROUTE = "spring.cloud.gateway.server.webflux.routes[0].";

	@Test
	void proxiedSocketsGetTheirAnswersAndStreamsEnd() throws Exception {
		try (ForkedApp backend = ForkedApp.of(Backend.class).on(Stack.NETTY).start();
				ForkedApp gateway = ForkedApp.of()
					.on(Stack.NETTY)
					.with(Stack.GATEWAY)
					.properties(ROUTE + "id=all", ROUTE + "uri=http://127.0.0.1:" + backend.port(),
							ROUTE + "predicates[0]=Path=/**", "drain.web.subscriptions=/events")
					.start()) {
			SocketClient idle = new SocketClient(gateway, Transport.CLEAR, "/socket");
			SocketClient asking = new SocketClient(gateway, Transport.CLEAR, "/socket").send("question");
			CompletableFuture<HttpResponse<String>> events = Http.get(gateway.port(), "/events");
			backend.awaitEvents("connected", 2).awaitEvent("subscribed").awaitEvent("at answer");
			gateway.sigterm();
			assertThat(idle.next()).isEqualTo("close 1001");
			backend.open("answer");
			assertThat(asking.next()).isEqualTo("answer to question");
			assertThat(asking.next()).isEqualTo("close 1001");
			assertThat(events.get().body()).matches("data: ?0\n\n");
			assertThat(gateway.assertExit(0).signalToExit()).isLessThan(Duration.ofSeconds(18));
			backend.awaitEvents("closed with 1001", 2);
		}
	}

	@RestController
	static class Backend {

		@GetMapping(path = "/events", produces = MediaType.TEXT_EVENT_STREAM_VALUE)
		Flux<String> events() {
			return Flux.just("0").concatWith(Flux.never()).doOnSubscribe((subscription) -> event("subscribed"));
		}

		@Bean
		SimpleUrlHandlerMapping sockets() {
			WebSocketHandler handler = (session) -> {
				event("connected");
				session.closeStatus().subscribe((status) -> event("closed with " + status.getCode()));
				return session.send(session.receive()
					.map((message) -> message.getPayloadAsText())
					.publishOn(Schedulers.boundedElastic())
					.map((text) -> {
						passGate("answer");
						return session.textMessage("answer to " + text);
					}));
			};
			return new SimpleUrlHandlerMapping(Map.of("/socket", handler), -1);
		}

	}

}
