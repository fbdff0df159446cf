package dev.drain;

import java.net.InetAddress;
import java.net.ServerSocket;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;

import com.jayway.jsonpath.JsonPath;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

import org.springframework.beans.factory.DisposableBean;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.boot.ApplicationRunner;
import org.springframework.context.annotation.Bean;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.core.task.AsyncTaskExecutor;
import org.springframework.core.task.SimpleAsyncTaskExecutor;
import org.springframework.scheduling.TaskScheduler;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.scheduling.concurrent.SimpleAsyncTaskScheduler;
import org.springframework.util.ObjectUtils;
import org.springframework.web.socket.config.annotation.EnableWebSocketMessageBroker;
import org.springframework.web.socket.config.annotation.StompEndpointRegistry;
import org.springframework.web.socket.config.annotation.WebSocketMessageBrokerConfigurer;

import dev.drain.testing.Fixtures;
import dev.drain.testing.ForkedApp;
import dev.drain.testing.Slow;
import dev.drain.testing.Stack;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * What is left of a stop once the process has gone.
 */
class OutcomeIT {

	@ParameterizedTest
	@EnumSource(names = { "PLAIN", "LOG4J2" })
	void summaryCarriesFieldsForStructuredLogging(Stack logging) throws Exception {
		try (ForkedApp app = ForkedApp.of(Broken.class)
			.on(logging)
			.properties("logging.structured.format.console=logstash")
			.start()) {
			assertThat(fieldsOf(app.sigterm().assertExit(1))).containsEntry("drain.outcome", "failed")
				.containsEntry("drain.at_fault", "broken")
				.hasEntrySatisfying("drain.exit_code", (code) -> assertThat(code).hasToString("1"))
				.hasEntrySatisfying("drain.duration_ms",
						(millis) -> assertThat(millis).asString().containsOnlyDigits());
		}
	}

	@Test
	void cleanAndUnsureStopsHaveTheirOwnOutcomes() throws Exception {
		try (ForkedApp app = ForkedApp.of().properties("logging.structured.format.console=logstash").start()) {
			assertThat(fieldsOf(app.sigterm().assertExit(0))).containsEntry("drain.outcome", "finished")
				.containsEntry("drain.exit_code", 0);
		}
		try (ForkedApp app = ForkedApp.of(ForecastIT.Ticker.class)
			.properties("logging.structured.format.console=logstash", "drain.timeout=5s")
			.start()) {
			assertThat(fieldsOf(app.sigterm().assertExit(143))).containsEntry("drain.outcome", "unsure")
				.hasEntrySatisfying("drain.at_fault", (names) -> assertThat(names).asString().contains("ticker"));
		}
	}

	@Test
	void pushgatewayThatNeverAnswersSpoilsNoStop() throws Exception {
		String gateway = "management.prometheus.metrics.export.pushgateway.";
		try (ServerSocket silent = new ServerSocket(0, 5, InetAddress.getLoopbackAddress());
				ForkedApp app = ForkedApp.of()
					.with(Stack.ACTUATOR, Stack.PROMETHEUS, Stack.PUSHGATEWAY)
					.properties("drain.grace-period=10s", gateway + "enabled=true",
							gateway + "address=127.0.0.1:" + silent.getLocalPort())
					.start()) {
			app.sigterm().assertExit(0);
		}
	}

	private static Map<String, Object> fieldsOf(ForkedApp app) {
		return JsonPath
			.read(app.output().lines().filter((line) -> line.contains("drain.outcome")).findFirst().orElseThrow(), "$");
	}

	@ParameterizedTest
	@ValueSource(classes = { Cron.class, EveryKindOfExecutor.class, Cancelled.class, Stomp.class, Tick.class,
			WaitingConsumer.class })
	@Slow
	void idleStopCountsNoTask(Class<?> source) throws Exception {
		try (ForkedApp app = ForkedApp.of(source).on(Stack.TOMCAT).with(Stack.JSON).start()) {
			assertThat(app.sigterm().assertExit(0).output()).doesNotContainPattern("Drained in.* tasks?[,)]");
		}
	}

	static class WaitingConsumer {

		@Bean
		ApplicationRunner consume(AsyncTaskExecutor applicationTaskExecutor) {
			return (args) -> applicationTaskExecutor.execute(() -> {
				try {
					new LinkedBlockingQueue<>().take();
				}
				catch (InterruptedException ex) {
					// Long enough for the drain to see it end
					Fixtures.work(300);
				}
			});
		}

	}

	static class Broken {

		@Bean
		DisposableBean broken() {
			return () -> {
				throw new IllegalStateException("No");
			};
		}

	}

	@EnableScheduling
	static class Cron {

		@Scheduled(cron = "0 0 0 29 2 *")
		@Scheduled(fixedRate = 3_600_000)
		void rarely() {
		}

	}

	static class EveryKindOfExecutor {

		@Bean
		static BeanFactoryPostProcessor executors() {
			ThreadPoolExecutor prestarted = (ThreadPoolExecutor) Executors.newFixedThreadPool(2);
			prestarted.prestartAllCoreThreads();
			List<Executor> executors = List.of(prestarted, Executors.newCachedThreadPool(),
					Executors.newSingleThreadExecutor(), Executors.newScheduledThreadPool(1), new ForkJoinPool(2),
					new SimpleAsyncTaskExecutor(), new SimpleAsyncTaskScheduler());
			// Each has a task behind it
			executors.forEach((executor) -> CompletableFuture.runAsync(Thread::yield, executor).join());
			return (beans) -> executors
				.forEach((executor) -> beans.registerSingleton(ObjectUtils.identityToString(executor), executor));
		}

	}

	@EnableScheduling
	static class Cancelled {

		@Bean
		ApplicationRunner schedule(TaskScheduler scheduler) {
			return (args) -> scheduler.schedule(Thread::yield, Instant.now().plusSeconds(3_600)).cancel(false);
		}

	}

	@EnableWebSocketMessageBroker
	static class Stomp implements WebSocketMessageBrokerConfigurer {

		@Override
		public void registerStompEndpoints(StompEndpointRegistry registry) {
			registry.addEndpoint("/stomp").withSockJS();
		}

	}

	@EnableScheduling
	static class Tick {

		@Autowired
		private TaskScheduler scheduler;

		@EventListener(ContextClosedEvent.class)
		void fallsIntoTheStop() throws Exception {
			this.scheduler.schedule(Thread::yield, Instant.now()).get();
			Fixtures.work(500);
		}

	}

}
