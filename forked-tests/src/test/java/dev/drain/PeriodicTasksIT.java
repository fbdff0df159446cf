package dev.drain;

import java.time.Instant;
import java.util.Collections;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.context.annotation.Bean;
import org.springframework.integration.channel.QueueChannel;
import org.springframework.integration.core.MessagingTemplate;
import org.springframework.integration.dsl.IntegrationFlow;
import org.springframework.integration.dsl.Pollers;
import org.springframework.scheduling.TaskScheduler;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.scheduling.concurrent.SimpleAsyncTaskScheduler;
import org.springframework.scheduling.concurrent.ThreadPoolTaskScheduler;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

import dev.drain.testing.BesidePlainBoot;
import dev.drain.testing.EveryCase;
import dev.drain.testing.Fixtures;
import dev.drain.testing.ForkedApp;
import dev.drain.testing.Http;
import dev.drain.testing.Ledger;
import dev.drain.testing.Quick;
import dev.drain.testing.Slow;
import dev.drain.testing.Stack;
import dev.drain.testing.Trial;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * Periodic tasks and pollers serve the work in flight, and a run that has begun finishes.
 */
class PeriodicTasksIT {

	private static final String KEPT = "spring.task.scheduling.shutdown.await-termination=";

	private static final String SHORT = "spring.lifecycle.timeout-per-shutdown-phase=5s";

	@ParameterizedTest
	@ValueSource(booleans = { true, false })
	@Quick
	void requestThatWaitsForAFlushIsAnswered(boolean kept) throws Exception {
		BesidePlainBoot
			.stop(ForkedApp.of(Buffer.class).on(Stack.TOMCAT).properties(KEPT + kept, SHORT),
					(trial) -> trial.request("/wait").sigtermAt("accepted item"))
			.assertExit(0);
	}

	@ParameterizedTest
	@CsvSource({ "TOMCAT, true, 50", "TOMCAT, false, 50", "NETTY, true, 900" })
	void whatTheLastRequestLeavesInABufferIsFlushed(Stack server, boolean kept, int period) throws Exception {
		ForkedApp.Builder app = ForkedApp.of(Buffer.class).on(server).properties(KEPT + kept, "period=" + period);
		if (kept) {
			// Plain Spring Boot keeps no periodic task running on virtual threads
			app.properties("spring.threads.virtual.enabled=false");
		}
		BesidePlainBoot.stop(app, (trial) -> trial.request("/fill").sigtermAt("accepted item")).assertExit(0);
	}

	@Test
	@DisabledIfSystemProperty(named = "forked.virtual-threads", matches = "true",
			disabledReason = "Plain Spring Boot keeps no periodic task running on virtual threads")
	void taskThatWaitsForAFlushFinishesWherePlainBootKeepsItRunning() throws Exception {
		BesidePlainBoot.stop(ForkedApp.of(Buffer.class, WaitingTask.class).properties(KEPT + true)).assertExit(0);
	}

	@Test
	@Slow
	void integrationPollerAnswersTheRequestsInFlight() throws Exception {
		BesidePlainBoot
			.stop(ForkedApp.of(Poller.class).on(Stack.TOMCAT).with(Stack.INTEGRATION).properties(KEPT + true),
					(trial) -> {
						IntStream.range(0, 5).forEach((i) -> trial.request("/ask?n=" + i));
						trial.app().awaitEvents("asking", 5).sigterm();
					})
			.assertExit(0);
	}

	@Test
	void tokenIsRenewedThroughTheDelay() throws Exception {
		try (ForkedApp app = ForkedApp.of(Token.class).on(Stack.TOMCAT).properties("drain.delay=9s").start()) {
			app.awaitEvent("renewed").sigterm();
			int before = Collections.frequency(app.events(), "renewed");
			app.awaitEvents("renewed", before + 1);
			assertThat(Http.isOpen(app.port())).isTrue();
			app.assertExit(0);
		}
	}

	@ParameterizedTest
	@ValueSource(booleans = { false, true })
	@EveryCase
	void triggerFromAfterStartUpIsNotAwaited(boolean threadPerTask) throws Exception {
		Trial trial = BesidePlainBoot
			.stop(ForkedApp.of(LateTrigger.class).properties("thread-per-task=" + threadPerTask));
		assertThat(trial.assertExit(0).app().events()).doesNotContain("fired");
	}

	@Test
	void runningReactiveMethodFinishes() throws Exception {
		BesidePlainBoot
			.stop(ForkedApp.of(Reactive.class).with(Stack.REACTOR), (trial) -> trial.sigtermAt("accepted run"))
			.assertExit(0);
	}

	@Test
	@Slow
	void triggerThatFallsDueWhileTasksDrainFiresAsInPlainBoot() throws Exception {
		BesidePlainBoot.stop(ForkedApp.of(Reminder.class)).assertExit(0);
	}

	@RestController
	@EnableScheduling
	static class Buffer {

		private final Queue<Runnable> writes = new ConcurrentLinkedQueue<>();

		@GetMapping("/wait")
		CompletableFuture<String> waitForTheFlush() {
			Ledger.accept("item");
			CompletableFuture<String> written = new CompletableFuture<>();
			Fixtures.daemon("request", () -> {
				Ledger.workIntoTheStop(500);
				this.writes.add(() -> {
					Ledger.finish("item");
					written.complete("written");
				});
			});
			return written;
		}

		@GetMapping("/fill")
		CompletableFuture<String> fill() {
			Ledger.accept("item");
			CompletableFuture<String> buffered = new CompletableFuture<>();
			Fixtures.daemon("request", () -> {
				Ledger.workIntoTheStop(500);
				this.writes.add(() -> Ledger.finish("item"));
				buffered.complete("buffered");
			});
			return buffered;
		}

		@Scheduled(fixedDelayString = "${period:100}")
		void flush() {
			Stream.generate(this.writes::poll).takeWhile(Objects::nonNull).forEach(Runnable::run);
		}

	}

	static class WaitingTask {

		WaitingTask(Buffer buffer, @Qualifier("applicationTaskExecutor") Executor executor) {
			Ledger.onArrival(() -> executor.execute(buffer.waitForTheFlush()::join));
		}

	}

	@RestController
	static class Poller {

		private final QueueChannel questions = new QueueChannel();

		@Bean
		IntegrationFlow answers() {
			return IntegrationFlow.from(this.questions)
				.bridge((endpoint) -> endpoint.poller(Pollers.fixedDelay(100).maxMessagesPerPoll(1)))
				.get();
		}

		@GetMapping("/ask")
		String ask() {
			Fixtures.event("asking");
			Ledger.workIntoTheStop(300);
			MessagingTemplate template = new MessagingTemplate(this.questions);
			template.setReceiveTimeout(5_000);
			return template.convertSendAndReceive("question", String.class).toString();
		}

	}

	@EnableScheduling
	static class Reactive {

		@Scheduled(fixedRate = 3_600_000)
		Mono<Void> run() {
			return Mono.defer(() -> Mono.<Void>fromRunnable(Ledger.job("run", 1_000)).subscribeOn(Schedulers.single()));
		}

	}

	@EnableScheduling
	static class Reminder {

		private final CompletableFuture<Void> fired = new CompletableFuture<>();

		Reminder(TaskScheduler scheduler, @Qualifier("applicationTaskExecutor") Executor executor) {
			Ledger.onArrival(() -> {
				Ledger.accept("reminder");
				scheduler.schedule(() -> this.fired.complete(null),
						(context) -> (context.lastCompletion() != null) ? null : Instant.now().plusSeconds(2));
				executor.execute(() -> {
					this.fired.orTimeout(10, TimeUnit.SECONDS).join();
					Ledger.finish("reminder");
				});
			});
		}

	}

	@EnableScheduling
	static class Token {

		@Scheduled(fixedRate = 6_000)
		void renew() {
			Fixtures.event("renewed");
		}

	}

	static class LateTrigger {

		private final Map<String, Future<?>> jobs = new ConcurrentHashMap<>();

		LateTrigger(TaskScheduler scheduler) {
			Ledger.onArrival(() -> {
				Future<?> job = scheduler.schedule(() -> Fixtures.event("fired"),
						(context) -> Instant.now().plusSeconds(6));
				// The other scheduler shows its triggers without this
				if (scheduler instanceof ThreadPoolTaskScheduler) {
					this.jobs.put("report", job);
				}
			});
		}

		@Bean
		static TaskScheduler scheduler(@Value("${thread-per-task}") boolean threadPerTask) {
			return threadPerTask ? new SimpleAsyncTaskScheduler() : new ThreadPoolTaskScheduler();
		}

	}

}
