package dev.drain.benchmark;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.core.publisher.Mono;

import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.ApplicationRunner;
import org.springframework.context.annotation.Bean;
import org.springframework.integration.channel.ExecutorChannel;
import org.springframework.integration.dsl.IntegrationFlow;
import org.springframework.kafka.annotation.KafkaListener;
import org.springframework.kafka.core.KafkaTemplate;
import org.springframework.messaging.MessageChannel;
import org.springframework.messaging.support.GenericMessage;

import dev.drain.stores.ServerProcess;
import dev.drain.stores.Store;
import dev.drain.testing.Fixtures;
import dev.drain.testing.ForkedApp;
import dev.drain.testing.Http;
import dev.drain.testing.Ledger;
import dev.drain.testing.Stack;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * What the starter costs a busy service, apart from its requests.
 */
@Isolated
@Execution(ExecutionMode.SAME_THREAD)
@Timeout(value = 1, unit = TimeUnit.HOURS)
class RunningBenchmark {

	private static final int READS = 30;

	@ParameterizedTest
	@ValueSource(ints = { 200, 2_000 })
	void reads(int count) throws Exception {
		ForkedApp.Builder busy = ForkedApp.of(Busy.class)
			.on(Stack.TOMCAT)
			.with(Stack.ACTUATOR, Stack.PROMETHEUS, Stack.REACTOR)
			.properties("count=" + count, "management.endpoints.web.exposure.include=*");
		Comparison.run("A scrape, " + count + " of each", "µs", 2,
				(enabled) -> microsToRead(busy.properties(enabled), "/actuator/prometheus"));
		System.out.printf(Locale.ROOT, "| A read of /actuator/drain, %d of each | %,.0f µs |%n", count,
				microsToRead(busy.properties("drain.enabled=true"), "/actuator/drain"));
	}

	static double microsToRead(ForkedApp.Builder application, String path) throws Exception {
		try (ForkedApp app = application.start()) {
			app.open(Ledger.ARRIVAL).awaitEvent("arrived");
			List<Double> times = new ArrayList<>();
			for (int i = 0; i < 2 * READS; i++) {
				long start = System.nanoTime();
				assertThat(Http.get(app.port(), path).get().statusCode()).isEqualTo(200);
				times.add((System.nanoTime() - start) / 1e3);
			}
			return Comparison.median(times.subList(READS, times.size()));
		}
	}

	@ParameterizedTest
	@ValueSource(ints = { 100_000, 1_000_000 })
	void flow(int count) throws Exception {
		Comparison.run(count + " messages through an Integration flow", "ms", 7, (enabled) -> millisToHandle(
				ForkedApp.of(Flow.class).with(Stack.INTEGRATION).properties(enabled, "count=" + count)));
	}

	@Test
	void listener() throws Exception {
		try (ServerProcess kafka = Store.KAFKA.start()) {
			for (int count : List.of(20_000, 200_000)) {
				Comparison.run(count + " records to a Kafka listener", "ms", 5,
						(enabled) -> millisToHandle(Store.KAFKA.fork(kafka, Listener.class)
							.properties(enabled, "count=" + count, "topic=" + UUID.randomUUID())));
			}
		}
	}

	private static double millisToHandle(ForkedApp.Builder application) throws Exception {
		try (ForkedApp app = application.jvmOptions("-XX:TieredStopAtLevel=4").start()) {
			app.open(Ledger.ARRIVAL).awaitEvent("handled 1");
			long start = System.nanoTime();
			app.awaitEvent("handled all");
			return (System.nanoTime() - start) / 1e6;
		}
	}

	/**
	 * Has as many threads, subscriptions and timers that are due soon as the count says.
	 */
	static class Busy {

		private final ScheduledExecutorService scheduler = Executors.newScheduledThreadPool(1);

		Busy(@Value("${count}") int count) {
			Ledger.onArrival(() -> {
				for (int i = 0; i < count; i++) {
					Fixtures.daemon("worker-" + i, () -> Fixtures.work(600_000));
					Mono.delay(Duration.ofMinutes(10)).subscribe();
					retry(5_000 + i);
				}
			});
		}

		private void retry(long millis) {
			this.scheduler.schedule(() -> retry(millis), millis, TimeUnit.MILLISECONDS);
		}

	}

	abstract static class Counting {

		private final AtomicInteger handled = new AtomicInteger();

		@Value("${count}")
		int count;

		void handle() {
			int handled = this.handled.incrementAndGet();
			if (handled == 1 || handled == this.count) {
				Fixtures.event((handled == 1) ? "handled 1" : "handled all");
			}
		}

	}

	static class Flow extends Counting {

		@Bean
		MessageChannel orders() {
			return new ExecutorChannel(Executors.newFixedThreadPool(1));
		}

		@Bean
		IntegrationFlow shipping(@Qualifier("orders") MessageChannel orders) {
			Ledger.onArrival(() -> IntStream.range(0, this.count).forEach((i) -> orders.send(new GenericMessage<>(i))));
			return IntegrationFlow.from(orders).handle((message) -> handle()).get();
		}

	}

	static class Listener extends Counting {

		@Bean
		ApplicationRunner fill(KafkaTemplate<String, String> kafka, @Value("${topic}") String topic) {
			return (args) -> Ledger.onArrival(
					() -> Collections.nCopies(this.count, "work").forEach((record) -> kafka.send(topic, record)));
		}

		@KafkaListener(topics = "${topic}", groupId = "${topic}")
		void on(String record) {
			handle();
		}

	}

}
