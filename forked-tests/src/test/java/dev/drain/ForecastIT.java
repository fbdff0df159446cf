package dev.drain;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.IntStream;

import com.jayway.jsonpath.JsonPath;
import jakarta.annotation.PostConstruct;
import jakarta.annotation.PreDestroy;
import org.junit.jupiter.api.Test;

import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.ApplicationRunner;
import org.springframework.boot.context.event.ApplicationReadyEvent;
import org.springframework.context.annotation.Bean;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.core.task.AsyncTaskExecutor;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;

import dev.drain.testing.BesidePlainBoot;
import dev.drain.testing.Fixtures;
import dev.drain.testing.ForkedApp;
import dev.drain.testing.Http;
import dev.drain.testing.Ledger;
import dev.drain.testing.Phase;
import dev.drain.testing.Quick;
import dev.drain.testing.Slow;
import dev.drain.testing.Stack;
import dev.drain.testing.WithPool;

import static dev.drain.testing.Fixtures.event;
import static dev.drain.testing.Fixtures.passGate;
import static org.assertj.core.api.Assertions.assertThat;

/**
 * A running service says what a stop would do, and a stop then does that.
 */
class ForecastIT {

	private static ForkedApp.Builder fork(Class<?>... sources) {
		return ForkedApp.of(sources)
			.on(Stack.TOMCAT)
			.with(Stack.ACTUATOR)
			.properties("management.endpoints.web.exposure.include=drain", "drain.timeout=6s");
	}

	private static String forecast(ForkedApp app) throws Exception {
		return Http.get(app.port(), "/actuator/drain").get().body();
	}

	private static List<String> read(String json, String path) {
		return JsonPath.read(json, path);
	}

	@Test
	@Quick
	void loopIsForetoldInTheLogAndAtTheEndpoint() throws Exception {
		try (ForkedApp app = fork(Ticker.class, Bystander.class).start()) {
			assertThat(app.awaitOutput("Drain warnings: ").output()).containsPattern(
					"If thread \"ticker\" at .* does not end, a stop exits 143 until .* End it in a @PreDestroy");
			String json = forecast(app);
			assertThat(read(json, "$.threads[?(@.name == 'ticker')].kind")).containsExactly("unsure");
			assertThat(read(json, "$.threads[?(@.name == 'ticker')].frame")).singleElement()
				.asString()
				.contains("Fixtures.work");
			assertThat(read(json, "$.warnings[*].mend")).singleElement().asString().contains("drain.ignore");
			assertThat(app.sigterm().assertExit(143).output()).containsOnlyOnce("Drain warnings: ");
		}
	}

	@Test
	void healthyServiceGetsNoWarningAndShowsNoRequestData() throws Exception {
		try (ForkedApp app = fork(StoppedTicker.class, Orders.class, WithPool.class).start()) {
			Http.get(app.port(), "/orders/secret");
			String json = forecast(app.awaitEvent("at order").awaitEvent("at mail").awaitEvent("ticked for 5 s"));
			assertThat(json).doesNotContain("secret");
			assertThat(read(json, "$.warnings")).isEmpty();
			assertThat(read(json, "$.threads[?(@.kind == 'work')].resource")).containsExactlyInAnyOrder("requests",
					"applicationTaskExecutor");
			assertThat(read(json, "$.steps[*].action")).containsSubsequence("take readiness down", "await",
					"await threads", "start shutdown hooks", "destroy");
			assertThat(read(json, "$.steps[*].names[*]")).containsSubsequence("requests", "applicationTaskExecutor",
					"pool");
			assertThat(app.open("order").open("mail").sigterm().assertExit(0).output())
				.doesNotContain("Drain warnings");
		}
	}

	@Test
	@Slow
	void forecastLeavesTheDrainToFindWhatComesLater() throws Exception {
		BesidePlainBoot
			.stop(fork(Latecomers.class).properties("drain.timeout=12s", "drain.stall-timeout=2s"), (trial) -> {
				forecast(trial.app());
				Http.get(trial.app().port(), "/work").get();
				forecast(trial.app());
				trial.app().sigterm();
			})
			.assertExit(0);
	}

	@Test
	@Slow
	void loopOnSpringsPoolIsForetoldAsAHang() throws Exception {
		try (ForkedApp app = ForkedApp.of(OnAPool.class, EndedByAListener.class)
			.properties("drain.timeout=4s")
			.start()) {
			assertThat(app.awaitOutput("Drain warnings: ").output())
				.contains("a stop exits 1. End it when Drain.isDraining(). Set drain.ignore=pool if")
				.doesNotContain("\"ticker\"");
			app.sigterm().assertExit(1);
		}
	}

	@Test
	void slowListenerForReadyIsStillPartOfStartUp() throws Exception {
		try (ForkedApp app = ForkedApp.of(SlowToStart.class).start()) {
			assertThat(app.sigterm().assertExit(0).output()).containsPattern("Left running: .*metronome");
		}
	}

	@Test
	void answerIsTheSameWithGson() throws Exception {
		List<Object> answers = new ArrayList<>();
		for (Stack mapper : List.of(Stack.ACTUATOR, Stack.GSON)) {
			try (ForkedApp app = ForkedApp.of()
				.on(Stack.TOMCAT)
				.with(mapper)
				.properties("management.endpoints.web.exposure.include=drain", "drain.groups.web.timeout=9s")
				.start()) {
				String json = forecast(app);
				assertThat(JsonPath.<String>read(json, "$.budget.timeout.value")).isEqualTo("PT25S");
				answers.add(JsonPath.parse(json).delete("$.threads").delete("$.warnings").json());
			}
		}
		assertThat(answers.get(1)).isEqualTo(answers.get(0));
	}

	@Test
	void forecastCreatesNoBean() throws Exception {
		try (ForkedApp app = fork(LazyTenant.class).start()) {
			assertThat(read(forecast(app), "$.steps")).isNotEmpty();
			assertThat(app.open("mark").awaitEvent("marked").events()).doesNotContain("created");
		}
	}

	@Test
	void answerIsBoundedAndNotExposedByDefault() throws Exception {
		try (ForkedApp app = fork(Crowd.class).start()) {
			String json = forecast(app);
			assertThat(json).hasSizeLessThan(100_000);
			assertThat(JsonPath.<Integer>read(json, "$.moreThreads")).isGreaterThanOrEqualTo(200);
		}
		try (ForkedApp app = ForkedApp.of().on(Stack.TOMCAT).with(Stack.ACTUATOR).start()) {
			assertThat(Http.get(app.port(), "/actuator/drain").get().statusCode()).isEqualTo(404);
		}
	}

	static class Ticker {

		volatile boolean stopped;

		@PostConstruct
		void start() {
			new Thread(() -> {
				for (int ticks = 1; !this.stopped; ticks++) {
					Fixtures.work(100);
					if (ticks == 50) {
						event("ticked for 5 s");
					}
				}
			}, "ticker").start();
		}

	}

	static class LazyTenant {

		@Bean
		ApplicationRunner register(GenericApplicationContext context) {
			Fixtures.daemon("mark", () -> {
				Fixtures.passGate("mark");
				event("marked");
			});
			return (args) -> context.registerBean("tenant", Phase.class, () -> {
				event("created");
				return new Phase(0, Thread::yield);
			}, (definition) -> definition.setLazyInit(true));
		}

	}

	static class Bystander {

		private final Runnable task = Thread::yield;

		@PreDestroy
		void stop() {
			this.task.run();
		}

	}

	static class StoppedTicker {

		private final Ticker ticker = new Ticker();

		@PostConstruct
		void start() {
			this.ticker.start();
		}

		@PreDestroy
		void stop() {
			this.ticker.stopped = true;
		}

	}

	@RestController
	static class Orders {

		@Autowired
		private AsyncTaskExecutor executor;

		@GetMapping("/orders/{customer}")
		void order(@PathVariable String customer) {
			Thread.currentThread().setName("order for " + customer);
			this.executor.execute(() -> passGate("mail"));
			passGate("order");
		}

	}

	/**
	 * More work than fits the stall timeout, on a pool whose queue shows only in a field.
	 */
	@RestController
	static class Latecomers {

		private ExecutorService pool;

		@GetMapping("/work")
		void work() {
			this.pool = Executors.newFixedThreadPool(1);
			IntStream.range(0, 10).forEach((id) -> this.pool.execute(Ledger.job(id, 400)));
		}

	}

	static class SlowToStart {

		@EventListener(ApplicationReadyEvent.class)
		void start() {
			Fixtures.work(1_000);
			Fixtures.daemon("metronome", () -> passGate("never"));
		}

	}

	static class OnAPool {

		@Bean
		static ThreadPoolTaskExecutor pool() {
			return new ThreadPoolTaskExecutor();
		}

		@Bean
		ApplicationRunner loop(ThreadPoolTaskExecutor pool) {
			return (args) -> pool.execute(() -> Fixtures.work(600_000));
		}

	}

	static class EndedByAListener {

		private final Ticker ticker = new Ticker();

		@PostConstruct
		void start() {
			this.ticker.start();
		}

		@EventListener(ContextClosedEvent.class)
		void stop() {
			this.ticker.stopped = true;
		}

	}

	static class Crowd {

		@PostConstruct
		void start() {
			BlockingQueue<String> queue = new LinkedBlockingQueue<>();
			IntStream.range(0, 300).forEach((id) -> Fixtures.daemon("x".repeat(id * 10), queue::take));
		}

	}

}
