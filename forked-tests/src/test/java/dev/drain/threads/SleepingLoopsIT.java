package dev.drain.threads;

import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;

import jakarta.annotation.PreDestroy;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import org.springframework.context.annotation.Bean;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.event.EventListener;

import dev.drain.Drain;
import dev.drain.testing.BesidePlainBoot;
import dev.drain.testing.EveryCase;
import dev.drain.testing.Fixtures;
import dev.drain.testing.ForkedApp;
import dev.drain.testing.Launcher;
import dev.drain.testing.Ledger;
import dev.drain.testing.Quick;
import dev.drain.testing.Slow;
import dev.drain.testing.Trial;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * A loop from start-up that is asleep is left running, and one that is working is not.
 */
class SleepingLoopsIT {

	@Test
	@Quick
	void loopWhoseCallbackOnlyClearsItsFlagCostsTwoSeconds() throws Exception {
		try (ForkedApp app = ForkedApp.of(Companion.SleepingLoop.class).start()) {
			assertThat(app.sigterm().assertExit(0).signalToExit()).isBetween(Duration.ofSeconds(2),
					Duration.ofSeconds(7));
			assertThat(app.output()).contains("1 sleeping thread");
		}
	}

	@ParameterizedTest
	@ValueSource(classes = { LastWrite.class, LastWriteOfANotifiedBean.class, LastRounds.class, Transcoder.class })
	void loopFinishesWhatItDoesAfterItsFlagIsCleared(Class<?> loop) throws Exception {
		assertThat(BesidePlainBoot.stop(ForkedApp.of(Mailer.class, loop), (run) -> run.sigtermAt("ready"))
			.assertExit(0)
			.finished()).isNotEmpty();
	}

	@Test
	@Slow
	void senderWithoutAnOwnerFinishesItsMailsAndIsThenLeftOnAnOldInstance() throws Exception {
		try (ForkedApp app = ForkedApp.of(Mailer.class, Sender.class).properties("drain.timeout=8s").start()) {
			app.awaitOutput("a stop exits 143 until the instance is 8s old")
				.awaitEvent("old")
				.open(Ledger.ARRIVAL)
				.awaitEvent("arrived")
				.sigterm();
			assertThat(app.assertExit(0).eventsStartingWith("finished")).hasSize(5);
			assertThat(app.output()).contains("1 sleeping thread (sender)");
		}
	}

	@Test
	void workInAMethodThatIsNamedLikeAPoolsFinishes() throws Exception {
		assertThat(BesidePlainBoot.stop(ForkedApp.of(RunWorker.class)).assertExit(0).finished()).hasSize(1);
	}

	@ParameterizedTest
	@ValueSource(classes = { HoldsAFuture.class, HoldsASingleThread.class })
	@EveryCase
	void unrelatedBeanDoesNotOwnAStartUpJob(Class<?> bystander) throws Exception {
		Trial trial = BesidePlainBoot.stop(
				ForkedApp.of(bystander, Mailer.class, WaitIT.StartUpImport.class).properties("on=pool"),
				(run) -> run.sigtermAt("ready"));
		assertThat(trial.assertExit(0).finished()).containsExactly("import");
	}

	static class LastWrite {

		private volatile boolean running = true;

		LastWrite(Mailer mailer) {
			Runnable write = mailer.mail("last write", 0);
			new Thread(() -> {
				while (this.running) {
					Fixtures.work(1_000);
				}
				write.run();
			}).start();
		}

		@PreDestroy
		void stop() {
			this.running = false;
		}

	}

	static class LastWriteOfANotifiedBean extends LastWrite {

		LastWriteOfANotifiedBean(Mailer mailer, Drain drain) {
			super(mailer);
		}

	}

	/**
	 * Spends nearly all of its time asleep, but has four seconds of rounds to go.
	 */
	static class LastRounds {

		private final Map<String, Queue<Runnable>> queues = Map.of("customer", new ConcurrentLinkedQueue<>());

		private volatile boolean running = true;

		LastRounds(Mailer mailer) {
			Queue<Runnable> queue = this.queues.get("customer");
			IntStream.range(0, 20).forEach((id) -> queue.add(mailer.mail(id, 0)));
			new Thread(() -> {
				while (this.running || !queue.isEmpty()) {
					Fixtures.work(200);
					if (!this.running) {
						queue.remove().run();
					}
				}
			}).start();
		}

		@PreDestroy
		void stop() {
			this.running = false;
		}

	}

	static class Transcoder {

		Transcoder() throws IOException {
			Process process = new ProcessBuilder("sleep", "6").start();
			Ledger.accept("video");
			new Thread(() -> finishAfter(process)).start();
		}

		private static void finishAfter(Process process) {
			try {
				process.waitFor();
				Ledger.finish("video");
			}
			catch (InterruptedException ex) {
				throw new IllegalStateException(ex);
			}
		}

		@PreDestroy
		void stop() {
			Fixtures.event("stopping");
		}

	}

	static class Sender {

		private final Queue<Runnable> queue = new ConcurrentLinkedQueue<>();

		Sender(Mailer mailer) {
			new Thread(this::send, "sender").start();
			Ledger.onArrival(() -> IntStream.range(0, 5).forEach((id) -> this.queue.add(mailer.mail(id, 200))));
		}

		@Bean
		Launcher.AfterRun age() {
			return () -> Fixtures.daemon("age", () -> {
				Fixtures.work(8_100);
				Fixtures.event("old");
			});
		}

		private void send() {
			while (true) {
				Runnable mail = this.queue.poll();
				if (mail != null) {
					mail.run();
				}
				else {
					Fixtures.work(500);
				}
			}
		}

	}

	static class RunWorker {

		private final CompletableFuture<Void> closing = new CompletableFuture<>();

		RunWorker() {
			Ledger.onArrival(() -> {
				Ledger.accept("job");
				new Thread(this::runWorker).start();
			});
		}

		@EventListener(ContextClosedEvent.class)
		void onClosed() {
			this.closing.complete(null);
		}

		private void runWorker() {
			this.closing.join();
			LockSupport.parkNanos(TimeUnit.SECONDS.toNanos(2));
			Ledger.finish("job");
		}

	}

	static class HoldsAFuture {

		private final Future<String> warmedUp = CompletableFuture.completedFuture("cache");

		@PreDestroy
		void close() {
			this.warmedUp.cancel(true);
		}

	}

	static class HoldsASingleThread {

		private final ExecutorService executor = Executors.newSingleThreadExecutor();

		@PreDestroy
		void close() {
			this.executor.shutdown();
		}

	}

}
