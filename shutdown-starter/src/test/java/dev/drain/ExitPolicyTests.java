package dev.drain;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

import org.springframework.boot.DefaultApplicationArguments;
import org.springframework.context.event.ContextClosedEvent;

import dev.drain.ProcessWrapper.Signal;
import dev.drain.internal.engine.ShutdownPolicy;
import dev.drain.testing.Fixtures;
import dev.drain.testing.NulledApp;
import dev.drain.testing.Phase;
import dev.drain.testing.Pool;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

/**
 * The exit codes of the contract, on the nulled process.
 */
class ExitPolicyTests {

	@AutoClose
	private final NulledApp app = new NulledApp();

	@ParameterizedTest
	@EnumSource
	void cleanDrainExitsZero(Signal signal) {
		this.app.disposable("outbox", this.app.note("outbox")).start().process.simulateSignal(signal);
		assertThat(this.app.events()).containsExactly("outbox");
		assertThat(this.app.exits.codes()).containsExactly(0);
	}

	@Test
	void cleanCloseStandsTheWatchdogDown() {
		this.app.start().sigterm().advance(60_000);
		assertThat(this.app.exits.codes()).containsExactly(0);
	}

	@Test
	void exitWaitsForTheWork() {
		this.app.drainable("job", DrainGroup.WORKERS, this.app.work("job", 7)).start().sigterm().advance(6_999);
		assertThat(this.app.exits.codes()).isEmpty();
		assertThat(this.app.advance(1).exits.codes()).containsExactly(0);
	}

	@Test
	void abandonedWorkExitsOne() {
		this.app.drainable("job", DrainGroup.WORKERS, this.app.work("job", 99)).start().sigterm().advance(60_000);
		assertThat(this.app.exits.codes()).containsExactly(1);
	}

	@Test
	void drainableThatUsesUpItsTimeHasNotFinished() {
		this.app.bean("job", (Drainable) this.app::pass).start().sigterm().advance(60_000);
		assertThat(this.app.exits.codes()).containsExactly(1);
	}

	@ParameterizedTest
	@ValueSource(strings = { "stop", "destroy", "close", "drain", "listener" })
	void callbackThatThrowsExitsOneAndTheRestStillCloses(String callback) {
		Runnable failure = () -> {
			throw new IllegalStateException("disk full");
		};
		switch (callback) {
			case "stop" -> this.app.bean("ledger", new Phase(5, failure));
			case "destroy" -> this.app.disposable("ledger", failure);
			case "close" -> this.app.bean("ledger", new Pool(failure));
			case "drain" -> this.app.drainable("ledger", DrainGroup.WORKERS, failure);
			default -> this.app.context.addApplicationListener((event) -> {
				if (event instanceof ContextClosedEvent) {
					failure.run();
				}
			});
		}
		this.app.bean("pool", new Pool(this.app.note("pool"))).start().sigterm();
		assertThat(this.app.exits.codes()).containsExactly(1);
		assertThat(this.app.events()).containsExactly("pool");
		assertThat(this.app.log()).anySatisfy((line) -> assertThat(line)
			.startsWith("Failed to stop " + (callback.equals("listener") ? "the application context" : "ledger"))
			.contains("disk full"));
	}

	@Test
	void secondSignalExitsAtOnce() {
		this.app.disposable("outbox", this.app.work("outbox", 10)).start().sigterm().advance(251).sigterm();
		assertThat(this.app.exits.codes()).containsExactly(1);
		assertThat(this.app.advance(60_000).exits.codes()).containsExactly(1);
		assertThat(this.app.log()).anyMatch((line) -> line.contains("a second signal (SIGTERM) came"));
	}

	@Test
	void signalsWithin250MillisecondsAreOne() {
		this.app.disposable("outbox", this.app.work("outbox", 10)).start().sigterm().advance(250).sigterm();
		assertThat(this.app.advance(60_000).exits.codes()).containsExactly(0);
		assertThat(this.app.events()).containsExactly("outbox began", "outbox ended");
	}

	@Test
	void secondSignalCanBeIgnored() {
		this.app.properties("drain.second-signal=ignore").disposable("outbox", this.app.work("outbox", 10));
		this.app.start().sigterm().advance(2_000).sigterm().advance(60_000);
		assertThat(this.app.exits.codes()).containsExactly(0);
	}

	@ParameterizedTest
	@CsvSource({ "SIGTERM, 143", "SIGINT, 130" })
	void signalWhileMainRunsExitsWithTheSignalsCode(Signal signal, int code) {
		this.app.process.simulateRunningMain();
		this.app.start().process.simulateSignal(signal);
		assertThat(this.app.exits.codes()).containsExactly(code);
	}

	@Test
	void signalBeforeReadyExitsWithTheSignalsCode() {
		// With these arguments in the context, only SpringApplication can call it ready
		this.app.bean("springApplicationArguments", new DefaultApplicationArguments()).start().sigterm();
		assertThat(this.app.exits.codes()).containsExactly(143);
	}

	@Test
	void applicationsOwnExitCodeStands() {
		this.app.disposable("outbox", this.app.note("outbox")).start();
		exitThroughBootsHook();
		assertThat(this.app.events()).containsExactly("outbox");
		assertThat(this.app.exits.codes()).isEmpty();
	}

	@Test
	void applicationsOwnExitBecomesOneIfWorkIsAbandoned() {
		this.app.drainable("job", DrainGroup.WORKERS, this.app.work("job", 99)).start();
		exitThroughBootsHook();
		assertThat(this.app.advance(22_500).exits.codes()).containsExactly(1);
	}

	@Test
	void deadlineCoversTheRestOfTheExit() {
		this.app.start();
		exitThroughBootsHook();
		assertThat(this.app.advance(24_999).exits.codes()).isEmpty();
		assertThat(this.app.advance(1).exits.codes()).containsExactly(1);
	}

	@Test
	void observerThatBlocksCannotHoldTheWatchdog() {
		MeterRegistry registry = new SimpleMeterRegistry();
		this.app.bean("registry", registry).bean("job", new Phase(5, this.app.work("job", NulledApp.FOR_EVER))).start();
		registry.config().onMeterAdded((meter) -> this.app.pass(NulledApp.FOR_EVER));
		this.app.sigterm().advance(1_000).sigterm();
		assertThat(this.app.exits.codes()).isEmpty();
		assertThat(this.app.advance(500).exits.codes()).containsExactly(1);
	}

	@Test
	void plainCloseBoundsItsWaitsAndNeverEndsTheProcess() {
		this.app.drainable("job", DrainGroup.WORKERS, this.app.work("job", 99));
		CompletableFuture<Void> closed = this.app.bean("pool", new Pool(this.app.note("pool"))).start().closeContext();
		this.app.advance(60_000);
		assertThat(closed).isDone();
		assertThat(this.app.millisAt("pool")).isEqualTo(30_000);
		assertThat(this.app.exits.codes()).isEmpty();
		assertThat(this.app.process.owner()).isNull();
	}

	@Test
	void plainCloseLetsASlowCallbackTakeItsTime() {
		this.app.disposable("outbox", this.app.work("outbox", 40)).start().closeContext();
		assertThat(this.app.advance(60_000).millisAt("outbox ended")).isEqualTo(40_000);
		assertThat(this.app.exits.codes()).isEmpty();
	}

	@Test
	void signalDuringAPlainCloseWaitsForIt() throws Exception {
		this.app.disposable("outbox", this.app.work("outbox", 3)).start().closeContext();
		this.app.sigterm().advance(3_000);
		assertThat(this.app.exits.awaitCode(Fixtures.TIMEOUT)).isZero();
		assertThat(this.app.events()).containsExactly("outbox began", "outbox ended");
	}

	@Test
	void signalLateInAPlainCloseGetsTheWholeTimeoutAndKeepsToIt() {
		this.app.drainable("upload", DrainGroup.WEB, this.app.work("upload", 29));
		this.app.drainable("job", DrainGroup.WORKERS, this.app.work("job", 99))
			.bean("pool", new Pool(this.app.note("pool")));
		this.app.start().closeContext();
		this.app.advance(30_000).sigterm().advance(60_000);
		assertThat(this.app.millisAt("pool")).isEqualTo(52_500);
	}

	@Test
	void callbackThatThrowsDuringAPlainCloseCountsAfterASignal() throws Exception {
		this.app.bean("outbox", (AutoCloseable) () -> {
			this.app.pass(Duration.ofSeconds(3));
			throw new IllegalStateException("disk full");
		}).start().closeContext();
		assertThat(this.app.sigterm().advance(3_000).exits.awaitCode(Fixtures.TIMEOUT)).isOne();
	}

	@Test
	void realProcessRefusesToSimulate() {
		assertThatIllegalStateException().isThrownBy(() -> ProcessWrapper.create().simulateSignal(Signal.SIGTERM))
			.withMessageContaining("createNull()");
	}

	private void exitThroughBootsHook() {
		ShutdownPolicy policy = (ShutdownPolicy) this.app.process.owner();
		policy.onExit();
		this.app.process.spawn("hook", () -> {
			this.app.context.close();
			policy.onContextsClosed();
			policy.beforeTheEnd();
		});
		this.app.advance(0);
	}

}
