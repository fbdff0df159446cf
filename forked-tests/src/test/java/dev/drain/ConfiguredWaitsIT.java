package dev.drain;

import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;

import jakarta.annotation.PreDestroy;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.ApplicationRunner;
import org.springframework.context.annotation.Bean;
import org.springframework.scheduling.TaskScheduler;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;

import dev.drain.testing.BesidePlainBoot;
import dev.drain.testing.ForkedApp;
import dev.drain.testing.Http;
import dev.drain.testing.Ledger;
import dev.drain.testing.Quick;
import dev.drain.testing.Slow;
import dev.drain.testing.Trial;
import dev.drain.web.Server;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * A wait that the user has set is honoured, and a plain close drops nothing.
 */
class ConfiguredWaitsIT {

	/**
	 * Well short of the 22.5 s that the default budget allows.
	 */
	private static final Duration SHORT = Duration.ofSeconds(15);

	private static final String PHASE = "spring.lifecycle.timeout-per-shutdown-phase=";

	private static final String AWAIT = "spring.task.execution.shutdown.await-termination=true";

	private static final String PERIOD = "spring.task.execution.shutdown.await-termination-period=";

	@ParameterizedTest
	@CsvSource({ "TOMCAT, /subscription, subscribed, 143", "TOMCAT, /deferred, at request, 1",
			"NETTY, /subscription, subscribed, 143", "JETTY, /deferred, at request, 1" })
	@Quick
	void phaseTimeoutCapsTheWebButNoDestroyCallback(Server server, String path, String event, int code)
			throws Exception {
		BesidePlainBoot.stop(server.fork(SlowDestroy.class).properties(PHASE + "1s"), (trial) -> {
			Http.get(trial.app().port(), path);
			trial.sigtermAt(event);
		}).assertExit(code).assertFasterThan(SHORT);
	}

	@Test
	@Slow
	void shortAwaitTerminationPeriodStands() throws Exception {
		BesidePlainBoot.stop(ForkedApp.of(Task.class).properties(AWAIT, PERIOD + "2s", "millis=600000"))
			.assertExit(1)
			.assertFasterThan(SHORT);
	}

	@Test
	@Slow
	void awaitTerminationPeriodOutlastsAShorterPhaseTimeout() throws Exception {
		BesidePlainBoot.stop(ForkedApp.of(Task.class).properties(AWAIT, PERIOD + "20s", PHASE + "1s", "millis=3000"))
			.assertExit(0);
	}

	@Test
	@DisabledIfSystemProperty(named = "forked.virtual-threads", matches = "true",
			disabledReason = "Virtual threads end with the JVM")
	@Slow
	void plainCloseLetsTheQueueRunOn() throws Exception {
		Trial trial = BesidePlainBoot.stop(ForkedApp.of(Backlog.class).properties("drain.timeout=2s", AWAIT),
				(run) -> run.app().awaitEvent("arrived").callClose());
		assertThat(trial.assertExit(0).finished()).hasSize(16);
	}

	@Test
	@Slow
	void plainCloseGivesARunningTaskAsLongAsPlainBootDoes() throws Exception {
		BesidePlainBoot
			.stop(ForkedApp.of(Task.class).properties("drain.grace-period=2s", "millis=3000"),
					(trial) -> trial.app().awaitEvent("arrived").callClose())
			.assertExit(0);
	}

	@Test
	@DisabledIfSystemProperty(named = "forked.virtual-threads", matches = "true",
			disabledReason = "Plain Spring Boot drops it on virtual threads")
	void taskThatFallsDueWithinTheSchedulersPeriodRuns() throws Exception {
		BesidePlainBoot.stop(ForkedApp.of(Retry.class)
			.properties(AWAIT.replace("execution", "scheduling"), PERIOD.replace("execution", "scheduling") + "20s"))
			.assertExit(0)
			.assertFasterThan(SHORT);
	}

	@Test
	void plainCloseLetsDelayedTasksRunWhenTheirTimeComes() throws Exception {
		BesidePlainBoot.stop(ForkedApp.of(PlainRetries.class), (trial) -> trial.app().awaitEvent("arrived").callClose())
			.assertExit(0);
	}

	@EnableScheduling
	static class Retry {

		Retry(TaskScheduler scheduler) {
			Ledger.onArrival(() -> scheduler.schedule(Ledger.job("retry", 0), Instant.now().plusSeconds(2)));
		}

	}

	static class PlainRetries {

		@Bean
		ScheduledExecutorService pool() {
			return Executors.newScheduledThreadPool(1);
		}

		@Bean
		ScheduledExecutorService single() {
			return Executors.newSingleThreadScheduledExecutor();
		}

		@Bean
		ApplicationRunner retry(Map<String, ScheduledExecutorService> schedulers) {
			return (args) -> Ledger.onArrival(() -> schedulers
				.forEach((name, scheduler) -> scheduler.schedule(Ledger.job(name, 0), 2, TimeUnit.SECONDS)));
		}

	}

	static class SlowDestroy {

		@PreDestroy
		void flush() {
			Ledger.job("flush", 2_500).run();
		}

	}

	static class Task {

		Task(@Qualifier("applicationTaskExecutor") Executor executor, @Value("${millis}") long millis) {
			Ledger.onArrival(() -> executor.execute(Ledger.job("task", millis)));
		}

	}

	static class Backlog {

		Backlog(ThreadPoolTaskExecutor executor) {
			executor.setCorePoolSize(2);
			Ledger.onArrival(() -> IntStream.range(0, 16).forEach((i) -> executor.execute(Ledger.job(i, 500))));
		}

	}

}
