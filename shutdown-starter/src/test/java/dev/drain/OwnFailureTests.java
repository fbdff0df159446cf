package dev.drain;

import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import org.springframework.beans.factory.DisposableBean;
import org.springframework.util.Assert;

import dev.drain.testing.NulledApp;
import dev.drain.testing.Pool;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * Work that the starter fails to count is never taken for finished.
 */
class OwnFailureTests {

	@AutoClose
	private final NulledApp app = new NulledApp();

	@ParameterizedTest
	@ValueSource(strings = { "needsDraining", "remaining", "drainTally" })
	void countThatThrowsIsLoggedAndTheDrainGoesOn(String method) {
		this.app.bean("orders", new Broken(method, 1)).bean("pool", new Pool(this.app.note("pool")));
		assertThat(this.app.start().sigterm().advance(2_000).exits.codes()).containsExactly(143);
		assertThat(this.app.events()).containsExactly("pool");
		assertThat(this.app.log()).filteredOn((line) -> line.contains("no count")).hasSize(1);
		assertThat(this.app.summary()).startsWith("Drained in").contains("Cannot vouch for orders");
	}

	@ParameterizedTest
	@ValueSource(strings = { "drainBacklog", "remaining", "drainTally" })
	void countThatThrowsCostsNeitherTheHangReportNorTheSummary(String method) {
		this.app.bean("orders", new Broken(method, 99)).bean("pool", new Pool(this.app.note("pool")));
		assertThat(this.app.start().sigterm().advance(24_000).exits.codes()).containsExactly(1);
		assertThat(this.app.log()).anyMatch((line) -> line.startsWith("Gave up on orders (workers)"))
			.anyMatch((line) -> line.startsWith("Still draining workers after 5s: orders"));
		assertThat(this.app.summary()).startsWith("Drain failed in");
	}

	@Test
	void ignoringABeanSettlesACountThatThrows() {
		this.app.properties("drain.ignore=orders").bean("orders", new Broken("drainTally", 0));
		assertThat(this.app.start().sigterm().exits.codes()).containsExactly(0);
	}

	@Test
	void threadScanThatThrowsIsLoggedAndTheDrainGoesOn() {
		ExecutorService pool = new ThreadPoolExecutor(1, 1, 0, TimeUnit.SECONDS, new LinkedBlockingQueue<>() {
			@Override
			public int size() {
				throw new IllegalStateException("no count");
			}
		});
		this.app.bean("exports", new Exports(pool)).bean("pool", new Pool(this.app.note("pool")));
		assertThat(this.app.start().sigterm().exits.codes()).containsExactly(143);
		assertThat(this.app.events()).containsExactly("pool");
		assertThat(this.app.log()).filteredOn((line) -> line.contains("no count")).hasSize(1);
	}

	@Test
	void countThatFailsOnceItsBeanHasClosedIsNoFault() {
		this.app.disposable("outbox", this.app.note("outbox")).bean("orders", new Closing());
		assertThat(this.app.start().sigterm().exits.codes()).containsExactly(0);
	}

	@Test
	void workThatArrivesAfterWhatWasLeftHasFinishedIsDrained() {
		AtomicInteger remaining = new AtomicInteger(3);
		this.app.bean("orders", new Drainable() {

			@Override
			public void drain(Duration timeLeft) {
				OwnFailureTests.this.app.record("drained with " + remaining.get());
				remaining.compareAndSet(2, 0);
			}

			@Override
			public int remaining() {
				return remaining.get();
			}

		}).disposable("outbox", () -> remaining.set(2)).start().sigterm();
		assertThat(this.app.events()).containsExactly("drained with 3", "drained with 2");
	}

	record Exports(ExecutorService pool) {
	}

	private final class Broken implements Drainable {

		private final String method;

		private final int seconds;

		Broken(String method, int seconds) {
			this.method = method;
			this.seconds = seconds;
		}

		@Override
		public void drain(Duration timeLeft) {
			OwnFailureTests.this.app.pass(Duration.ofSeconds(this.seconds));
		}

		@Override
		public int remaining() {
			return unlessBroken("remaining", 0);
		}

		@Override
		public boolean needsDraining(int left) {
			return unlessBroken("needsDraining", false);
		}

		@Override
		public DrainBacklog drainBacklog() {
			return unlessBroken("drainBacklog", null);
		}

		@Override
		public Map<String, Long> drainTally() {
			return unlessBroken("drainTally", Map.of());
		}

		private <T> T unlessBroken(String method, T result) {
			Assert.state(!method.equals(this.method), "no count");
			return result;
		}

	}

	private static final class Closing implements Drainable, DisposableBean {

		private volatile boolean closed;

		@Override
		public void drain(Duration timeLeft) {
		}

		@Override
		public int remaining() {
			Assert.state(!this.closed, "The client is closed");
			return 0;
		}

		@Override
		public void destroy() {
			this.closed = true;
		}

	}

}
