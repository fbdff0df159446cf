package dev.drain;

import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.function.Supplier;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.core.publisher.Mono;

import org.springframework.boot.SpringApplication;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;

import dev.drain.testing.BesidePlainBoot;
import dev.drain.testing.Fixtures;
import dev.drain.testing.ForkedApp;
import dev.drain.testing.Launcher;
import dev.drain.testing.Ledger;
import dev.drain.testing.Stack;
import dev.drain.testing.Trial;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * Work whose end is easy to miss is awaited, and a failure that is easy to miss is told.
 */
class HonestZeroIT {

	@ParameterizedTest
	@ValueSource(classes = { FailingMono.class, FailingFuture.class })
	void destroyMethodThatFailsOnAnotherThreadExitsOne(Class<?> bean) throws Exception {
		Trial trial = BesidePlainBoot.stop(ForkedApp.of(bean).with(Stack.REACTOR), (run) -> run.sigtermAt("ready"));
		assertThat(trial.assertExit(1).app().output()).containsPattern("Failed to stop outbox.*disk full");
	}

	@Test
	void holdThatMainHandsOnIsAwaited() throws Exception {
		try (ForkedApp app = ForkedApp.of(HandedOn.class).launch()) {
			assertThat(app.assertExit(0).events()).contains("finished export");
		}
	}

	@Test
	@DisabledIfSystemProperty(named = "forked.virtual-threads", matches = "true",
			disabledReason = "The fixture needs platform threads")
	void taskOnAPrestartedPoolFinishesWhileAnotherPoolsThreadExits() throws Exception {
		BesidePlainBoot.stop(ForkedApp.of(Prestarted.class), (trial) -> trial.app().awaitExit()).assertExit(0);
	}

	static class FailingMono {

		@Bean(destroyMethod = "flush")
		static Outbox outbox() {
			return new Outbox(() -> Mono.delay(Duration.ofMillis(100)).then(Mono.error(new SlowToTell())));
		}

	}

	static class FailingFuture {

		@Bean(destroyMethod = "flush")
		static Outbox outbox() {
			return new Outbox(() -> CompletableFuture.failedFuture(new SlowToTell()));
		}

	}

	public record Outbox(Supplier<Object> result) {

		public Object flush() {
			Ledger.accept("flush");
			return this.result.get();
		}

	}

	/**
	 * Spring logs it only after it has let the closing thread go on.
	 */
	static class SlowToTell extends IOException {

		@Override
		public String toString() {
			Fixtures.work(300);
			return "disk full";
		}

	}

	static class HandedOn {

		@Bean
		Launcher.AfterRun export(Drain drain, ApplicationContext context) {
			return () -> {
				Drain.Hold hold = drain.hold("export");
				Fixtures.daemon("export", () -> {
					Ledger.job("export", 1_000).run();
					hold.close();
				});
				System.exit(SpringApplication.exit(context));
			};
		}

	}

	static class Prestarted {

		@Bean
		ThreadPoolTaskExecutor orders() {
			ThreadPoolTaskExecutor executor = new ThreadPoolTaskExecutor();
			executor.setPrestartAllCoreThreads(true);
			Ledger.onArrival(() -> {
				Runnable job = Ledger.job("task", 1_000);
				executor.execute(() -> {
					Executors.newFixedThreadPool(1).execute(() -> System.exit(0));
					job.run();
				});
			});
			return executor;
		}

	}

}
