package dev.drain.web;

import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.function.Consumer;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import reactor.core.publisher.Flux;

import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.context.annotation.Bean;
import org.springframework.scheduling.TaskScheduler;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.util.function.ThrowingConsumer;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.reactive.handler.SimpleUrlHandlerMapping;
import org.springframework.web.reactive.socket.WebSocketHandler;
import org.springframework.web.servlet.mvc.method.annotation.SseEmitter;
import org.springframework.web.socket.TextMessage;
import org.springframework.web.socket.WebSocketSession;
import org.springframework.web.socket.config.annotation.WebSocketConfigurer;
import org.springframework.web.socket.config.annotation.WebSocketHandlerRegistry;
import org.springframework.web.socket.handler.TextWebSocketHandler;

import dev.drain.testing.BesideStock;
import dev.drain.testing.Fixtures;
import dev.drain.testing.ForkedApp;
import dev.drain.testing.Http;
import dev.drain.testing.Ledger;
import dev.drain.testing.Quick;
import dev.drain.testing.Trial;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * A subscription carries other work's answers to the end, and then ends at once.
 */
class SubscriptionsIT {

	private static final String SHORT_FOR_STOCK = "spring.lifecycle.timeout-per-shutdown-phase=3s";

	@ParameterizedTest
	@CsvSource({ "TOMCAT, /ask", "TOMCAT, /ask-later", "TOMCAT, /ask-scheduled", "JETTY, /ask", "NETTY, /ask",
			"NETTY, /ask-later" })
	@Quick
	void answerThatTravelsOnAnOldSilentStreamIsDelivered(Server server, String path) throws Exception {
		BesideStock.stop(fork(server).properties("drain.timeout=5s"), (trial) -> {
			trial.expect("answer", open(trial, "/events/1").thenApply((body) -> body.contains("answer")));
			// Its age is what makes it a subscription
			Fixtures.work(5_100);
			trial.request(path).sigtermAt("asked");
		}).assertExit(0);
	}

	@ParameterizedTest
	@EnumSource
	void answerThatTravelsOnAWebSocketIsDelivered(Server server) throws Exception {
		BesideStock.stop(fork(server), (trial) -> {
			SocketClient client = new SocketClient(trial.app(), Transport.CLEAR, "/push");
			trial.app().awaitEvent("subscribed");
			trial.request("/ask").sigtermAt("asked");
			trial.expect("answer", CompletableFuture.completedFuture("answer".equals(client.next())));
		}).assertExit(0);
	}

	@ParameterizedTest
	@EnumSource
	void oldAndYoungStreamsWithAHeartbeatEndAtOnce(Server server) throws Exception {
		try (ForkedApp app = fork(server).properties("drain.timeout=10s", "heartbeat=200").start();
				RawClient old = new RawClient(app, Transport.CLEAR).get("/events/1")) {
			// A client that goes away is no stream that has finished by itself
			try (RawClient gone = new RawClient(app, Transport.CLEAR).get("/events/2")) {
				gone.readHead();
			}
			Fixtures.work(10_100);
			try (RawClient young = new RawClient(app, Transport.CLEAR).get("/events/3")) {
				app.awaitEvents("subscribed", 3).sigterm();
				assertThat(List.of(old.read().head(), young.read().head())).allMatch((head) -> head.contains(" 200"));
				assertThat(app.assertExit(0).signalToExit()).isLessThan(Duration.ofSeconds(5));
			}
		}
	}

	@ParameterizedTest
	@EnumSource
	void oldAnswerGetsItsTimeOnAnEndpointWhoseStreamsFinish(Server server) throws Exception {
		BesideStock.stop(fork(server).properties("drain.timeout=5s"), (trial) -> {
			CompletableFuture<String> earlier = open(trial, "/events/1");
			Http.get(trial.app().port(), "/finish").join();
			earlier.join();
			trial.expect("answer", open(trial, "/events/2").thenApply((body) -> body.contains("answer")));
			Fixtures.work(5_100);
			Http.get(trial.app().port(), "/finish-later").join();
			trial.sigtermAt("asked");
		}).assertExit(0);
	}

	@ParameterizedTest
	@EnumSource
	void answerThatIsCutExitsOne(Server server) throws Exception {
		BesideStock.stop(fork(server), (trial) -> {
			CompletableFuture<String> earlier = open(trial, "/events/1");
			Http.get(trial.app().port(), "/finish").join();
			earlier.join();
			trial.expect("answer", open(trial, "/events/2").thenApply((body) -> body.contains("answer")));
			trial.app().sigterm();
		}).assertExit(1);
	}

	private static ForkedApp.Builder fork(Server server) {
		return server.fork(Channel.class, (server != Server.NETTY) ? OnServlet.class : OnNetty.class)
			.properties(SHORT_FOR_STOCK);
	}

	/**
	 * Open a stream, and return what it has carried by its end, however that comes.
	 */
	private static CompletableFuture<String> open(Trial trial, String path) throws Exception {
		int before = Collections.frequency(trial.app().events(), "subscribed");
		RawClient client = new RawClient(trial.app(), Transport.CLEAR).get(path);
		trial.app().awaitEvents("subscribed", before + 1);
		return CompletableFuture.supplyAsync(client::readToLastChunk, (action) -> new Thread(action).start());
	}

	@RestController
	@EnableScheduling
	static class Channel {

		private final List<Consumer<String>> senders = new CopyOnWriteArrayList<>();

		private final List<Runnable> finishers = new CopyOnWriteArrayList<>();

		@Autowired
		@Qualifier("applicationTaskExecutor")
		private Executor executor;

		@Autowired
		@Qualifier("taskScheduler")
		private TaskScheduler scheduler;

		void subscribe(Consumer<String> sender, Runnable finisher) {
			this.senders.add((text) -> {
				try {
					sender.accept(text);
				}
				catch (RuntimeException ex) {
					finisher.run();
				}
			});
			this.finishers.add(finisher);
			Fixtures.event("subscribed");
		}

		@GetMapping("/ask")
		CompletableFuture<String> ask() {
			return CompletableFuture.runAsync(this::answer, (action) -> Fixtures.daemon("answer", action::run))
				.thenApply((sent) -> "sent");
		}

		@GetMapping("/ask-later")
		void askLater() {
			this.executor.execute(this::answer);
		}

		@GetMapping("/ask-scheduled")
		void askScheduled() {
			this.scheduler.schedule(this::answer, Instant.now());
		}

		@GetMapping("/finish")
		void finish() {
			this.finishers.forEach(Runnable::run);
		}

		@GetMapping("/finish-later")
		void finishLater() {
			Fixtures.daemon("answer", () -> {
				answer();
				finish();
			});
		}

		private void answer() {
			Fixtures.event("asked");
			Ledger.workIntoTheStop(300);
			this.senders.forEach((sender) -> sender.accept("answer"));
		}

		@Scheduled(fixedRateString = "${heartbeat:1h}", initialDelayString = "${heartbeat:1h}")
		void beat() {
			this.senders.forEach((sender) -> sender.accept("beat"));
		}

	}

	@RestController
	static class OnServlet implements WebSocketConfigurer {

		@Autowired
		private Channel channel;

		@GetMapping("/events/{user}")
		SseEmitter events() {
			SseEmitter emitter = new SseEmitter();
			this.channel.subscribe(ThrowingConsumer.<String>of(emitter::send), emitter::complete);
			return emitter;
		}

		@Override
		public void registerWebSocketHandlers(WebSocketHandlerRegistry registry) {
			registry.addHandler(new TextWebSocketHandler() {

				@Override
				public void afterConnectionEstablished(WebSocketSession session) {
					OnServlet.this.channel.subscribe(
							ThrowingConsumer.of((text) -> session.sendMessage(new TextMessage(text))),
							Thread::onSpinWait);
				}

			}, "/push");
		}

	}

	@RestController
	static class OnNetty {

		@Autowired
		private Channel channel;

		@GetMapping(path = "/events/{user}", produces = "text/event-stream")
		Flux<String> events() {
			return Flux.create((sink) -> this.channel.subscribe(sink::next, sink::complete));
		}

		@Bean
		SimpleUrlHandlerMapping push() {
			WebSocketHandler handler = (session) -> session.send(events().map(session::textMessage));
			return new SimpleUrlHandlerMapping(Map.of("/push", handler), -2);
		}

	}

}
