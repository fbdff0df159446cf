package dev.drain;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.stream.Stream;

import jakarta.annotation.PreDestroy;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.core.publisher.Flux;

import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.annotation.Bean;
import org.springframework.core.env.Environment;
import org.springframework.util.function.ThrowingSupplier;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.context.request.async.DeferredResult;
import org.springframework.web.servlet.mvc.method.annotation.SseEmitter;

import dev.drain.testing.EveryCase;
import dev.drain.testing.Fixtures;
import dev.drain.testing.ForkedApp;
import dev.drain.testing.Http;
import dev.drain.testing.Launcher;
import dev.drain.testing.Ledger;
import dev.drain.testing.Quick;
import dev.drain.testing.Stack;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * A service stops itself, and its exit code is the verdict.
 */
class RehearsalIT {

	@TempDir
	private Path folder;

	@Test
	@Quick
	void cleanServiceGetsARealSigtermAndExitsZero() throws Exception {
		try (ForkedApp app = rehearse().on(Stack.TOMCAT).properties("drain.rehearse=2s").launch()) {
			assertThat(app.assertExit(0).output())
				.containsSubsequence("sending SIGTERM in 2s", "SIGTERM: draining", "Exit 0")
				.doesNotContain("# ");
		}
	}

	static Stream<Arguments> spoilers() {
		return Stream.of(Arguments.of(Unsure.class, "", 143, "drain.ignore:"),
				Arguments.of(SlowTask.class, "", 1, "drain.grace-period: "),
				Arguments.of(SlowTask.class, "drain.groups.workers.timeout: 3s\ndrain.grace-period: 30s", 1,
						"drain.groups.workers.timeout: 6s"),
				Arguments.of(SlowTask.class, "spring.lifecycle.timeout-per-shutdown-phase: 3s\ndrain.grace-period: 30s",
						1, "timeout-per-shutdown-phase: 6s"),
				Arguments.of(SlowCallback.class, "", 1, "drain.grace-period: "),
				Arguments.of(Subscribed.class, "", 1, "drain.web.subscriptions:"));
	}

	@ParameterizedTest
	@MethodSource("spoilers")
	void pastingTheEndOfTheOutputGivesExitCodeZero(Class<?> spoiler, String own, int code, String setting)
			throws Exception {
		Path first = Files.writeString(this.folder.resolve("own.yml"), own.isEmpty() ? "drain.grace-period: 5s" : own);
		Path pasted = this.folder.resolve("pasted.yml");
		ForkedApp.Builder builder = rehearse(spoiler).on(Stack.TOMCAT)
			.with(Stack.REACTOR)
			.properties("spring.config.import=" + first + ",optional:" + pasted, "spring.mvc.async.request-timeout=-1");
		try (ForkedApp app = builder.start()) {
			String output = app.open(Ledger.ARRIVAL).assertExit(code).output();
			String yaml = output.substring(output.indexOf("# The rehearsal exits " + code));
			assertThat(yaml).contains(setting).doesNotContain("applicationTaskExecutor", "requests");
			Files.writeString(pasted, yaml);
		}
		try (ForkedApp app = builder.start()) {
			app.open(Ledger.ARRIVAL).assertExit(0).awaitEvent("arrived");
			assertThat(app.eventsStartingWith("finished ")).isEqualTo(app.eventsStartingWith("accepted "));
		}
	}

	@Test
	void workThatCannotBeCountedIsNotSuggestedForIgnoring() throws Exception {
		try (ForkedApp app = rehearse(Uncountable.class).launch()) {
			assertThat(app.assertExit(143).output())
				.endsWith("No setting settles that, so follow the advice in the summary.");
		}
	}

	@ParameterizedTest
	@CsvSource({ "drain.enabled=false, the starter is inactive",
			"spring.boot.enableautoconfiguration=false, the starter is inactive",
			"drain.dry-run=true, a dry run has no drain",
			"spring.main.register-shutdown-hook=false, does not handle SIGTERM",
			"spring.main.keep-alive=false, ended before the rehearsal's SIGTERM" })
	@EveryCase
	void serviceThatCannotBeRehearsedSaysWhyAndExitsTwo(String property, String reason) throws Exception {
		try (ForkedApp app = rehearse().properties(property, "drain.rehearse=10m").launch()) {
			assertThat(app.assertExit(2).output()).contains("Rehearsal failed: ", reason);
		}
	}

	@Test
	void jvmThatHandlesNoSignalsExitsTwo() throws Exception {
		try (ForkedApp app = rehearse().jvmOptions("-Xrs").launch()) {
			assertThat(app.assertExit(2).output()).contains("does not handle SIGTERM");
		}
	}

	@Test
	void handlerThatTheApplicationInstallsLaterExitsTwo() throws Exception {
		try (ForkedApp app = rehearse(OwnHandler.class).launch()) {
			assertThat(app.assertExit(2).output()).contains("does not handle SIGTERM");
		}
	}

	@Test
	void mainThatKeepsItsArgumentsAndRunsTwoApplicationsIsRehearsedOnce() throws Exception {
		try (ForkedApp app = rehearse().mainClass(Twice.class).launch()) {
			assertThat(app.assertExit(0).output()).containsOnlyOnce("SIGTERM: draining");
		}
	}

	@Test
	void systemPropertyWorksToo() throws Exception {
		try (ForkedApp app = ForkedApp.of().jvmOptions("-Ddrain.rehearse=1s").launch()) {
			assertThat(app.assertExit(0).output()).contains("SIGTERM: draining");
		}
	}

	@ParameterizedTest
	@ValueSource(strings = { "file", "variable", "json" })
	@EveryCase
	void propertyIsRefusedAnywhereElse(String source) throws Exception {
		Path file = Files.writeString(this.folder.resolve("own.yml"), "drain.rehearse: 30s");
		ForkedApp.Builder builder = switch (source) {
			case "file" -> ForkedApp.of().properties("spring.config.import=" + file);
			case "variable" -> ForkedApp.of().environment("DRAIN_REHEARSE", "30s");
			default -> ForkedApp.of().environment("SPRING_APPLICATION_JSON", "{\"drain.rehearse\":\"30s\"}");
		};
		try (ForkedApp app = builder.launch()) {
			assertThat(app.assertExit(1).output()).contains("APPLICATION FAILED TO START",
					"only from the command line or a system property");
		}
	}

	private static ForkedApp.Builder rehearse(Class<?>... sources) {
		return ForkedApp.of(sources).properties("drain.rehearse=2s");
	}

	static class Unsure {

		Unsure() {
			Ledger.onArrival(() -> {
				Fixtures.daemon("ticker", Fixtures::hang);
				Flux.interval(Duration.ofSeconds(1)).subscribe();
			});
		}

	}

	static class SlowTask {

		SlowTask(@Qualifier("applicationTaskExecutor") Executor executor) {
			Ledger.onArrival(() -> executor.execute(Ledger.job("export", 5_000)));
		}

	}

	static class SlowCallback {

		SlowCallback() {
			Ledger.onArrival(() -> Ledger.accept("flush"));
		}

		@PreDestroy
		void flush() {
			Fixtures.work(5_000);
			Ledger.finish("flush");
		}

	}

	@RestController
	static class Subscribed {

		Subscribed(Environment environment) {
			Ledger.onArrival(() -> Stream.of("/events", "/poll")
				.forEach((path) -> Http.get(environment.getRequiredProperty("local.server.port", Integer.class), path)
					.exceptionally((ex) -> null)));
		}

		@GetMapping("/events")
		SseEmitter events() {
			return new SseEmitter();
		}

		@GetMapping("/poll")
		DeferredResult<String> poll() {
			return new DeferredResult<>();
		}

	}

	static class Uncountable implements Drainable {

		@Override
		public void drain(Duration timeLeft) {
		}

		@Override
		public int remaining() {
			throw new IllegalStateException("The queue is closed");
		}

	}

	static class OwnHandler {

		@Bean
		Launcher.AfterRun handler() {
			return () -> ThrowingSupplier.of(() -> {
				Class<?> signal = Class.forName("sun.misc.Signal");
				Class<?> handler = Class.forName("sun.misc.SignalHandler");
				return signal.getMethod("handle", signal, handler)
					.invoke(null, signal.getConstructor(String.class).newInstance("TERM"),
							handler.getField("SIG_IGN").get(null));
			}).get();
		}

	}

	@EnableAutoConfiguration
	static class Twice {

		public static void main(String[] args) {
			SpringApplication.run(Twice.class).close();
			SpringApplication.run(Twice.class, "--spring.main.keep-alive=true");
		}

	}

}
