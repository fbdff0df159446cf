package dev.drain;

import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import java.util.stream.Stream;

import jakarta.annotation.PreDestroy;
import org.apache.commons.logging.LogFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

import org.springframework.beans.factory.DisposableBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.DependsOn;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.core.task.AsyncTaskExecutor;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

import dev.drain.testing.ForkedApp;
import dev.drain.testing.Http;
import dev.drain.testing.Launcher;
import dev.drain.testing.Phase;
import dev.drain.testing.Pool;
import dev.drain.testing.Quick;
import dev.drain.testing.Stack;
import dev.drain.testing.WithPool;

import static dev.drain.testing.Fixtures.event;
import static dev.drain.testing.Fixtures.hang;
import static org.assertj.core.api.Assertions.assertThat;

/**
 * Every kind of hang ends with exit code 1, in time, and names its culprit.
 */
class HangIT {

	private static final Duration TIMEOUT = Duration.ofSeconds(4);

	/**
	 * The promised half second, which the nulled tests hold exactly, and room for a busy
	 * machine.
	 */
	private static final Duration LATEST = TIMEOUT.plusMillis(500).plusSeconds(2);

	@ParameterizedTest
	@MethodSource
	void storesCloseAfterAHungCallback(Class<?> scenario, String culprit) throws Exception {
		try (ForkedApp app = fork(scenario).start()) {
			assertGaveUp(app.sigterm(), culprit, scenario);
			assertThat(app.events()).containsOnlyOnce("pool closed");
		}
	}

	static Stream<Arguments> storesCloseAfterAHungCallback() {
		return Stream.of(Arguments.of(Task.class, "applicationTaskExecutor (workers)"),
				Arguments.of(Stop.class, "consumer (workers)"), Arguments.of(IsRunning.class, "consumer (workers)"),
				Arguments.of(Destroy.class, "hangIT.Destroy (stores)"),
				Arguments.of(PoolClose.class, "frozenPool (stores)"), Arguments.of(Listener.class, "hangIT.Listener"),
				Arguments.of(ExitInDestroy.class, "quitter (stores)"), Arguments.of(Hook.class, "tracing-agent"));
	}

	@Test
	@Quick
	void storesCloseAfterAHungRequest() throws Exception {
		try (ForkedApp app = fork(Request.class).on(Stack.TOMCAT).start()) {
			Http.get(app.port(), "/orders/7;jsessionid=hush?token=hush");
			assertGaveUp(app.awaitEvent("hanging").sigterm(), "requests (web)", Request.class);
			assertThat(app.output()).contains("GET /orders/7 for")
				.doesNotContain("hush", "Gave up on webServerGracefulShutdown");
			assertThat(app.events()).containsOnlyOnce("pool closed");
		}
	}

	@ParameterizedTest
	@ValueSource(classes = { SleepingConstructor.class, ParkedConstructor.class })
	void constructorThatHangsDuringStartUpIsNamed(Class<?> scenario) throws Exception {
		try (ForkedApp app = fork(scenario).launch()) {
			assertGaveUp(app.awaitEvent("hanging").sigterm(), "hangIT." + scenario.getSimpleName(), scenario);
		}
	}

	@Test
	@Quick
	void processEndsWithStandardOutputBlocked(@TempDir Path folder) throws Exception {
		Path terminationLog = folder.resolve("termination-log");
		try (ForkedApp app = fork(Flood.class).properties("drain.termination-log=" + terminationLog).start()) {
			app.stopReadingAt("flooding");
			assertThat(app.sigterm().assertExit(1).signalToExit()).isLessThan(LATEST);
			assertThat(terminationLog).content().contains("flood (stores)", "Exit 1");
		}
	}

	private static ForkedApp.Builder fork(Class<?> scenario) {
		return ForkedApp.of(WithPool.class, scenario).properties("drain.timeout=" + TIMEOUT);
	}

	private static void assertGaveUp(ForkedApp app, String culprit, Class<?> stuckIn) throws InterruptedException {
		assertThat(app.assertExit(1).signalToExit()).isLessThan(LATEST);
		assertThat(app.output()).contains("Gave up on " + culprit)
			.containsPattern("\n    " + Pattern.quote(stuckIn.getName()) + "[.$]");
	}

	@RestController
	static class Request {

		@GetMapping("/orders/{id}")
		void order() {
			hang();
		}

	}

	static class Task {

		@Bean
		Launcher.AfterRun submit(AsyncTaskExecutor executor) {
			return () -> executor.execute(() -> hang());
		}

	}

	static class Stop {

		@Bean
		Phase consumer() {
			return new Phase(5, () -> hang());
		}

	}

	static class IsRunning {

		@Bean
		Phase consumer(Drain drain) {
			return new Phase(5, Runnable::run) {
				@Override
				public boolean isRunning() {
					if (drain.isDraining()) {
						hang();
					}
					return super.isRunning();
				}
			};
		}

	}

	static class Destroy {

		@PreDestroy
		void flush() {
			hang();
		}

	}

	static class PoolClose {

		@Bean
		@DependsOn("pool")
		Pool frozenPool() {
			return new Pool(() -> hang());
		}

	}

	static class Listener {

		@EventListener(ContextClosedEvent.class)
		void onClosed() {
			hang();
		}

	}

	static class ExitInDestroy {

		@Bean
		DisposableBean quitter() {
			return () -> System.exit(0);
		}

	}

	static class Hook {

		Hook() {
			Runtime.getRuntime().addShutdownHook(new Thread(() -> hang(), "tracing-agent"));
		}

	}

	static class SleepingConstructor {

		SleepingConstructor() {
			hang();
		}

	}

	static class ParkedConstructor {

		ParkedConstructor() {
			event("hanging");
			new CompletableFuture<>().join();
		}

	}

	static class Flood {

		@Bean
		DisposableBean flood() {
			return () -> {
				event("flooding");
				while (true) {
					LogFactory.getLog("flood").info("x".repeat(1000));
				}
			};
		}

	}

}
