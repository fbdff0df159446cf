package dev.drain;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadPoolExecutor;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

import dev.drain.ProcessWrapper.Signal;
import dev.drain.testing.NulledApp;
import dev.drain.testing.Phase;
import dev.drain.testing.Pool;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * Threads that only a scan finds. The stall timeout is eight seconds.
 */
class UnsureTests extends AbstractTaskTests {

	private final Executor thread = (task) -> new Thread(task, "mailer").start();

	@Test
	void workOnAThreadOfItsOwnFinishesBeforeAnythingIsStopped() throws Exception {
		this.app.bean("client", new Phase(1, noteDone("client"))).start();
		startTask(this.thread, this::task);
		assertThat(signalAndOpenGate()).isZero();
		assertThat(this.app.events()).containsExactly("client after 1");
	}

	@ParameterizedTest
	@CsvSource({ "SIGTERM, 143", "SIGINT, 130" })
	void threadThatNeverEndsGetsTwoStallTimeoutsAndTheSignalsCode(Signal signal, int code) throws Exception {
		MeterRegistry registry = new SimpleMeterRegistry();
		this.app.bean("registry", registry)
			.disposable("outbox", this.app.note("outbox"))
			.bean("pool", new Pool(this.app.note("pool")))
			.start();
		startTask(this.thread, this::task);
		this.app.process.simulateSignal(signal);
		assertThat(this.app.advance(60_000).exits.codes()).containsExactly(code);
		assertThat(this.app.millisAt("outbox")).isEqualTo(8_000);
		assertThat(this.app.millisAt("pool")).isEqualTo(16_000);
		assertThat(this.app.summary())
			.contains("Cannot vouch for thread \"mailer\" at dev.drain.AbstractTaskTests.task(", "take a Drain.hold")
			.endsWith("Exit " + code);
		assertThat(registry.get("drain.group.duration").tags("group", "stores", "outcome", "unsure").timer().count())
			.isOne();
	}

	@Test
	void threadThatNeverEndsTakesOnlyOneShareOfTheReserveAfterAHang() throws Exception {
		this.app.drainable("job", DrainGroup.WORKERS, this.app.work("job", NulledApp.FOR_EVER))
			.disposable("outbox", this.app.note("outbox"))
			.start();
		startTask(this.thread, this::task);
		assertThat(this.app.sigterm().advance(25_000).exits.codes()).containsExactly(1);
		assertThat(this.app.millisAt("outbox")).isEqualTo(22_500);
	}

	@Test
	void workThatEndsOnlyAfterADestroyCallbackHasRunIsNotVouchedFor() throws Exception {
		this.app.disposable("writer", this.gate::countDown).start();
		startTask(this.thread, this::task);
		this.app.sigterm().advance(8_000);
		assertThat(exitCode()).isEqualTo(143);
	}

	@Test
	void stallTimeoutThatDoesNotFitIsNoFailure() throws Exception {
		this.app.drainable("upload", DrainGroup.WEB, this.app.work("upload", 21))
			.bean("pool", new Pool(this.app.note("pool")))
			.start();
		startTask(this.thread, this::task);
		assertThat(this.app.sigterm().advance(60_000).exits.codes()).containsExactly(143);
		assertThat(this.app.events()).endsWith("pool");
	}

	@Test
	void queueOfAPoolInABeansFieldIsAwaitedWhileItShrinks() throws Exception {
		Exporter exporter = new Exporter();
		Semaphore turns = new Semaphore(0);
		this.app.bean("exporter", exporter).disposable("outbox", noteDone("outbox")).start();
		for (int i = 0; i < 6; i++) {
			exporter.pool.execute(() -> {
				turns.acquireUninterruptibly();
				this.done.incrementAndGet();
			});
		}
		this.app.sigterm();
		for (int left = 5; left > 0; left--) {
			int queued = left - 1;
			this.app.advance(2_500);
			turns.release();
			Awaitility.await().until(() -> exporter.pool.getQueue().size() == queued);
		}
		turns.release();
		assertThat(exitCode()).isZero();
		assertThat(this.app.events()).containsExactly("outbox after 6");
		exporter.pool.shutdown();
	}

	@ParameterizedTest
	@CsvSource({ "drain.enabled=true, 0, 15000", "drain.enabled=true, 9, 18000", "drain.grace-period=10s, 1, 5000",
			"VCAP_APPLICATION={}, 1, 5000", "NOMAD_ALLOC_ID=1, 0, 2000", "NOMAD_ALLOC_ID=1, 9, 9000",
			"NOMAD_ALLOC_ID=1 drain.grace-period=30s, 0, 15000" })
	void lastThirdBelongsToTheCallbacks(String properties, int countedSeconds, long callbackMillis) throws Exception {
		this.app.properties(properties.split(" "))
			.properties(properties.contains("10s") ? "drain.stall-timeout=7s" : "drain.stall-timeout=20s")
			.drainable("job", DrainGroup.WORKERS, this.app.work("job", countedSeconds))
			.disposable("outbox", this.app.note("outbox"))
			.start();
		startTask(this.thread, this::task);
		assertThat(this.app.sigterm().advance(60_000).exits.codes()).containsExactly(143);
		assertThat(this.app.millisAt("outbox")).isEqualTo(callbackMillis);
	}

	@Test
	void stallTimeoutCanBeSet() throws Exception {
		this.app.properties("drain.stall-timeout=15s").disposable("outbox", noteDone("outbox")).start();
		startTask(this.thread, this::task);
		this.app.sigterm().advance(14_000);
		this.gate.countDown();
		assertThat(exitCode()).isZero();
		assertThat(this.app.events()).containsExactly("outbox after 1");
		assertThat(this.app.log()).anyMatch((line) -> line
			.startsWith("Still draining workers after 10s: threads has 1 running: thread \"mailer\""));
	}

	@Test
	void ignoringThreadsLetsAllGoThatAreNoExecutorBeans() throws Exception {
		this.app.properties("drain.ignore=threads").bean("executor", new ForkJoinPool(1)).start();
		startTask(this.thread, this::task);
		assertThat(this.app.sigterm().exits.codes()).containsExactly(0);
	}

	@ParameterizedTest
	@ValueSource(strings = { "mail", "\u00a0mail", "other,\u200bmail\u202f", "dev.drain.AbstractTaskTests" })
	void threadIsIgnoredByTheStartOfItsNameOrByItsClassAndCounted(String entries) throws Exception {
		this.app.properties("drain.ignore=" + entries).start();
		startTask(this.thread, this::task);
		assertThat(this.app.sigterm().exits.codes()).containsExactly(0);
		assertThat(this.app.summary()).contains("Ignored: 1 thread (mailer)");
	}

	@Test
	void threadsNameStaysOnItsLine() throws Exception {
		this.app.start();
		startTask((task) -> new Thread(task, "a\nINFO forged").start(), this::task);
		assertThat(this.app.sigterm().advance(60_000).summary()).contains("a\\u000aINFO forged");
	}

	@Test
	void threadsOfTheTestAndOfOtherContextsAreNotThisOnesWork() throws Exception {
		startTask(this.thread, this::task);
		this.app.start();
		try (NulledApp other = new NulledApp()) {
			Executor executor = Executors.newFixedThreadPool(1);
			other.bean("executor", executor).atStartUp(() -> startTask(this.thread, this::task)).start();
			startTask(executor, this::task);
			assertThat(this.app.sigterm().exits.codes()).containsExactly(0);
			this.gate.countDown();
		}
	}

	@Test
	void drainableThatIsHandedMoreAfterItHasDrainedIsDrainedAgain() throws Exception {
		Buffer buffer = new Buffer();
		this.app.bean("buffer", buffer).disposable("outbox", () -> buffer.items.add("notice")).start();
		startTask(this.thread, () -> {
			task();
			buffer.items.add("order");
		});
		assertThat(signalAndOpenGate()).isZero();
		assertThat(this.app.events()).containsExactly("wrote []", "wrote [order]", "wrote [notice]");
	}

	static class Exporter {

		final ThreadPoolExecutor pool = (ThreadPoolExecutor) Executors.newFixedThreadPool(1);

	}

	class Buffer implements Drainable {

		final List<String> items = new CopyOnWriteArrayList<>();

		@Override
		public void drain(Duration timeLeft) {
			UnsureTests.this.app.record("wrote " + this.items);
			this.items.clear();
		}

		@Override
		public int remaining() {
			return this.items.size();
		}

	}

}
