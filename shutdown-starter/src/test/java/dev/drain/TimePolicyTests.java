package dev.drain;

import java.time.Duration;

import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import dev.drain.testing.NulledApp;
import dev.drain.testing.Phase;
import dev.drain.testing.Pool;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * How the contract divides the time, on the nulled process.
 */
class TimePolicyTests {

	@AutoClose
	private final NulledApp app = new NulledApp();

	@ParameterizedTest
	@CsvSource({ "25s, 22500", "100s, 90000", "5s, 4000", "1s, 500" })
	void reserveIsATenthOfTheTimeoutButAtLeastASecondAndAtMostHalf(String timeout, long reserveBegins) {
		this.app.properties("drain.timeout=" + timeout).bean("pool", new Pool(this.app.note("pool")));
		this.app.disposable("outbox", hang("outbox")).start().sigterm().advance(200_000);
		assertThat(this.app.millisAt("pool")).isEqualTo(reserveBegins);
	}

	@Test
	void nothingIsCutBeforeTheReserve() {
		this.app.drainable("upload", DrainGroup.WEB, this.app.work("upload", Duration.ofMillis(22_499)));
		this.app.disposable("outbox", this.app.work("outbox", 1)).start().sigterm().advance(60_000);
		assertThat(this.app.exits.codes()).containsExactly(0);
	}

	@Test
	void everyStepAfterAHangGetsItsTurnBeforeTheDeadline() {
		this.app.drainable("upload", DrainGroup.WEB, hang("upload")).bean("consumer", new Phase(5, hang("consumer")));
		this.app.disposable("outbox", hang("outbox")).bean("pool", new Pool(this.app.note("pool")));
		this.app.start().sigterm().advance(60_000);
		assertThat(this.app.millisAt("consumer began")).isEqualTo(22_500);
		assertThat(this.app.events()).containsExactly("upload began", "consumer began", "outbox began", "pool");
		assertThat(this.app.exits.codes()).containsExactly(1);
	}

	@Test
	void callbackThatNeverComesIsNotWaitedForTwice() {
		this.app.bean("consumer", new Phase(5, (callback) -> this.app.record("consumer")));
		this.app.disposable("outbox", hang("outbox")).bean("pool", new Pool(this.app.note("pool")));
		this.app.start().sigterm().advance(60_000);
		assertThat(this.app.events()).containsExactly("consumer", "outbox began", "pool");
	}

	@Test
	void capCutsOneGroupAndLeavesTheOthersTheirTime() {
		this.app.properties("drain.groups.web.timeout=3s").drainable("upload", DrainGroup.WEB, hang("upload"));
		this.app.drainable("job", DrainGroup.WORKERS, this.app.work("job", 19)).start().sigterm().advance(60_000);
		assertThat(this.app.millisAt("job began")).isEqualTo(3_000);
		assertThat(this.app.millisAt("job ended")).isEqualTo(22_000);
		assertThat(this.app.exits.codes()).containsExactly(1);
	}

	@ParameterizedTest
	@CsvSource({ "drain.delay=0s, 3000, 6000", "drain.groups.web.timeout=5s, 5000, 8000" })
	void phaseTimeoutCapsEachGroupUnlessTheStartersOwnPropertyIsSet(String property, long workers, long stores) {
		this.app.properties("spring.lifecycle.timeout-per-shutdown-phase=3s", property);
		this.app.drainable("upload", DrainGroup.WEB, hang("upload")).drainable("job", DrainGroup.WORKERS, hang("job"));
		this.app.disposable("outbox", this.app.note("outbox")).start().sigterm().advance(60_000);
		assertThat(this.app.millisAt("job began")).isEqualTo(workers);
		assertThat(this.app.millisAt("outbox")).isEqualTo(stores);
	}

	@Test
	void timeoutTakesThePlaceOfThePhaseTimeout() {
		this.app.properties("spring.lifecycle.timeout-per-shutdown-phase=3s", "drain.timeout=25s");
		this.app.drainable("upload", DrainGroup.WEB, this.app.work("upload", 20)).start().sigterm().advance(60_000);
		assertThat(this.app.exits.codes()).containsExactly(0);
	}

	@Test
	void abandonedCallbackThatWakesUpGoesNoFurther() {
		this.app.bean("pool", new Pool(this.app.note("pool"))).disposable("cache", this.app.work("cache", 1));
		this.app.disposable("outbox", this.app.work("outbox", 23)).start().sigterm().advance(60_000);
		assertThat(this.app.events()).containsExactly("outbox began", "cache began", "outbox ended", "cache ended",
				"pool");
	}

	@Test
	void callbacksRunOnTheClosingThreadUntilOneHangs() {
		Runnable noteThread = () -> this.app.record(Thread.currentThread().getName());
		this.app.bean("consumer", new Phase(5, noteThread)).bean("pool", new Pool(noteThread));
		this.app.disposable("outbox", hang("outbox")).disposable("cache", noteThread).start().sigterm().advance(60_000);
		assertThat(this.app.events()).containsExactly("drain", "drain", "outbox began", "drain-takeover");
	}

	@Test
	void drainableIsToldHowLongItHas() {
		this.app.drainable("upload", DrainGroup.WEB, this.app.work("upload", 2));
		this.app.bean("job", (Drainable) (timeLeft) -> this.app.record("has " + timeLeft.toMillis())).start();
		assertThat(this.app.sigterm().advance(2_000).events()).contains("has 20500");
	}

	@Test
	void drainTellsLoopsWhetherItHasBegunAndHowLongIsLeft() {
		this.app.drainable("job", DrainGroup.WORKERS, this.app.work("job", 9)).start();
		Drain drain = this.app.context.getBean(Drain.class);
		assertThat(drain.isDraining()).isFalse();
		assertThat(drain.snapshot().stage()).isEqualTo(DrainSnapshot.Stage.RUNNING);
		this.app.advance(100_000).sigterm().advance(2_000);
		assertThat(drain.isDraining()).isTrue();
		assertThat(drain.timeLeft()).hasMillis(20_500);
		assertThat(drain.snapshot().stage()).isEqualTo(DrainSnapshot.Stage.WORKERS);
		assertThat(drain.snapshot().untilDeadline()).hasSeconds(23);
	}

	@Test
	void countThatNeedsTheHungMethodsLockDoesNotKeepTheStoresOpen() {
		this.app.bean("job", new Drainable() {
			@Override
			public void drain(Duration timeLeft) {
				TimePolicyTests.this.app.pass(NulledApp.FOR_EVER);
			}

			@Override
			public int remaining() {
				TimePolicyTests.this.app.pass(NulledApp.FOR_EVER);
				return 1;
			}
		});
		this.app.bean("pool", new Pool(this.app.note("pool"))).start().sigterm().advance(60_000);
		assertThat(this.app.events()).containsExactly("pool");
	}

	private Runnable hang(String name) {
		return this.app.work(name, NulledApp.FOR_EVER);
	}

}
