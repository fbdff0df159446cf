package dev.drain.threads;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;

import jakarta.annotation.PreDestroy;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.boot.SpringApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.core.task.AsyncTaskExecutor;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.util.Assert;

import dev.drain.Drain;
import dev.drain.testing.BesidePlainBoot;
import dev.drain.testing.EveryCase;
import dev.drain.testing.Fixtures;
import dev.drain.testing.ForkedApp;
import dev.drain.testing.Launcher;
import dev.drain.testing.Ledger;
import dev.drain.testing.Pool;
import dev.drain.testing.Stack;
import dev.drain.testing.Trial;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * Loops stay cheap, and the application's own hooks find the pools open.
 */
class LoopsIT {

	/**
	 * A loop that stalled the wait would give 143, and one that was taken for work 1.
	 */
	@ParameterizedTest
	@EnumSource
	@EveryCase
	void companionStopsWithItsCode(Companion companion) throws Exception {
		Trial trial = BesidePlainBoot.stop(ForkedApp.of(companion.source, Arrival.class).properties(WorkIT.BRIEF));
		List<String> events = trial.assertExit(companion.exitCode).app().events();
		assertThat(events).filteredOn((event) -> event.startsWith("took"))
			.allMatch((event) -> events.contains(event.replace("took", "did")));
		assertThat(trial.app().output()).doesNotContain("Gave up");
	}

	@Test
	void hookRunsWhileThePoolIsOpen() throws Exception {
		Trial trial = BesidePlainBoot.stop(ForkedApp.of(QueryInHook.class).with(Stack.JDBC),
				(run) -> run.sigtermAt("ready"));
		assertThat(trial.assertExit(0).finished()).containsExactly("hook");
	}

	@Test
	void hookThatThrowsIsNamed() throws Exception {
		try (ForkedApp app = ForkedApp.of(ThrowingHook.class).start()) {
			assertThat(app.sigterm().assertExit(143).output()).contains("the shutdown hook \"flush\", which threw at",
					"Exception in thread \"flush\"");
		}
	}

	@Test
	void hookEndsADestroyCallbackThatWaitsForIt() throws Exception {
		BesidePlainBoot.stop(ForkedApp.of(WaitsForHook.class).properties(WorkIT.BRIEF), (run) -> run.sigtermAt("ready"))
			.assertExit(0);
	}

	@ParameterizedTest
	@EnumSource(names = { "PLAIN", "JAVA_LOGGING" })
	void failureAfterTheHooksHaveStartedIsToldAndLetsHooksAndHandlersFinish(Stack stack) throws Exception {
		try (ForkedApp app = ForkedApp.of(FailingStore.class).on(stack).start()) {
			assertThat(app.sigterm().assertExit(1).events()).contains("hook ran", "handler ran");
			assertThat(app.output()).contains("Drain failed in").doesNotContain("deadline");
		}
	}

	@Test
	void mainThatStillRunsIsNamed() throws Exception {
		try (ForkedApp app = ForkedApp.of(BlockedMain.class).launch()) {
			assertThat(app.awaitEvent("at main").sigterm().assertExit(143).output())
				.contains("Cannot vouch for thread \"main\"", "keep-alive");
		}
	}

	@Test
	void runningApplicationIsNotPausedForTasksOrScrapes() throws Exception {
		try (ForkedApp app = ForkedApp.of(Scraped.class).jvmOptions("-Xlog:safepoint", "-Ddeaf=true").start()) {
			String output = app.awaitEvent("scraped").sigterm().assertExit(0).output();
			assertThat(output.substring(output.indexOf("EVENT scraping"), output.indexOf("EVENT scraped")))
				.doesNotContain("ThreadDump");
			assertThat(output.substring(output.indexOf("EVENT scraped"))).contains("ThreadDump");
		}
	}

	static class Scraped {

		@Bean
		Launcher.AfterRun scrape(Drain drain, @Qualifier("applicationTaskExecutor") AsyncTaskExecutor executor) {
			return () -> Fixtures.daemon("scraper", () -> {
				// No event tells that the scans of start-up are over
				Fixtures.work(8_000);
				Fixtures.event("scraping");
				for (int i = 0; i < 100; i++) {
					executor.submit(() -> drain.snapshot()).get();
					Fixtures.work(10);
				}
				Fixtures.event("scraped");
			});
		}

	}

	static class Arrival {

		Arrival(Optional<Companion.LateDaemon> late) {
			Ledger.onArrival(() -> late.ifPresent((daemon) -> daemon.started.join()));
		}

	}

	static class QueryInHook {

		QueryInHook(JdbcTemplate jdbc) {
			Ledger.accept("hook");
			Runtime.getRuntime().addShutdownHook(new Thread(() -> {

				Ledger.workIntoTheStop(500);
				jdbc.execute("select 1");
				Ledger.finish("hook");
			}));
		}

	}

	static class ThrowingHook {

		ThrowingHook() {
			Runtime.getRuntime().addShutdownHook(new Thread(() -> Assert.state(false, "Stream closed"), "flush"));
		}

	}

	static class WaitsForHook {

		private final CountDownLatch released = new CountDownLatch(1);

		WaitsForHook() {
			Ledger.accept("destroy");
			Runtime.getRuntime().addShutdownHook(new Thread(() -> {
				Fixtures.work(300);
				this.released.countDown();
			}));
		}

		@PreDestroy
		void flush() throws InterruptedException {
			this.released.await();
			Ledger.finish("destroy");
		}

	}

	static class FailingStore {

		@Bean
		Pool pool() {
			SpringApplication.getShutdownHandlers().add(() -> Fixtures.event("handler ran"));

			Runtime.getRuntime().addShutdownHook(new Thread(() -> Fixtures.event("hook ran")));
			return new Pool(() -> {
				throw new IllegalStateException("disk full");
			});
		}

	}

	static class BlockedMain {

		@Bean
		Launcher.AfterRun block() {
			return () -> Fixtures.passGate("main");
		}

	}

}
