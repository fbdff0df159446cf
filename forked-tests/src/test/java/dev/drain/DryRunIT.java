package dev.drain;

import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

import org.springframework.beans.factory.DisposableBean;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.util.Assert;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

import dev.drain.testing.Advice;
import dev.drain.testing.Fixtures;
import dev.drain.testing.ForkedApp;
import dev.drain.testing.Http;
import dev.drain.testing.Ledger;
import dev.drain.testing.Quick;
import dev.drain.testing.Stack;
import dev.drain.testing.WithPool;
import dev.drain.web.RawClient;
import dev.drain.web.Server;
import dev.drain.web.Transport;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * A dry run stops as plain Spring Boot does, and says what a drain would have done.
 */
class DryRunIT {

	@TempDir
	private Path folder;

	@Test
	@Quick
	void tasksThatPlainBootDropsAreCountedExactly() throws Exception {
		Path file = this.folder.resolve("termination-log");
		try (ForkedApp app = dryRun(Queued.class)
			.properties("spring.lifecycle.timeout-per-shutdown-phase=1s", "spring.task.execution.pool.core-size=1",
					"spring.threads.virtual.enabled=false", "drain.termination-log=" + file)
			.start()) {
			String summary = summaryOf(app.open(Ledger.ARRIVAL).awaitEvent("arrived").sigterm().assertExit(143));
			assertThat(summary).contains("12 queued tasks on applicationTaskExecutor",
					"1 running task on applicationTaskExecutor, which Spring interrupted",
					"3 queued tasks on pools in the fields",
					"exited 1 for applicationTaskExecutor, whose phase timeout ran out");
			assertThat(app.eventsStartingWith("finished ")).isEmpty();
			assertThat(file).content().isEqualTo(summary + "\n");
		}
	}

	@Test
	void tasksThatPlainBootWaitsForAreNotClaimed() throws Exception {
		try (ForkedApp app = dryRun(Brief.class).properties("spring.task.execution.shutdown.await-termination=true",
				"spring.task.execution.shutdown.await-termination-period=20s", "spring.task.execution.pool.core-size=1")
			.start()) {
			assertThat(summaryOf(app.open(Ledger.ARRIVAL).awaitEvent("arrived").sigterm().assertExit(143)))
				.contains("It saw no unfinished work");
			assertThat(app.eventsStartingWith("finished ")).hasSize(5);
		}
	}

	@ParameterizedTest
	@EnumSource
	void thereIsNoDelayAndNoWatchdogAndTheResponseIsPlainBoots(Server server) throws Exception {
		try (ForkedApp app = server.fork(Reports.class)
			.properties("drain.dry-run=true", "drain.timeout=3s", "drain.delay=2s")
			.start(); RawClient client = new RawClient(app, Transport.CLEAR).get("/report")) {
			app.awaitEvent("reporting").sigterm();
			Awaitility.await().atMost(Duration.ofMillis(1_900)).until(() -> !Http.isOpen(app.port()));
			assertThat(summaryOf(app.awaitOutput("Dry run: "))).contains("still stopping after 3",
					"would have cut, after 2s: requests has 1 in flight: GET /report", "drain.timeout=");
			Fixtures.work(1_000);
			app.open("report");
			assertThat(client.read().body()).isEqualTo("report");
			assertThat(app.assertExit(143).output()).containsOnlyOnce("Dry run: ")
				.contains("Drain plan: (dry run) delay 2s > web");
		}
	}

	@ParameterizedTest
	@EnumSource
	void settingThatItGivesSettlesTheRealDrain(Server server) throws Exception {
		ForkedApp.Builder builder = server.fork(Ticking.class).properties("drain.timeout=4s");
		String summary;
		try (ForkedApp app = builder.copy().properties("drain.dry-run=true").start();
				RawClient stream = new RawClient(app, Transport.CLEAR).get("/subscription")) {
			app.awaitEvent("subscribed").awaitOutput("Drain warnings: (dry run) If thread \"ticker\"");
			summary = summaryOf(app.sigterm().awaitOutput("Dry run: "));
		}
		builder.properties(Advice.settingIn(summary, "drain.ignore"),
				Advice.settingIn(summary, "drain.web.subscriptions"));
		try (ForkedApp app = builder.start();
				RawClient stream = new RawClient(app, Transport.CLEAR).get("/subscription")) {
			app.awaitEvent("subscribed").sigterm().assertExit(0);
		}
	}

	@Test
	void drainAndDrainableAreAsWhenDisabledAndTheSummarySaysWhatItDidNotLookAt() throws Exception {
		try (ForkedApp app = dryRun(TakingPart.class).with(Stack.JDBC, Stack.QUARTZ).start()) {
			assertThat(summaryOf(app.sigterm().assertExit(143))).contains("Not looked at: ", "the work of job",
					"the work of Quartz", "holds");
			assertThat(app.events()).contains("draining false").doesNotContain("called");
		}
	}

	@Test
	void callbackThatThrowsOrHangsIsNamedWithoutItsMessage() throws Exception {
		try (ForkedApp app = dryRun(Callbacks.class).properties("drain.timeout=3s").start()) {
			assertThat(summaryOf(app.sigterm().awaitOutput("Dry run: ")))
				.contains("exited 1 for outbox, which threw", "archive is stopping")
				.doesNotContain("secret");
		}
	}

	@Test
	void propertyWithoutAValueIsRefused() throws Exception {
		try (ForkedApp app = ForkedApp.of().properties("drain.dry-run=").launch()) {
			assertThat(app.assertExit(1).output()).contains("drain.dry-run has no value");
		}
	}

	@Test
	void exceptionInItDoesNotAffectTheStop() throws Exception {
		try (ForkedApp app = dryRun(Unreadable.class, WithPool.class).start()) {
			assertThat(summaryOf(app.sigterm().assertExit(143))).contains("Not looked at: part of the stop");
			assertThat(app.events()).contains("pool closed");
		}
	}

	@Test
	void summaryComesBeforeDockersSigkill() throws Exception {
		try (ForkedApp app = dryRun(Queued.class).properties("spring.threads.virtual.enabled=false")
			.inAContainer()
			.start()) {
			assertThat(summaryOf(app.open(Ledger.ARRIVAL).awaitEvent("arrived").sigterm().awaitOutput("Dry run: ")))
				.containsPattern("still stopping after [78]")
				.contains("applicationTaskExecutor", "drain.grace-period=30s");
		}
	}

	private static ForkedApp.Builder dryRun(Class<?>... sources) {
		return ForkedApp.of(sources).properties("drain.dry-run=true");
	}

	private static String summaryOf(ForkedApp app) {
		return Pattern.compile("Dry run: .*")
			.matcher(app.output())
			.results()
			.map(MatchResult::group)
			.findFirst()
			.orElseThrow(() -> new AssertionError(app.output()));
	}

	static class Queued {

		private final ExecutorService pool = Executors.newFixedThreadPool(1);

		Queued(@Qualifier("applicationTaskExecutor") Executor executor) {
			Ledger.onArrival(() -> {
				IntStream.range(0, 13).forEach((i) -> executor.execute(Ledger.job(i, 60_000)));
				IntStream.range(13, 17).forEach((i) -> this.pool.execute(Ledger.job(i, 60_000)));
			});
		}

	}

	static class Brief {

		Brief(@Qualifier("applicationTaskExecutor") Executor executor) {
			Ledger.onArrival(() -> IntStream.range(0, 5).forEach((i) -> executor.execute(Ledger.job(i, 200))));
		}

	}

	@RestController
	static class Reports {

		@GetMapping("/report")
		CompletableFuture<String> report() {
			CompletableFuture<String> report = new CompletableFuture<>();
			Fixtures.event("reporting");
			Fixtures.daemon("report", () -> {
				Fixtures.passGate("report");
				report.complete("report");
			});
			return report;
		}

	}

	static class Ticking {

		Ticking() {
			new Thread(Fixtures::hang, "ticker").start();
		}

	}

	static class TakingPart {

		@Bean
		DisposableBean export(Drain drain) {
			drain.hold("export");
			return () -> Fixtures.event("draining " + drain.isDraining());
		}

		@Bean
		Drainable job() {
			return (Drainable) Proxy.newProxyInstance(getClass().getClassLoader(), new Class<?>[] { Drainable.class },
					(proxy, method, arguments) -> {
						if (method.getDeclaringClass() == Drainable.class) {
							Fixtures.event("called");
						}
						return method.invoke(this, arguments);
					});
		}

	}

	static class Callbacks {

		@Bean
		Archive archive() {
			return new Archive();
		}

		@Bean
		DisposableBean outbox(Archive archive) {
			return () -> {
				throw new IllegalStateException("secret");
			};
		}

	}

	static class Archive implements DisposableBean {

		@Override
		public void destroy() {
			Fixtures.hang();
		}

	}

	static class Unreadable {

		@Bean
		ThreadPoolExecutor reports(ApplicationContext context) {
			return new ThreadPoolExecutor(1, 1, 1, TimeUnit.SECONDS, new LinkedBlockingQueue<>()) {

				@Override
				public int getActiveCount() {
					Assert.state(!((ConfigurableApplicationContext) context).isClosed(), "Closed");
					return 0;
				}

			};
		}

	}

}
