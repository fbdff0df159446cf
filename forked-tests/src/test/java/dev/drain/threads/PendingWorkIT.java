package dev.drain.threads;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

import com.jayway.jsonpath.JsonPath;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import jakarta.annotation.PreDestroy;
import kotlin.Unit;
import kotlinx.coroutines.BuildersKt;
import kotlinx.coroutines.CoroutineScope;
import kotlinx.coroutines.CoroutineScopeKt;
import kotlinx.coroutines.CoroutineStart;
import kotlinx.coroutines.DelayKt;
import kotlinx.coroutines.Dispatchers;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;
import reactor.util.retry.Retry;

import org.springframework.beans.factory.annotation.Value;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.context.event.EventListener;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.scheduling.TaskScheduler;
import org.springframework.scheduling.concurrent.ThreadPoolTaskScheduler;
import org.springframework.util.function.ThrowingConsumer;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.reactive.function.client.WebClient;

import dev.drain.testing.BesidePlainBoot;
import dev.drain.testing.EveryCase;
import dev.drain.testing.Fixtures;
import dev.drain.testing.ForkedApp;
import dev.drain.testing.Http;
import dev.drain.testing.Ledger;
import dev.drain.testing.Quick;
import dev.drain.testing.Stack;
import dev.drain.testing.Trial;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * Work that holds no thread finishes: reactive chains, coroutines and timers.
 */
class PendingWorkIT {

	/**
	 * Longer than Netty's quiet period, in which plain Spring Boot finishes some of it.
	 */
	private static final Duration LATER = Duration.ofSeconds(3);

	private static final Duration LESS_THAN_A_STALL = Duration.ofSeconds(6);

	@ParameterizedTest
	@EnumSource(names = { "TOMCAT", "NETTY" })
	@Quick
	void chainsThatARequestDoesNotAwaitFinish(Stack server) throws Exception {
		ForkedApp.Builder application = ForkedApp.of(Chains.class, Mailer.class).on(server).with(Stack.WEB_CLIENT);
		Trial trial = BesidePlainBoot.stop(application, (run) -> run.request("/order").sigtermAt("arrived"));
		assertThat(trial.assertExit(0).finished()).contains("delay", "retry", "future", "call", "rail", "event");
	}

	@Test
	void endlessSubscriptionCostsOneStallAndIsNamedByItsLine() throws Exception {
		try (ForkedApp app = ForkedApp.of(Endless.class)
			.on(Stack.TOMCAT)
			.with(Stack.REACTOR, Stack.ACTUATOR)
			.properties("drain.stall-timeout=6s", "management.endpoints.web.exposure.include=drain,metrics")
			.start()) {
			app.open(Ledger.ARRIVAL).awaitEvent("arrived");
			String origin = Endless.class.getName() + ".follow(PendingWorkIT.java:";
			assertThat(JsonPath.<List<String>>read(Http.get(app.port(), "/actuator/drain").join().body(),
					"$.pending[*].origin"))
				.singleElement()
				.asString()
				.startsWith(origin);
			String meter = Http
				.get(app.port(), "/actuator/metrics/drain.work.remaining?tag=resource:reactorSubscriptions")
				.join()
				.body();
			assertThat(JsonPath.<Double>read(meter, "$.measurements[0].value")).isOne();
			assertThat(app.sigterm().assertExit(143).output()).contains(
					"after 5s: reactorSubscriptions has 1 subscription from " + origin,
					"Cannot vouch for 1 subscription from " + origin);
			assertThat(app.signalToExit()).isLessThan(Duration.ofSeconds(11));
		}
	}

	@ParameterizedTest
	@ValueSource(strings = { "bean", "field", "decorated" })
	@EveryCase
	void retryAndTheRetryThatItSchedulesRun(String scheduler) throws Exception {
		Trial trial = BesidePlainBoot
			.stop(ForkedApp.of(Retries.class, Mailer.class).properties("scheduler=" + scheduler));
		assertThat(trial.assertExit(0).assertFasterThan(LESS_THAN_A_STALL).finished()).containsExactly("retry");
		assertThat(trial.app().events()).doesNotContain("cron");
	}

	@Test
	void pollerThatWasRunningAsStartUpEndedIsNotTakenForARetry() throws Exception {
		try (ForkedApp app = ForkedApp.of(Poller.class).start()) {
			app.open("first run").awaitEvent("rescheduled");
			assertThat(app.sigterm().assertExit(0).events()).doesNotContain("second run");
		}
	}

	@Test
	void coroutineInABeansScopeFinishesBesideOneFromStartUp() throws Exception {
		Trial trial = BesidePlainBoot.stop(ForkedApp.of(Suspended.class).with(Stack.KOTLIN));
		assertThat(trial.assertExit(0).assertFasterThan(LESS_THAN_A_STALL).finished()).containsExactly("coroutine");
		assertThat(trial.app().output()).containsSubsequence("Left running: ",
				"1 coroutine from " + Suspended.class.getName());
	}

	@Test
	void batchThatAConsumerHoldsInATimedPollIsFlushed() throws Exception {
		Trial trial = BesidePlainBoot.stop(ForkedApp.of(Mailer.class, Batcher.class));
		assertThat(trial.assertExit(0).assertFasterThan(LESS_THAN_A_STALL).finished()).hasSize(3);
	}

	@Test
	void pollThatOutlastsTheStallTimeoutGives143() throws Exception {
		Trial trial = BesidePlainBoot
			.stop(ForkedApp.of(Mailer.class, Batcher.class).properties("poll=60000", "drain.stall-timeout=1s"));
		assertThat(trial.assertExit(143).app().output()).contains("Batcher.collect");
	}

	@RestController
	static class Chains {

		private final Mailer mailer;

		private final WebClient partner;

		private final ApplicationEventPublisher events;

		Chains(Mailer mailer, ApplicationEventPublisher events) throws IOException {
			this.mailer = mailer;
			this.events = events;
			HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
			// No thread waits for the answer, here either
			server.createContext("/",
					(exchange) -> CompletableFuture.delayedExecutor(LATER.toMillis() + 500, TimeUnit.MILLISECONDS)
						.execute(() -> ThrowingConsumer.<HttpExchange>of(Chains::answer).accept(exchange)));
			server.start();
			this.partner = WebClient.create("http://127.0.0.1:" + server.getAddress().getPort());
		}

		private static void answer(HttpExchange exchange) throws IOException {
			exchange.sendResponseHeaders(204, -1);
			exchange.close();
		}

		@GetMapping("/order")
		String order() {
			Mono.delay(LATER).then(mail("delay")).subscribe();
			AtomicInteger attempts = new AtomicInteger();
			Flux.defer(() -> (attempts.incrementAndGet() < 4) ? Flux.error(new IOException()) : Flux.empty())
				.retryWhen(Retry.fixedDelay(3, LATER.dividedBy(3)))
				.thenMany(mail("retry"))
				.subscribe();
			Mono.delay(LATER.plusSeconds(1)).then(mail("rail")).flux().parallel(2).subscribe();
			Mono.delay(LATER).then(mail("future")).toFuture();
			this.partner.get().retrieve().toBodilessEntity().then(mail("call")).subscribe();
			this.events.publishEvent(new Ordered("event"));
			Fixtures.event("arrived");
			return "accepted";
		}

		// It ends last, so that the wait for another chain does not cover it
		@EventListener
		Mono<Object> on(Ordered event) {
			return Mono.delay(LATER.plusSeconds(4)).then(mail(event.id()));
		}

		private Mono<Object> mail(String id) {
			return Mono.fromRunnable(this.mailer.mail(id, 0)).subscribeOn(Schedulers.boundedElastic());
		}

	}

	record Ordered(String id) {

	}

	static class Endless {

		Endless() {
			follow();
			Ledger.onArrival(this::follow);
		}

		private void follow() {
			Flux.interval(Duration.ofSeconds(1)).subscribe();
		}

	}

	static class Retries {

		private final ThreadPoolTaskScheduler scheduler = new ThreadPoolTaskScheduler();

		private final Report report = new Report(new AtomicInteger());

		Retries(Mailer mailer, @Value("${scheduler}") String kind, GenericApplicationContext context) {
			if (kind.equals("decorated")) {
				this.scheduler.setTaskDecorator((task) -> task::run);
			}
			if (!kind.equals("field")) {
				context.registerBean("scheduler", ThreadPoolTaskScheduler.class, () -> this.scheduler);
				context.getBean("scheduler");
			}
			else {
				this.scheduler.initialize();
			}
			// Neither of these is awaited, though each is a one-time task that is due
			// soon
			this.scheduler.schedule(this.report, (trigger) -> Instant.now().plusSeconds(8));
			new Tick(this.scheduler).start();
			// This must not hide the retries, though they share its class and its lambda
			later(() -> Fixtures.event("cron"), Duration.ofHours(1));
			Ledger.onArrival(() -> {
				this.report.state().incrementAndGet();
				retry(mailer.mail("retry", 0), 2);
			});
		}

		private void retry(Runnable action, int attempts) {
			later((attempts > 1) ? () -> retry(action, attempts - 1) : action, Duration.ofMillis(800));
		}

		private void later(Runnable action, Duration delay) {
			this.scheduler.schedule(() -> action.run(), Instant.now().plus(delay));
		}

	}

	/**
	 * A job whose text changes with its state.
	 */
	record Report(AtomicInteger state) implements Runnable {

		@Override
		public void run() {
			Fixtures.event("cron");
		}

	}

	record Tick(TaskScheduler scheduler) {

		// A second call site, and so a second lambda class
		void start() {
			this.scheduler.schedule(this::tick, Instant.now().plusSeconds(1));
		}

		private void tick() {
			this.scheduler.schedule(this::tick, Instant.now().plusSeconds(1));
		}

	}

	static class Poller {

		private final ThreadPoolTaskScheduler scheduler;

		private final CountDownLatch running = new CountDownLatch(1);

		Poller(GenericApplicationContext context) throws InterruptedException {
			context.registerBean("scheduler", ThreadPoolTaskScheduler.class);
			this.scheduler = context.getBean(ThreadPoolTaskScheduler.class);
			this.scheduler.schedule(this::poll, Instant.now());
			this.running.await();
		}

		private void poll() {
			this.running.countDown();
			Fixtures.passGate("first run");
			this.scheduler.schedule(() -> Fixtures.event("second run"), Instant.now().plusSeconds(7));
			Fixtures.event("rescheduled");
		}

	}

	static class Suspended {

		private final CoroutineScope scope = CoroutineScopeKt.CoroutineScope(Dispatchers.getDefault());

		Suspended() {
			launch(3_600_000, () -> Fixtures.event("woke"));
			Ledger.onArrival(() -> {
				Ledger.accept("coroutine");
				launch(1_500, () -> Ledger.finish("coroutine"));
			});
		}

		private void launch(long millis, Runnable afterwards) {
			BuildersKt
				.launch(this.scope, Dispatchers.getDefault(), CoroutineStart.DEFAULT,
						(scope, continuation) -> DelayKt.delay(millis, continuation))
				.invokeOnCompletion((failure) -> {
					afterwards.run();
					return Unit.INSTANCE;
				});
		}

	}

	static class Batcher {

		private final BlockingQueue<Runnable> queue = new LinkedBlockingQueue<>();

		private volatile boolean running = true;

		Batcher(Mailer mailer, @Value("${poll:1500}") long poll) {
			new Thread(() -> collect(poll)).start();
			Ledger.onArrival(() -> IntStream.range(0, 3).forEach((i) -> this.queue.add(mailer.mail(i, 100))));
		}

		private void collect(long poll) {
			List<Runnable> batch = new ArrayList<>();
			try {
				while (this.running) {
					Optional.ofNullable(this.queue.poll(poll, TimeUnit.MILLISECONDS)).ifPresent(batch::add);
				}
			}
			catch (InterruptedException ex) {
				Thread.currentThread().interrupt();
			}
			batch.forEach(Runnable::run);
		}

		@PreDestroy
		void stop() {
			this.running = false;
		}

	}

}
