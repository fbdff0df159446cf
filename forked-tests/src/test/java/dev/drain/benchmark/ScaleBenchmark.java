package dev.drain.benchmark;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import com.rabbitmq.client.Channel;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.core.publisher.Sinks;

import org.springframework.amqp.core.Message;
import org.springframework.amqp.rabbit.annotation.Queue;
import org.springframework.amqp.rabbit.annotation.RabbitListener;
import org.springframework.amqp.support.AmqpHeaders;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.http.ResponseEntity;
import org.springframework.messaging.handler.annotation.Header;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;
import org.springframework.util.function.ThrowingConsumer;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.context.request.async.DeferredResult;

import dev.drain.stores.Client;
import dev.drain.stores.ServerProcess;
import dev.drain.stores.Store;
import dev.drain.testing.Fixtures;
import dev.drain.testing.ForkedApp;
import dev.drain.testing.Ledger;
import dev.drain.testing.Stack;
import dev.drain.testing.Trial;
import dev.drain.web.RawClient;
import dev.drain.web.Transport;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * Costs that show only with many of something, each at its usual size and at ten times
 * that.
 */
@Isolated
@Execution(ExecutionMode.SAME_THREAD)
@Timeout(value = 1, unit = TimeUnit.HOURS)
class ScaleBenchmark {

	@ParameterizedTest
	@ValueSource(ints = { 3, 32 })
	void cachedTestContexts(int count) throws Exception {
		Comparison.run("Closing " + count + " cached test contexts", "ms", 3, (enabled) -> {
			try (ForkedApp app = ForkedApp.of()
				.with(Stack.REACTOR)
				.mainClass(Contexts.class)
				.jvmOptions("-Dcontexts=" + count)
				.properties(enabled, "spring.main.keep-alive=false")
				.launch()) {
				return Double.parseDouble(app.assertExit(0).eventsStartingWith("closed in ").get(0));
			}
		});
	}

	@ParameterizedTest
	@ValueSource(ints = { 2_000, 20_000 })
	void scrapeBesideTimers(int count) throws Exception {
		ForkedApp.Builder busy = ForkedApp.of(Timers.class)
			.on(Stack.TOMCAT)
			.with(Stack.ACTUATOR, Stack.PROMETHEUS)
			.properties("count=" + count, "management.endpoints.web.exposure.include=*");
		Comparison.run("A scrape beside " + count + " timers", "µs", 3,
				(enabled) -> RunningBenchmark.microsToRead(busy.properties(enabled), "/actuator/prometheus"));
	}

	@ParameterizedTest
	@ValueSource(ints = { 20_000, 200_000 })
	void heapAfterABurstOfSubscriptions(int count) throws Exception {
		Comparison.run("Live heap 6 s after " + count + " subscriptions", "MB", 1, (enabled) -> {
			try (ForkedApp app = ForkedApp.of(Burst.class)
				.with(Stack.REACTOR)
				.properties(enabled, "count=" + count)
				.start()) {
				app.open(Ledger.ARRIVAL).awaitEvent("arrived");
				Fixtures.work(6_000);
				return Comparison.liveHeapMegabytes(app);
			}
		});
	}

	@ParameterizedTest
	@ValueSource(ints = { 100, 1_000 })
	void dryRunBesideBusyThreads(int count) throws Exception {
		Comparison.run("Signal to exit in a dry run, " + count + " busy threads", "ms", 5, (enabled) -> {
			try (ForkedApp app = ForkedApp.of(RunningBenchmark.Busy.class)
				.with(Stack.REACTOR)
				.properties(enabled, "drain.dry-run=true", "count=" + count)
				.start()) {
				app.open(Ledger.ARRIVAL).awaitEvent("arrived").stopTakingOrders();
				Fixtures.work(1_000);
				return Comparison.signalToExit(app);
			}
		});
	}

	/**
	 * Plain Spring Boot would wait out its timeout, so there is nothing to compare.
	 */
	@ParameterizedTest
	@ValueSource(ints = { 500, 5_000 })
	void longPolls(int count) throws Exception {
		List<Double> times = new ArrayList<>();
		while (times.size() < 3) {
			List<RawClient> clients = new ArrayList<>();
			try (ForkedApp app = ForkedApp.of(Polls.class)
				.on(Stack.TOMCAT)
				.jvmOptions("-Ddeaf=true")
				.properties("drain.web.subscriptions=/poll", "count=" + count)
				.start()) {
				while (clients.size() < count) {
					clients.add(new RawClient(app, Transport.CLEAR).get("/poll"));
				}
				times.add(Comparison.signalToExit(app.awaitEvent("all waiting")));
				for (RawClient client : clients) {
					assertThat(client.readHead()).startsWith("http/1.1 304");
					client.close();
				}
			}
		}
		System.out.println("| Signal to exit, " + count + " long polls | " + Comparison.spread(times, "ms") + " |");
	}

	@Test
	void acknowledgementsFromTasks() throws Exception {
		try (ServerProcess rabbit = Store.RABBIT.start()) {
			for (int count : List.of(16, 160)) {
				Comparison.run("Signal to exit, " + count + " tasks of 1 s that acknowledge", "ms", 3, (enabled) -> {
					try (ForkedApp app = Store.RABBIT.fork(rabbit, Acknowledging.class)
						.properties(enabled, "count=" + count, "trial=" + Trial.uniqueName(),
								"spring.task.execution.pool.core-size=" + count,
								"spring.rabbitmq.listener.simple.acknowledge-mode=manual")
						.start()) {
						return Comparison
							.signalToExit(app.open(Ledger.ARRIVAL).awaitEvents("handed on", count).stopTakingOrders());
					}
				});
			}
		}
	}

	/**
	 * Keeps contexts open as the test framework does, each with a pool of ten threads.
	 */
	@EnableAutoConfiguration
	static class Contexts {

		@Bean
		ThreadPoolTaskExecutor tasks() {
			ThreadPoolTaskExecutor tasks = new ThreadPoolTaskExecutor();
			tasks.setCorePoolSize(10);
			tasks.setPrestartAllCoreThreads(true);
			return tasks;
		}

		public static void main(String[] args) {
			List<ConfigurableApplicationContext> contexts = Stream
				.generate(() -> new SpringApplicationBuilder(Contexts.class).registerShutdownHook(false).run(args))
				.limit(Integer.getInteger("contexts"))
				.toList();
			Fixtures.work(1_000);
			long start = System.nanoTime();
			contexts.forEach(ConfigurableApplicationContext::close);
			Fixtures.event("closed in " + (System.nanoTime() - start) / 1e6);
		}

	}

	static class Timers {

		private final ScheduledExecutorService scheduler = Executors.newScheduledThreadPool(1);

		Timers(@Value("${count}") int count) {
			Ledger.onArrival(() -> IntStream.range(0, count).forEach((i) -> retry(3_000 + i % 4_000)));
		}

		private void retry(long millis) {
			this.scheduler.schedule(() -> retry(millis), millis, TimeUnit.MILLISECONDS);
		}

	}

	static class Burst {

		Burst(@Value("${count}") int count) {
			Ledger.onArrival(() -> {
				List<Sinks.Empty<Void>> answers = Stream.generate(Sinks::<Void>empty).limit(count).toList();
				answers.forEach((answer) -> answer.asMono().subscribe());
				answers.forEach(Sinks.Empty::tryEmitEmpty);
			});
		}

	}

	@RestController
	static class Polls {

		private final AtomicInteger waiting = new AtomicInteger();

		@Value("${count}")
		private int count;

		@GetMapping("/poll")
		DeferredResult<ResponseEntity<Void>> poll() {
			if (this.waiting.incrementAndGet() == this.count) {
				Fixtures.event("all waiting");
			}
			return new DeferredResult<>(600_000L, ResponseEntity.status(304).build());
		}

	}

	static class Acknowledging {

		private final Executor tasks;

		Acknowledging(@Qualifier("applicationTaskExecutor") Executor tasks, Client client,
				@Value("${trial}") String queue, @Value("${count}") int count) {
			this.tasks = tasks;
			Ledger.onArrival(() -> IntStream.range(0, count).forEach((i) -> client.write(queue, "work")));
		}

		@RabbitListener(queuesToDeclare = @Queue("${trial}"))
		void on(Channel channel, @Header(AmqpHeaders.DELIVERY_TAG) long tag, Message message) {
			this.tasks.execute(() -> {
				Ledger.workIntoTheStop(1_000);
				ThrowingConsumer.<Channel>of((open) -> open.basicAck(tag, false)).accept(channel);
			});
			Fixtures.event("handed on");
		}

	}

}
