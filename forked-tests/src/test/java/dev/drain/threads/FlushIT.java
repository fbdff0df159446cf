package dev.drain.threads;

import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.stream.IntStream;

import jakarta.annotation.PreDestroy;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.context.annotation.Bean;
import org.springframework.core.task.SimpleAsyncTaskExecutor;

import dev.drain.testing.BesidePlainBoot;
import dev.drain.testing.Fixtures;
import dev.drain.testing.ForkedApp;
import dev.drain.testing.Ledger;
import dev.drain.testing.Slow;
import dev.drain.testing.Stack;
import dev.drain.testing.Trial;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * Waiting for unsure work never costs an application the flush in its destroy callback.
 */
class FlushIT {

	private static final Duration DOCKERS_LIMIT = Duration.ofSeconds(10);

	@ParameterizedTest
	@CsvSource({ "10s, 1000", "30s, 3000" })
	void flushFinishesBesideALongPrivateBacklog(String gracePeriod, int millis) throws Exception {
		BesidePlainBoot
			.stop(ForkedApp.of(Flush.class, Companion.Prefetcher.class, Arrival.class)
				.properties("drain.grace-period=" + gracePeriod, "flush=" + millis))
			.assertExit(143);
	}

	@ParameterizedTest
	@ValueSource(strings = { "env", "tini" })
	void flushFinishesWithinDockersLimit(String init) throws Exception {
		Trial trial = BesidePlainBoot.stop(ForkedApp.of(Flush.class, Companion.Prefetcher.class, Arrival.class)
			.properties("flush=200")
			.inAContainer(init, "--"), (run) -> {
				if (run.app().output().contains("Drain plan")) {
					run.app().awaitOutput("Docker sends SIGKILL after 10s by default");
				}
				run.sigtermAt("arrived");
			});
		assertThat(trial.assertExit(143).assertFasterThan(DOCKERS_LIMIT).finished()).hasSize(20);
		assertThat(trial.app().output()).contains("Set drain.grace-period=10s");
	}

	@Test
	@Slow
	void nettysQuietPeriodDoesNotTakeTheLastThird() throws Exception {
		Trial trial = BesidePlainBoot.stop(ForkedApp.of(Flush.class, Companion.Prefetcher.class, Arrival.class)
			.on(Stack.NETTY)
			.properties("flush=200")
			.inAContainer());
		assertThat(trial.assertExit(143).app().output()).containsPattern(", stores [01](\\.\\d)?s");
	}

	@Test
	void jobThatPlainBootDoesNotAwaitSavesItsPlaceWithinDockersLimit() throws Exception {
		Trial trial = BesidePlainBoot.stop(ForkedApp.of(LongJob.class).properties("steps=6000").inAContainer());
		assertThat(trial.assertExit(143).assertFasterThan(DOCKERS_LIMIT).finished()).containsExactly("job");
	}

	@Test
	@Slow
	void jobIsNotCutEarlyOnDockerWhoseLimitMayHaveBeenRaised() throws Exception {
		Trial trial = BesidePlainBoot
			.stop(ForkedApp.of(LongJob.class).properties("steps=150", "stoppable=false").inAContainer());
		assertThat(trial.assertExit(143).finished()).containsExactly("job");
	}

	@Test
	void flushFinishesBesideThreeSleepingLoops() throws Exception {
		Trial trial = BesidePlainBoot
			.stop(ForkedApp.of(Flush.class, ThreeLoops.class, Arrival.class).properties("flush=2000"));
		assertThat(trial.assertExit(0).app().output()).contains("3 sleeping threads");
	}

	static class Arrival {

		Arrival() {
			Ledger.onArrival(Thread::onSpinWait);
		}

	}

	static class Flush {

		@Value("${flush}")
		private int millis;

		Flush() {
			IntStream.range(0, 20).forEach(Ledger::accept);
		}

		@PreDestroy
		void flush() {
			for (int item = 0; item < 20; item++) {
				Fixtures.work(this.millis / 20);
				Ledger.finish(item);
			}
		}

	}

	static class ThreeLoops {

		@Bean
		Companion.SleepingLoop first() {
			return new Companion.SleepingLoop();
		}

		@Bean
		Companion.SleepingLoop second() {
			return new Companion.SleepingLoop();
		}

		@Bean
		Companion.SleepingLoop third() {
			return new Companion.SleepingLoop();
		}

	}

	/**
	 * Runs on the kind of executor that Spring Boot uses for virtual threads.
	 */
	static class LongJob {

		private final CountDownLatch saved = new CountDownLatch(1);

		@Value("${steps}")
		private int steps;

		@Value("${stoppable:true}")
		private boolean stoppable;

		private volatile boolean stopping;

		LongJob(@Qualifier("jobs") Executor executor) {
			Ledger.onArrival(() -> {
				Ledger.accept("job");
				executor.execute(this::run);
			});
		}

		@Bean
		static SimpleAsyncTaskExecutor jobs() {
			return new SimpleAsyncTaskExecutor();
		}

		private void run() {
			for (int step = 0; step < this.steps && !this.stopping; step++) {
				Fixtures.work(100);
			}
			Ledger.finish("job");
			this.saved.countDown();
		}

		@PreDestroy
		void stop() throws InterruptedException {
			if (this.stoppable) {
				this.stopping = true;
				this.saved.await();
			}
		}

	}

}
