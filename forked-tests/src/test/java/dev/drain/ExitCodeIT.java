package dev.drain;

import java.util.Timer;

import jakarta.annotation.PreDestroy;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

import org.springframework.beans.factory.DisposableBean;
import org.springframework.boot.SpringApplication;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;

import dev.drain.testing.Fixtures;
import dev.drain.testing.ForkedApp;
import dev.drain.testing.Launcher;
import dev.drain.testing.NeverReady;
import dev.drain.testing.Quick;
import dev.drain.testing.Stack;
import dev.drain.testing.WithPool;

import static dev.drain.testing.Fixtures.event;
import static dev.drain.testing.Fixtures.passGate;
import static org.assertj.core.api.Assertions.assertThat;

/**
 * Each row of the exit code table, in a real JVM.
 */
class ExitCodeIT {

	@ParameterizedTest
	@ValueSource(booleans = { true, false })
	@Quick
	void signalDrainsRunsOtherHooksAndExitsZero(boolean sigterm) throws Exception {
		try (ForkedApp app = ForkedApp.of(WithPool.class, SlowHook.class).start()) {
			(sigterm ? app.sigterm() : app.sigint()).assertExit(0);
			assertThat(app.events()).containsExactly("ready", "hook ran", "pool closed");
			assertThat(app.output()).contains((sigterm ? "SIGTERM" : "SIGINT") + ": draining", "Exit 0");
		}
	}

	@ParameterizedTest
	@CsvSource({ "PLAIN, info", "PLAIN, off", "LOG4J2, info", "LOG4J2, off", "JAVA_LOGGING, info" })
	@Quick
	void preDestroyThatThrowsExitsOneWhateverLogsIt(Stack stack, String level) throws Exception {
		try (ForkedApp app = ForkedApp.of(WithPool.class, Throwing.class)
			.on(stack)
			.properties("logging.level.org.springframework=" + level)
			.start()) {
			app.sigterm().assertExit(1);
			assertThat(app.events()).endsWith("pool closed");
			assertThat(app.output()).containsPattern("Failed to stop \\S*Throwing \\(stores\\): .*disk full");
		}
	}

	@Test
	@Quick
	void secondSignalHaltsAndClosesNothingTwice() throws Exception {
		try (ForkedApp app = ForkedApp.of(WithPool.class, GatedDestroy.class).start()) {
			app.sigterm().awaitEvent("at destroy");
			// The drain's own clock says when two signals no longer count as one
			app.awaitOutput("Still draining stores").sigint().assertExit(1);
			assertThat(app.events()).containsExactly("ready", "at destroy");
			assertThat(app.output()).contains("a second signal (SIGINT) came");
		}
	}

	@Test
	@Quick
	void signalBeforeReadyClosesAndExits143() throws Exception {
		try (ForkedApp app = ForkedApp.of(WithPool.class, NeverReady.class).launch()) {
			app.awaitEvent("hanging").sigterm().assertExit(143);
			assertThat(app.events()).containsExactly("hanging", "pool closed");
		}
	}

	@Test
	void signalWhileMainRunsAJobExits130EvenIfMainThenSucceeds() throws Exception {
		try (ForkedApp app = ForkedApp.of(WithPool.class, JobInMain.class).launch()) {
			app.awaitEvent("at job").sigint().assertExit(130);
			assertThat(app.events()).contains("main exits", "pool closed");
			assertThat(app.output()).contains("Cannot vouch for main, which was still running at the signal");
		}
	}

	@Test
	void signalBeforeReadyExitsOneIfSomethingIsThenAbandoned() throws Exception {
		try (ForkedApp app = ForkedApp.of(WithPool.class, NeverReady.class, GatedDestroy.class, SlowHook.class)
			.properties("drain.groups.stores.timeout=2s")
			.launch()) {
			app.awaitEvent("hanging").sigterm().assertExit(1);
			assertThat(app.events()).contains("pool closed", "hook ran");
		}
	}

	@Test
	@Quick
	void applicationsOwnExitCodeStands() throws Exception {
		try (ForkedApp app = ForkedApp.of(WithPool.class).start()) {
			app.callExit(3).assertExit(3);
			assertThat(app.events()).containsExactly("ready", "pool closed");
		}
	}

	@Test
	void applicationsOwnExitBecomesOneIfSomethingIsAbandoned() throws Exception {
		try (ForkedApp app = ForkedApp.of(WithPool.class, GatedDestroy.class).properties("drain.timeout=4s").start()) {
			app.callExit(0).assertExit(1);
			assertThat(app.events()).endsWith("pool closed");
		}
	}

	@Test
	void failureDuringAnExitStillLetsOtherHooksFinish() throws Exception {
		try (ForkedApp app = ForkedApp.of(Throwing.class, SlowHook.class).start()) {
			app.callExit(0).assertExit(1);
			assertThat(app.events()).contains("hook ran");
			assertThat(app.output()).doesNotContain("deadline");
		}
	}

	@Test
	void otherHooksRunAfterAHungCallbackAndTheExitDoesNotWaitForTheDeadline() throws Exception {
		try (ForkedApp app = ForkedApp.of(WithPool.class, GatedDestroy.class, SlowHook.class)
			.properties("drain.groups.stores.timeout=2s")
			.start()) {
			app.sigterm().assertExit(1);
			assertThat(app.events()).containsExactlyInAnyOrder("ready", "at destroy", "pool closed", "hook ran");
			assertThat(app.output()).doesNotContain("deadline");
		}
	}

	@Test
	@Quick
	void failureInSpringApplicationExitIsNotPassedOffAsZero() throws Exception {
		try (ForkedApp app = ForkedApp.of(Throwing.class, SlowHook.class, JobThatExits.class).launch()) {
			assertThat(app.assertExit(1).events()).contains("hook ran");
		}
	}

	@Test
	void strayThreadIsNotTakenForAHookUntilTheDeadline() throws Exception {
		try (ForkedApp app = ForkedApp.of(Throwing.class, StrayThread.class).properties("drain.timeout=5m").start()) {
			app.callExit(0).assertExit(1);
		}
	}

	@Test
	void signalDuringAPlainCloseNamesTheCallbackThatHangs() throws Exception {
		try (ForkedApp app = ForkedApp.of(WithPool.class, GatedDestroy.class).properties("drain.timeout=6s").start()) {
			app.callClose().awaitEvent("at destroy").sigterm().assertExit(1);
			assertThat(app.output()).contains("Gave up on outbox", "pool closed");
		}
	}

	@Test
	void jobThatEndsByItselfExitsZero() throws Exception {
		try (ForkedApp app = ForkedApp.of(WithPool.class).properties("spring.main.keep-alive=false").launch()) {
			assertThat(app.assertExit(0).events()).contains("pool closed");
		}
	}

	@Test
	void failureOfASecondApplicationInTheJvmExitsOne() throws Exception {
		try (ForkedApp app = ForkedApp.of(WithPool.class, SecondApplication.class).start()) {
			assertThat(app.sigterm().assertExit(1).output()).contains("does not own the JVM", "disk full");
		}
	}

	static class SlowHook {

		SlowHook() {
			Runtime.getRuntime().addShutdownHook(new Thread(() -> {
				Fixtures.work(500);
				event("hook ran");
			}));
		}

	}

	static class Throwing {

		@PreDestroy
		void flush() {
			throw new IllegalStateException("disk full");
		}

	}

	static class GatedDestroy {

		@Bean
		DisposableBean outbox() {
			return () -> passGate("destroy");
		}

	}

	static class JobInMain {

		@Bean
		Launcher.AfterRun job() {
			return () -> {
				passGate("job");
				event("main exits");
				Fixtures.open("main exits");
				System.exit(0);
			};
		}

		@Bean
		DisposableBean endsTheJob() {
			return () -> {
				Fixtures.open("job");
				passGate("main exits");
			};
		}

	}

	static class JobThatExits {

		@Bean
		Launcher.AfterRun job(ApplicationContext context) {
			return () -> System.exit(SpringApplication.exit(context));
		}

	}

	static class StrayThread {

		private final Timer timer = new Timer("stray");

	}

	static class SecondApplication {

		@Bean
		Launcher.AfterRun second() {
			return () -> SpringApplication.run(new Class<?>[] { Launcher.class, Throwing.class }, new String[0]);
		}

	}

}
