package dev.drain.benchmark;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.IntStream;

import jakarta.annotation.PreDestroy;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

import org.springframework.beans.factory.DisposableBean;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.boot.ApplicationRunner;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.core.env.Environment;
import org.springframework.core.task.AsyncTaskExecutor;
import org.springframework.kafka.annotation.KafkaListener;
import org.springframework.kafka.core.KafkaTemplate;

import dev.drain.stores.ServerProcess;
import dev.drain.stores.Store;
import dev.drain.testing.Fixtures;
import dev.drain.testing.ForkedApp;
import dev.drain.testing.Http;
import dev.drain.testing.Phase;
import dev.drain.testing.Stack;
import dev.drain.testing.WithPool;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * How long a stop takes when there is nothing to wait for.
 */
@Isolated
@Execution(ExecutionMode.SAME_THREAD)
@Timeout(value = 1, unit = TimeUnit.HOURS)
class StopBenchmark {

	@ParameterizedTest
	@EnumSource(names = { "TOMCAT", "JETTY", "NETTY" })
	void idle(Stack stack) throws Exception {
		idle(stack, "drain.dry-run=false");
	}

	@Test
	void idleInADryRun() throws Exception {
		idle(Stack.TOMCAT, "drain.dry-run=true");
	}

	private static void idle(Stack stack, String mode) throws Exception {
		Comparison.run("Signal to exit, idle, " + stack + ", " + mode, "ms", 11, (enabled) -> {
			try (ForkedApp app = ForkedApp.of().jvmOptions("-Ddeaf=true").on(stack).properties(enabled, mode).start()) {
				assertThat(Http.get(app.port(), "/").get().statusCode()).as("an error page").isIn(404, 500);
				// Let the compiler's threads go quiet
				Fixtures.work(1_000);
				return Comparison.signalToExit(app);
			}
		});
	}

	@ParameterizedTest
	@ValueSource(ints = { 5_000, 50_000 })
	void beans(int count) throws Exception {
		List<Double> heap = new ArrayList<>();
		Comparison.run("Signal to exit, " + count + " beans", "ms", 5, (enabled) -> {
			try (ForkedApp app = ForkedApp.of(ManyBeans.class)
				.jvmOptions("-Ddeaf=true")
				.properties(enabled, "beans=" + count)
				.start()) {
				if (enabled.endsWith("true")) {
					heap.add(Comparison.liveHeapMegabytes(app));
				}
				return Comparison.signalToExit(app);
			}
		});
		System.out.println("| Live heap, " + count + " beans | " + Comparison.spread(heap, "MB") + " |");
	}

	/**
	 * Plain Spring Boot drops the queue, so there is nothing to compare.
	 */
	@ParameterizedTest
	@ValueSource(ints = { 10_000, 100_000 })
	void queuedTasks(int count) throws Exception {
		List<Double> times = new ArrayList<>();
		List<Double> heap = new ArrayList<>();
		while (times.size() < 3) {
			try (ForkedApp app = ForkedApp.of(ManyTasks.class)
				.jvmOptions("-Ddeaf=true")
				.properties("tasks=" + count)
				.start()) {
				heap.add(Comparison.liveHeapMegabytes(app));
				times.add(Comparison.signalToExit(app));
				assertThat(app.events()).contains("ran " + count);
			}
		}
		System.out.println("| " + count + " queued tasks | " + Comparison.spread(times, "ms") + " | "
				+ Comparison.spread(heap, "MB") + " |");
	}

	@Test
	void startUp() throws Exception {
		Comparison.run("Start-up, Tomcat with Actuator and a pool", "ms", 15, (enabled) -> {
			long start = System.nanoTime();
			try (ForkedApp app = ForkedApp.of()
				.on(Stack.TOMCAT)
				.with(Stack.ACTUATOR, Stack.JDBC)
				.properties(enabled)
				.start()) {
				return (System.nanoTime() - start) / 1e6;
			}
		});
	}

	@Test
	void kafkaBacklog() throws Exception {
		try (ServerProcess kafka = Store.KAFKA.start()) {
			Comparison.run("Signal to exit, 60 Kafka records of 1 s", "ms", 3, (enabled) -> {
				try (ForkedApp app = Store.KAFKA.fork(kafka, SlowListener.class)
					.jvmOptions("-Ddeaf=true")
					.properties(enabled, "topic=" + UUID.randomUUID(),
							"spring.kafka.producer.properties.linger.ms=1000")
					.start()) {
					return Comparison.signalToExit(app.awaitEvent("record"));
				}
			});
		}
	}

	static class SlowListener {

		@Bean
		ApplicationRunner fill(KafkaTemplate<String, String> kafka, @Value("${topic}") String topic) {
			return (args) -> Collections.nCopies(60, "work").forEach((record) -> kafka.send(topic, record));
		}

		@KafkaListener(topics = "${topic}", groupId = "${topic}")
		void on(String record) {
			Fixtures.event("record");
			Fixtures.work(1_000);
		}

	}

	static class ManyTasks {

		private final CompletableFuture<Void> gate = new CompletableFuture<>();

		private final AtomicInteger ran = new AtomicInteger();

		@Bean
		ApplicationRunner queue(AsyncTaskExecutor executor, @Value("${tasks}") int count) {

			return (args) -> IntStream.range(0, count).forEach((i) -> executor.execute(() -> {
				this.gate.join();
				this.ran.incrementAndGet();
			}));
		}

		@EventListener(ContextClosedEvent.class)
		void release() {
			this.gate.complete(null);
		}

		@PreDestroy
		void report() {
			Fixtures.event("ran " + this.ran);
		}

	}

	/**
	 * A third each of plain, disposable and lifecycle beans, all of which depend on the
	 * pool.
	 */
	@Import(WithPool.class)
	static class ManyBeans {

		@Bean
		static BeanFactoryPostProcessor register(Environment environment) {
			List<Supplier<Object>> kinds = List.of(Object::new, () -> (DisposableBean) Thread::onSpinWait,
					() -> new Phase(1, Runnable::run));
			List<Class<?>> types = List.of(Object.class, DisposableBean.class, Phase.class);
			return (beanFactory) -> {
				for (int i = 0; i < environment.getRequiredProperty("beans", Integer.class); i++) {
					RootBeanDefinition definition = new RootBeanDefinition(types.get(i % 3));
					definition.setInstanceSupplier(kinds.get(i % 3));
					definition.setDependsOn("pool");
					((BeanDefinitionRegistry) beanFactory).registerBeanDefinition("bean" + i, definition);
				}
			};
		}

	}

}
