package dev.drain;

import java.util.LinkedList;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;

import jakarta.annotation.PreDestroy;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import org.springframework.boot.SpringApplication;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;

import dev.drain.autoconfigure.DrainAutoConfiguration;
import dev.drain.internal.process.RealProcess;
import dev.drain.testing.Fixtures;
import dev.drain.testing.ForkedApp;
import dev.drain.testing.Launcher;
import dev.drain.testing.Pool;
import dev.drain.testing.Quick;
import dev.drain.testing.WithPool;

import static dev.drain.testing.Fixtures.event;
import static org.assertj.core.api.Assertions.assertThat;

/**
 * An application that stops properly without the starter stops properly with it.
 */
class DoNoHarmIT {

	@ParameterizedTest
	@ValueSource(strings = { "drain.enabled=false", "spring.main.register-shutdown-hook=false" })
	@Quick
	void signalIsLeftToTheJvm(String property) throws Exception {
		try (ForkedApp app = ForkedApp.of(WithPool.class).properties(property).start()) {
			assertThat(app.sigterm().assertExit(143).output()).doesNotContain("draining");
		}
	}

	@Test
	void applicationUnderATestFrameworkDoesNotOwnTheJvm() throws Exception {
		Callable<Object> owner = () -> {
			try (ConfigurableApplicationContext context = new SpringApplicationBuilder(DrainAutoConfiguration.class)
				.web(WebApplicationType.NONE)
				.run()) {
				return Optional.ofNullable(new RealProcess().owner());
			}
		};
		FutureTask<Object> onAnotherThread = new FutureTask<>(owner);
		new Thread(onAnotherThread).start();
		assertThat(onAnotherThread.get()).isEqualTo(Optional.empty());
	}

	@Test
	void reducedSignalUseStartsAndStillDrainsOnExit() throws Exception {
		try (ForkedApp app = ForkedApp.of(WithPool.class).jvmOptions("-Xrs").start()) {
			assertThat(app.callExit(0).assertExit(0).output()).contains("SIGTERM is left to the JVM", "Drained in");
		}
	}

	@Test
	void anotherLibrarysSignalHandlerStands() throws Exception {
		try (ForkedApp app = ForkedApp.of(WithPool.class).mainClass(OwnHandler.class).start()) {
			app.sigterm().assertExit(7);
			assertThat(app.events()).containsExactly("ready", "own handler", "pool closed");
		}
	}

	@Test
	void plainCloseLeavesNoHandlerThreadOrDeadlineBehind() throws Exception {
		try (ForkedApp app = ForkedApp.of(WithPool.class, CloseAndLiveOn.class)
			.properties("drain.timeout=2s")
			.launch()) {
			app.awaitEvent("outlived the deadline").sigterm().assertExit(143);
			assertThat(app.events()).containsExactly("pool closed on main, holding the lock", "pool closed",
					"drain threads: []", "outlived the deadline");
		}
	}

	@Test
	void applicationStartedAfterAnotherHasClosedOwnsTheJvm() throws Exception {
		try (ForkedApp app = ForkedApp.of(WithPool.class).mainClass(Restart.class).start()) {
			assertThat(app.sigterm().assertExit(0).events()).containsExactly("pool closed", "ready", "pool closed");
		}
	}

	@Test
	void lazyInitializationDrainsWhatExistsAndCreatesNothing() throws Exception {
		try (ForkedApp app = ForkedApp.of(LazyBeans.class).properties("spring.main.lazy-initialization=true").start()) {
			assertThat(app.sigterm().assertExit(0).events()).containsExactly("ready", "used drained", "pool closed");
		}
	}

	@Test
	void threadThatADestroyCallbackStartsIsNoDaemonAndSeesTheApplicationsClasses() throws Exception {
		try (ForkedApp app = ForkedApp.of(DestroyStartsAThread.class).start()) {
			assertThat(app.sigterm().assertExit(0).events()).contains("daemon false, same loader true");
		}
	}

	@Test
	void exitDuringStartUpKeepsItsCode() throws Exception {
		try (ForkedApp app = ForkedApp.of(ExitInConstructor.class).launch()) {
			app.assertExit(4);
		}
	}

	@Test
	void signalWithAFullHeapEndsTheProcess() throws Exception {
		try (ForkedApp app = ForkedApp.of(FullHeap.class)
			.jvmOptions("-Xmx48m")
			.properties("drain.timeout=4s")
			.start()) {
			// Another thread's OutOfMemoryError may begin the event's line
			app.open("fill").awaitOutput("EVENT full");
			assertThat(app.sigterm().awaitExit()).isIn(0, 1, 143);
		}
	}

	@Test
	@Quick
	void badPropertyFailsStartUpWithAnAnalysis() throws Exception {
		try (ForkedApp app = ForkedApp.of().environment("DRAIN_TIMEOUT", "25").launch()) {
			assertThat(app.assertExit(1).output()).contains("APPLICATION FAILED TO START", "Write 25s for seconds");
		}
	}

	static class OwnHandler {

		public static void main(String[] args) throws Exception {
			sun.misc.Signal.handle(new sun.misc.Signal("TERM"), (signal) -> {
				event("own handler");
				System.exit(7);
			});
			Launcher.main(args);
		}

	}

	static class Restart {

		public static void main(String[] args) throws Exception {
			SpringApplication.run(new Class<?>[] { Launcher.class, WithPool.class }, args).close();
			Launcher.main(args);
		}

	}

	static class CloseAndLiveOn {

		@Bean
		Pool secondPool() {
			return new Pool(() -> event("pool closed on " + Thread.currentThread().getName()
					+ (Thread.holdsLock(this) ? ", holding the lock" : "")));
		}

		@Bean
		Launcher.AfterRun closeAndLiveOn(ConfigurableApplicationContext context) {
			return () -> {
				synchronized (this) {
					context.close();
				}
				// Nothing is to happen, so there is no event to wait for
				Fixtures.work(3_000);
				event("drain threads: " + Thread.getAllStackTraces()
					.keySet()
					.stream()
					.map(Thread::getName)
					.filter((name) -> name.startsWith("drain"))
					.toList());
				event("outlived the deadline");
				Fixtures.work(60_000);
			};
		}

	}

	static class LazyBeans {

		@Bean
		Drainable used() {
			return (timeLeft) -> event("used drained");
		}

		@Bean
		Drainable unused() {
			event("unused created");
			return (timeLeft) -> event("unused drained");
		}

		@Bean
		Pool pool() {
			return new Pool();
		}

		@Bean
		Launcher.AfterRun use(ApplicationContext context) {
			return () -> Stream.of("used", "pool").forEach(context::getBean);
		}

	}

	static class DestroyStartsAThread {

		private final ClassLoader loader = Thread.currentThread().getContextClassLoader();

		@PreDestroy
		void flush() {
			Thread thread = new Thread();
			event("daemon " + thread.isDaemon() + ", same loader " + (thread.getContextClassLoader() == this.loader));
		}

	}

	static class ExitInConstructor {

		ExitInConstructor() {
			System.exit(4);
		}

	}

	static class FullHeap {

		private static final byte[] FULL = "EVENT full\n".getBytes();

		private final LinkedList<byte[]> leak = new LinkedList<>();

		FullHeap() {
			Fixtures.daemon("leak", () -> {
				Fixtures.passGate("fill");
				try {
					while (true) {
						this.leak.add(new byte[1024]);
					}
				}
				catch (OutOfMemoryError ex) {
					// Enough for the JVM to start its signal thread, and little more
					for (int i = 0; i < 32; i++) {
						this.leak.removeLast();
					}
					System.out.write(FULL, 0, FULL.length);
				}
			});
		}

	}

}
