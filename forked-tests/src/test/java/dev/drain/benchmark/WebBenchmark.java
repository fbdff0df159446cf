package dev.drain.benchmark;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.StringJoiner;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;

import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import reactor.core.publisher.Flux;

import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.servlet.mvc.method.annotation.SseEmitter;

import dev.drain.testing.Fixtures;
import dev.drain.testing.ForkedApp;
import dev.drain.web.RawClient;
import dev.drain.web.Server;
import dev.drain.web.Transport;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * What the starter costs a web application, and what it saves.
 */
@Isolated
@Execution(ExecutionMode.SAME_THREAD)
@Timeout(value = 1, unit = TimeUnit.HOURS)
class WebBenchmark {

	@ParameterizedTest
	@EnumSource
	void lastResponseToExit(Server server) throws Exception {
		Random random = new Random(1);
		Comparison.run("Last response to exit, " + server, "ms", 9, (enabled) -> {
			try (ForkedApp app = server.fork(Slow.class).jvmOptions("-Ddeaf=true").properties(enabled).start();
					RawClient client = new RawClient(app, Transport.CLEAR)) {
				// At a random point of plain Spring Boot's polling
				client.get("/slow?millis=" + (1_000 + random.nextInt(100)));
				app.awaitEvent("working").sigterm();
				assertThat(client.read().body()).isEqualTo("done");
				long answered = System.nanoTime();
				app.awaitExit();
				return (System.nanoTime() - answered) / 1e6;
			}
		});
	}

	@ParameterizedTest
	@EnumSource(names = { "TOMCAT", "NETTY" })
	void streamsWithAHeartbeat(Server server) throws Exception {
		Comparison.run("Signal to exit, an old and a young event stream, " + server, "ms", 3, (enabled) -> {
			// Both have 6 s, so that the stream is old sooner
			try (ForkedApp app = server
				.fork((server != Server.NETTY) ? ServletHeartbeats.class : ReactiveHeartbeats.class)
				.jvmOptions("-Ddeaf=true")
				.properties(enabled, "drain.timeout=6s", "spring.lifecycle.timeout-per-shutdown-phase=6s")
				.start(); RawClient old = new RawClient(app, Transport.CLEAR)) {
				old.get("/beats").readHead();
				Fixtures.work(6_100);
				try (RawClient young = new RawClient(app, Transport.CLEAR)) {
					young.get("/beats").readHead();
					return Comparison.signalToExit(app);
				}
			}
		});
	}

	/**
	 * Plain Spring Boot would wait out its timeout for the streams, so there is nothing
	 * to compare.
	 */
	@ParameterizedTest
	@EnumSource
	void openConnections(Server server) throws Exception {
		StringJoiner row = new StringJoiner(" | ", "| " + server + " | ", " |");
		for (int count : List.of(500, 5_000)) {
			List<Double> times = new ArrayList<>();
			List<Double> heap = new ArrayList<>();
			while (times.size() < 3) {
				times.add(drain(server, count, heap));
			}
			row.add(Comparison.spread(times, "ms")).add(Comparison.spread(heap, "MB"));
		}
		System.out.println(row);
	}

	private static double drain(Server server, int count, List<Double> heap) throws Exception {
		try (ForkedApp app = server.fork()
			.jvmOptions("-Ddeaf=true")
			.properties("drain.web.streams.timeout=0s")
			.start()) {
			List<RawClient> clients = new ArrayList<>();
			List<RawClient> sockets = new ArrayList<>();
			for (int i = 0; i < count; i++) {
				RawClient client = new RawClient(app, Transport.CLEAR);
				clients.add(client);
				switch (i % 3) {
					case 0 -> client.get("/hello").read();
					case 1 -> client.get("/subscription").readHead();
					default -> sockets.add(client.upgrade("/socket"));
				}
			}
			heap.add(Comparison.liveHeapMegabytes(app.awaitEvents("socket opened", sockets.size())));
			app.sigterm();
			for (RawClient socket : sockets) {
				assertThat(socket.read(4)).as("close code 1001").startsWith("\u0088").endsWith("\u0003é");
				socket.close();
			}
			app.assertExit(0);
			for (RawClient client : clients) {
				client.close();
			}
			return app.signalToExit().toNanos() / 1e6;
		}
	}

	@RestController
	static class Slow {

		@GetMapping("/slow")
		CompletableFuture<String> slow(@RequestParam long millis) {
			Fixtures.event("working");
			return new CompletableFuture<String>().completeOnTimeout("done", millis, TimeUnit.MILLISECONDS);
		}

	}

	@RestController
	@EnableScheduling
	static class ServletHeartbeats {

		private final List<SseEmitter> emitters = new CopyOnWriteArrayList<>();

		@GetMapping("/beats")
		SseEmitter beats() {
			SseEmitter emitter = new SseEmitter();
			emitter.onCompletion(() -> this.emitters.remove(emitter));
			this.emitters.add(emitter);
			return emitter;
		}

		@Scheduled(fixedRate = 1_000)
		void beat() throws IOException {
			for (SseEmitter emitter : this.emitters) {
				emitter.send("beat");
			}
		}

	}

	@RestController
	static class ReactiveHeartbeats {

		@GetMapping(path = "/beats", produces = "text/event-stream")
		Flux<Long> beats() {
			return Flux.interval(Duration.ofSeconds(1));
		}

	}

}
