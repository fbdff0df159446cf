package dev.drain;

import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

import org.springframework.beans.factory.DisposableBean;
import org.springframework.boot.autoconfigure.availability.ApplicationAvailabilityAutoConfiguration;
import org.springframework.boot.availability.ApplicationAvailability;
import org.springframework.boot.availability.AvailabilityChangeEvent;
import org.springframework.boot.availability.ReadinessState;
import org.springframework.context.support.DefaultLifecycleProcessor;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.util.Assert;

import dev.drain.testing.Fixtures;
import dev.drain.testing.NulledApp;
import dev.drain.testing.Phase;
import dev.drain.testing.Pool;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

/**
 * The order of the contract, on the nulled process.
 */
class OrderTests {

	@AutoClose
	private final NulledApp app = new NulledApp();

	@Test
	void readinessGoesDownFirstAndStoresCloseLast() {
		this.app.context.register(ApplicationAvailabilityAutoConfiguration.class);
		this.app.disposable("outbox", this.app.note("outbox")).bean("pool", new Pool(this.app.note("pool")));
		this.app.drainable("buffer", DrainGroup.STORES, this.app.note("buffer"));
		this.app.drainable("upload", DrainGroup.WEB, this.app.note("upload")).bean("job", new Drainable() {
			@Override
			public void stopIntake() {
				OrderTests.this.app.record("intake " + readiness());
			}

			@Override
			public void drain(Duration timeLeft) {
				OrderTests.this.app.record("job");
			}
		});
		AvailabilityChangeEvent.publish(this.app.start().context, ReadinessState.ACCEPTING_TRAFFIC);
		assertThat(this.app.sigterm().events()).containsExactly("intake REFUSING_TRAFFIC", "upload", "job", "outbox",
				"buffer", "pool");
	}

	private ReadinessState readiness() {
		return this.app.context.getBean(ApplicationAvailability.class).getReadinessState();
	}

	@Test
	void drainablesOfAGroupDrainSideBySideUnlessOneDependsOnAnother() {
		this.app.drainable("sink", DrainGroup.WORKERS, this.app.work("sink", 1)).bean("between", new Object(), "sink");
		this.app.drainable("source", DrainGroup.WORKERS, this.app.work("source", 2), "between");
		this.app.drainable("other", DrainGroup.WORKERS, this.app.work("other", 9)).start().sigterm().advance(9_000);
		assertThat(this.app.millisAt("source began")).isZero();
		assertThat(this.app.millisAt("other began")).isZero();
		assertThat(this.app.millisAt("sink began")).isEqualTo(2_000);
	}

	@ParameterizedTest
	@CsvSource({ "2147483647, WEB", "2147481599, WEB", "2147481598, WORKERS", "1, WORKERS", "0, STORES", "-9, STORES" })
	void lifecycleBeanCountsInTheGroupThatItsPhaseFallsIn(int phase, String stage) {
		this.app.bean("bean", new Phase(phase,
				() -> this.app.record(this.app.context.getBean(Drain.class).snapshot().stage().name())));
		assertThat(this.app.start().sigterm().events()).containsExactly(stage);
	}

	@Test
	void dependencyOutranksTheOrderOfTheStores() {
		this.app.disposable("tunnel", this.app.note("tunnel")).disposable("outbox", this.app.note("outbox"));
		this.app.bean("pool", new Pool(this.app.note("pool")), "tunnel").start().sigterm();
		assertThat(this.app.events()).containsExactly("outbox", "pool", "tunnel");
	}

	@Test
	void namedBeansStopInTheirGroupInTheOrderGivenAndOnlyOnce() {
		this.app.properties("drain.groups.workers.beans=poller, feed", "drain.groups.stores.beans=cache,index");
		this.app.bean("index", new Phase(Integer.MAX_VALUE, this.app.note("index")));
		this.app.bean("cache", (AutoCloseable) this.app.note("cache")::run);
		this.app.bean("feed", (AutoCloseable) this.app.note("feed")::run);
		this.app.bean("connection", new Phase(Integer.MAX_VALUE, this.app.note("connection")));
		this.app.bean("poller", new Phase(Integer.MAX_VALUE, this.app.note("poller")), "connection");
		this.app.drainable("upload", DrainGroup.WEB, this.app.note("upload"))
			.disposable("outbox", this.app.note("outbox"));
		this.app.bean("pool", new Pool(this.app.note("pool"))).start().sigterm();
		assertThat(this.app.events()).containsExactly("upload", "poller", "feed", "connection", "outbox", "pool",
				"cache", "index");
	}

	@Test
	void namedBeanIsDestroyedOnlyOnceItHasDrained() {
		AutoCloseable runner = this.app.note("closed")::run;
		Runnable job = this.app.work("job", 2);
		this.app.properties("drain.groups.web.beans=runner")
			.bean("runner", runner)
			.bean("adapter", (DrainAdapter) (name, bean) -> (bean == runner) ? (timeLeft) -> job.run() : null);
		assertThat(this.app.start().sigterm().advance(60_000).events()).containsExactly("job began", "job ended",
				"closed");
	}

	@Test
	void ignoredBeanIsStoppedButNotAwaited() {
		this.app.properties("drain.ignore=job,consumer").drainable("job", DrainGroup.WORKERS, this.app.work("job", 99));
		this.app.bean("consumer", new Phase(5, (callback) -> this.app.record("consumer"))).start().sigterm();
		assertThat(this.app.events()).containsExactly("consumer");
		assertThat(this.app.exits.codes()).containsExactly(0);
	}

	@Test
	void holdKeepsTheStoresOpenAndIsRefusedOnceTheyClose() throws Exception {
		this.app.bean("pool", new Pool(this.app.note("pool"))).start();
		Drain drain = this.app.context.getBean(Drain.class);
		try (Drain.Hold hold = drain.hold("export")) {
			assertThat(this.app.sigterm().advance(10_000).events()).isEmpty();
			assertThat(drain.snapshot().work()).contains(new DrainSnapshot.Work(DrainGroup.WORKERS, "holds", 1));
		}
		assertThat(this.app.exits.awaitCode(Fixtures.TIMEOUT)).isZero();
		assertThatIllegalStateException().isThrownBy(() -> drain.hold("late")).withMessageContaining("Too late");
	}

	@Test
	void holdThatTheClosingThreadKeepsIsGivenUpWithTheFix() throws Exception {
		Drain drain = this.app.start().context.getBean(Drain.class);
		CompletableFuture<Void> closed = CompletableFuture.runAsync(() -> {
			try (Drain.Hold hold = drain.hold("export")) {
				this.app.context.close();
			}
		}, (action) -> this.app.process.spawn("job", action));
		this.app.advance(30_000);
		closed.get();
		assertThat(this.app.log()).anyMatch((line) -> line.contains("close a hold before close() or System.exit"));
	}

	@Test
	void pauseAndStopStartNoDrain() {
		this.app.drainable("job", DrainGroup.WORKERS, this.app.note("job"))
			.bean("bean", new Phase(5, this.app.note("stop")));
		this.app.start().context.pause();
		this.app.context.restart();
		this.app.context.stop();
		this.app.context.start();
		this.app.context.stop();
		assertThat(this.app.context.getBean(Drain.class).isDraining()).isFalse();
		assertThat(this.app.sigterm().events()).containsExactly("stop", "stop", "stop", "job");
	}

	@Test
	void springStopsTheCoordinatorAndTheCoordinatorDrains() {
		this.app.bean("consumer",
				new Phase(5,
						() -> Stream.of(new Throwable().getStackTrace())
							.filter((frame) -> frame.getMethodName().equals("stop")
									&& frame.getClassName().endsWith("DrainCoordinator"))
							.forEach((frame) -> this.app.record("inside stop()"))));
		assertThat(this.app.start().sigterm().events()).containsExactly("inside stop()");
	}

	@Test
	void closingAChildContextStartsNoDrain() {
		this.app.drainable("job", DrainGroup.WORKERS, this.app.note("job")).start();
		try (GenericApplicationContext child = new GenericApplicationContext(this.app.context)) {
			child.refresh();
		}
		assertThat(this.app.context.getBean(Drain.class).isDraining()).isFalse();
		assertThat(this.app.events()).isEmpty();
	}

	@Test
	void groupsWorkUnderTheApplicationsOwnLifecycleProcessor() {
		DefaultLifecycleProcessor own = new DefaultLifecycleProcessor();
		this.app.bean("lifecycleProcessor", own).disposable("outbox", this.app.note("outbox"));
		this.app.drainable("job", DrainGroup.WORKERS, this.app.note("job"))
			.bean("pool", new Pool(this.app.note("pool")));
		this.app.drainable("upload", DrainGroup.WEB, this.app.note("upload")).start();
		assertThat(this.app.context.getBean("lifecycleProcessor")).isSameAs(own);
		assertThat(this.app.sigterm().events()).containsExactly("upload", "job", "outbox", "pool");
		assertThat(this.app.exits.codes()).containsExactly(0);
	}

	@ParameterizedTest
	@ValueSource(booleans = { true, false })
	void failureUnderTheApplicationsOwnLifecycleProcessorExitsOne(boolean throwing) throws Exception {
		DefaultLifecycleProcessor own = new DefaultLifecycleProcessor();
		own.setTimeoutPerShutdownPhase(1);
		this.app.bean("lifecycleProcessor", own).bean("consumer", new Phase(5, (callback) -> {
			Assert.state(!throwing, "broken");
		}));
		assertThat(this.app.start().sigterm().exits.awaitCode(Fixtures.TIMEOUT)).isOne();
	}

	@Test
	void callbacksKeepSpringsOrderInARandomGraphWithCycles() {
		for (int seed = 0; seed < 20; seed++) {
			assertThat(callbacksOfRandomGraph(seed, true)).hasSize(80).isEqualTo(callbacksOfRandomGraph(seed, false));
		}
	}

	private static List<String> callbacksOfRandomGraph(int seed, boolean enabled) {
		Random random = new Random(seed);
		int[] phases = { Integer.MAX_VALUE, Integer.MAX_VALUE - 1024, Integer.MAX_VALUE / 2, 1, 0, Integer.MIN_VALUE };
		try (NulledApp app = new NulledApp()) {
			for (int i = 0; i < 80; i++) {
				app.bean("bean" + i,
						random.nextBoolean() ? new Phase(phases[random.nextInt(phases.length)], app.note("stop" + i))
								: (DisposableBean) app.note("destroy" + i)::run);
			}
			app.properties("drain.enabled=" + enabled).start();
			for (int i = 0; i < 90; i++) {
				app.context.getBeanFactory()
					.registerDependentBean("bean" + random.nextInt(80), "bean" + random.nextInt(80));
			}
			app.context.close();
			return app.events();
		}
	}

}
