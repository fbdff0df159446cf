package dev.drain.web;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.function.Consumer;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.core.publisher.Flux;

import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.scheduling.TaskScheduler;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.EnableAsync;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.util.function.ThrowingConsumer;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.reactive.handler.SimpleUrlHandlerMapping;
import org.springframework.web.reactive.socket.WebSocketHandler;
import org.springframework.web.servlet.mvc.method.annotation.SseEmitter;
import org.springframework.web.socket.TextMessage;
import org.springframework.web.socket.WebSocketSession;
import org.springframework.web.socket.config.annotation.WebSocketConfigurer;
import org.springframework.web.socket.config.annotation.WebSocketHandlerRegistry;
import org.springframework.web.socket.handler.TextWebSocketHandler;

import dev.drain.testing.BesidePlainBoot;
import dev.drain.testing.Fixtures;
import dev.drain.testing.ForkedApp;
import dev.drain.testing.Ledger;
import dev.drain.testing.Quick;
import dev.drain.testing.Slow;
import dev.drain.testing.Stack;
import dev.drain.testing.Trial;

/**
 * A subscription carries other work's answers to the end, and then ends promptly.
 */
class SubscriptionsIT {

	private static final Duration PROMPTLY = Duration.ofSeconds(15);

	@ParameterizedTest
	@CsvSource({ "TOMCAT, /ask", "TOMCAT, /ask-later", "TOMCAT, /ask-scheduled", "JETTY, /ask", "NETTY, /ask",
			"NETTY, /ask-later" })
	@Quick
	void answerThatTravelsOnASubscriptionIsDelivered(Server server, String path) throws Exception {
		BesidePlainBoot.stop(fork(server).properties("drain.timeout=5s"), (trial) -> {
			trial.expect("answer", open(trial, "/events/1").thenApply((body) -> body.contains("answer")));
			// Its age is what makes it a subscription
			Fixtures.work(5_100);
			trial.request(path).sigtermAt("asked");
		}).assertExit(0);
	}

	@ParameterizedTest
	@CsvSource({ "TOMCAT, /ask-later", "TOMCAT, /ask", "JETTY, /ask", "NETTY, /ask-later" })
	void answerThatTravelsOnAWebSocketIsDelivered(Server server, String path) throws Exception {
		BesidePlainBoot.stop(fork(server), (trial) -> {
			SocketClient client = new SocketClient(trial.app(), Transport.CLEAR, "/push");
			trial.app().awaitEvent("subscribed");
			trial.request(path).sigtermAt("asked");
			trial.expect("answer", CompletableFuture.completedFuture("answer".equals(client.next())));
		}).assertExit(0);
	}

	@ParameterizedTest
	@EnumSource(names = { "TOMCAT", "JETTY" })
	@Slow
	void workThatLeavingSubscribersStartIsFinished(Server server) throws Exception {
		BesidePlainBoot
			.stop(fork(server).sources(Tabs.class).properties("drain.timeout=20s", "drain.web.subscriptions=/tab/*"),
					(trial) -> {
						for (int user = 0; user < 100; user++) {
							open(trial, "/tab/" + user);
						}
						open(trial, "/tab/0");
						trial.app().sigterm();
					})
			.assertExit(0)
			.app()
			.awaitEvents("left", 101);
	}

	@Test
	@Slow
	void streamThatASecondTabReplacesIsNotTakenForAnAnswer() throws Exception {
		// As an answer, it would be cut with exit code 1
		BesidePlainBoot.stop(fork(Server.TOMCAT).sources(Tabs.class).properties("drain.timeout=10s"), (trial) -> {
			try (RawClient first = new RawClient(trial.app(), Transport.CLEAR).get("/tab/1")) {
				String head = first.readHead();
				open(trial, "/tab/1");
				first.readBody(head);
			}
			trial.app().sigterm();
		}).assertExit(143);
	}

	@ParameterizedTest
	@ValueSource(strings = { "NETTY", "TOMCAT", "JETTY" })
	void youngStreamsThatAreListedEndPromptly(Server server) throws Exception {
		BesidePlainBoot.stop(fork(server).sources(Feeds.class)
			.with(Stack.REACTOR)
			.properties("heartbeat=200", "drain.web.subscriptions=/comments,/events/*"), (trial) -> {
				open(trial, "/comments");
				// Its heartbeat is data, but comes from a periodic task
				open(trial, "/events/1");
				trial.app().sigterm();
			}).assertExit(0).assertFasterThan(PROMPTLY);
	}

	/**
	 * Plain Spring Boot waits out the phase for any open stream, so its phase is short.
	 */
	private static ForkedApp.Builder fork(Server server) {
		return server.fork(Channel.class, (server != Server.NETTY) ? OnServlet.class : OnNetty.class)
			.properties("spring.lifecycle.timeout-per-shutdown-phase=${phase-${drain.enabled:true}}", "phase-false=2s",
					"phase-true=20s");
	}

	/**
	 * Open a stream, and return what it has carried by its end, however that comes.
	 */
	static CompletableFuture<String> open(Trial trial, String path) throws Exception {
		int before = Collections.frequency(trial.app().events(), "subscribed");
		RawClient client = new RawClient(trial.app(), Transport.CLEAR).get(path);
		trial.app().awaitEvents("subscribed", before + 1);
		return CompletableFuture.supplyAsync(client::readToLastChunk, (action) -> new Thread(action).start());
	}

	@RestController
	@EnableScheduling
	static class Channel {

		private final List<Consumer<String>> senders = new CopyOnWriteArrayList<>();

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

	/**
	 * Keeps one emitter for each user, and notes in the background when one ends.
	 */
	@RestController
	@EnableAsync
	@Import(Presence.class)
	static class Tabs {

		private final Map<String, SseEmitter> emitters = new ConcurrentHashMap<>();

		@Autowired
		private Presence presence;

		@GetMapping("/tab/{user}")
		SseEmitter tab(@PathVariable String user) throws IOException {
			SseEmitter emitter = new SseEmitter();
			emitter.onCompletion(() -> {
				Ledger.accept(user);
				this.presence.leave(user);
			});
			emitter.send("hello");
			Optional.ofNullable(this.emitters.put(user, emitter)).ifPresent(SseEmitter::complete);
			Fixtures.event("subscribed");
			return emitter;
		}

	}

	static class Presence {

		@Async("applicationTaskExecutor")
		void leave(String user) {
			Fixtures.work(300);
			Ledger.finish(user);
			Fixtures.event("left");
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
