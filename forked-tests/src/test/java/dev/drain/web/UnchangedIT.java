package dev.drain.web;

import java.io.IOException;
import java.time.Duration;
import java.util.stream.IntStream;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.http.server.reactive.AbstractServerHttpResponse;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.servlet.mvc.method.annotation.ResponseBodyEmitter;
import org.springframework.web.servlet.mvc.method.annotation.SseEmitter;

import dev.drain.testing.BesidePlainBoot;
import dev.drain.testing.Fixtures;
import dev.drain.testing.ForkedApp;
import dev.drain.testing.Ledger;
import dev.drain.testing.Slow;
import dev.drain.testing.Stack;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * Tracking changes nothing that a handler can tell, and outlives no request.
 */
class UnchangedIT {

	@ParameterizedTest
	@EnumSource(names = { "TOMCAT", "JETTY" })
	void emittersWhoseClientsResetBeforeTheFirstWriteAreFreed(Server server) throws Exception {
		try (ForkedApp app = server.fork(Emitters.class).start()) {
			for (int i = 0; i < 100; i++) {
				RawClient client = new RawClient(app, Transport.CLEAR).get("/emitter?sse=" + (i % 2 == 0));
				app.awaitEvents("at reset", i + 1);
				client.reset();
			}
			app.open("reset");
			// The request that asks is the one
			RequestsIT.awaitRemaining(app, 1, 0, 0);
			assertThat(app.sigterm().assertExit(0).signalToExit()).isLessThan(Duration.ofSeconds(10));
		}
	}

	@Test
	void handlerCanCastTheReactiveResponse() throws Exception {
		BesidePlainBoot.stop(Server.NETTY.fork(Reactive.class), (trial) -> trial.request("/cast").sigtermAt("cast"))
			.assertExit(0);
	}

	@ParameterizedTest
	@ValueSource(booleans = { false, true })
	@Slow
	void workThatAReactiveHandlerStartsFinishesInNettysQuietPeriod(boolean managementPort) throws Exception {
		BesidePlainBoot
			.stop(ForkedApp.of(Background.class)
				.on(Stack.NETTY)
				.with(Stack.ACTUATOR, Stack.JDBC)
				.properties(!managementPort ? new String[0]
						: new String[] { "management.server.port=0", "management.server.address=127.0.0.1" }),
					(trial) -> trial.request("/start").sigtermAt("accepted 9"))
			.assertExit(0);
	}

	@RestController
	static class Emitters {

		@GetMapping("/emitter")
		ResponseBodyEmitter emitter(@RequestParam boolean sse) throws IOException {
			Fixtures.passGate("reset");
			ResponseBodyEmitter emitter = sse ? new SseEmitter() : new ResponseBodyEmitter();
			emitter.send("hello");
			return emitter;
		}

	}

	@RestController
	static class Reactive {

		@GetMapping("/cast")
		String cast(ServerWebExchange exchange) {
			Fixtures.event("cast");
			return ((AbstractServerHttpResponse) exchange.getResponse()).getNativeResponse().toString();
		}

	}

	@RestController
	static class Background {

		@Autowired
		private JdbcTemplate jdbc;

		@GetMapping("/start")
		void start() {
			IntStream.range(0, 10).forEach((i) -> {
				Mono.fromRunnable(() -> {
					Ledger.workIntoTheStop(500);
					this.jdbc.execute("select 1");
					Ledger.finish(i);
				}).subscribeOn(Schedulers.boundedElastic()).subscribe();
				Ledger.accept(i);
			});
		}

	}

}
