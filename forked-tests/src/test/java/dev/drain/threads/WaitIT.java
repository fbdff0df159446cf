package dev.drain.threads;

import java.nio.file.Path;
import java.nio.file.StandardWatchEventKinds;
import java.nio.file.WatchKey;
import java.nio.file.WatchService;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.LinkedTransferQueue;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;

import jakarta.annotation.PreDestroy;
import org.example.common.Notifier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.ApplicationRunner;
import org.springframework.context.annotation.Bean;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.scheduling.annotation.Scheduled;

import dev.drain.testing.BesidePlainBoot;
import dev.drain.testing.EveryCase;
import dev.drain.testing.Fixtures;
import dev.drain.testing.ForkedApp;
import dev.drain.testing.Ledger;
import dev.drain.testing.Quick;
import dev.drain.testing.Slow;
import dev.drain.testing.Trial;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * The wait finishes the work of busy applications, and lets healthy ones stop at once.
 */
class WaitIT {

	/**
	 * A stop that waited for this long would be slow, and one that gave up would be 143.
	 */
	private static final Duration DEFAULT_STALL = Duration.ofSeconds(8);

	@Test
	@Slow
	void longScheduledJobThatFeedsASecondPoolBesideATickFinishes() throws Exception {
		Trial trial = BesidePlainBoot.stop(ForkedApp.of(Rollout.class).properties("drain.timeout=15s"),
				(run) -> run.sigtermAt("accepted job"));
		assertThat(trial.assertExit(0).finished()).contains("job");
	}

	@Test
	void privatePoolOfAModuleInAnotherPackageFinishes() throws Exception {
		assertThat(BesidePlainBoot.stop(ForkedApp.of(Notifications.class)).assertExit(0).finished()).hasSize(10);
	}

	@Test
	void backlogOfAPoolInsideAHelperIsAwaitedWhileItShrinks() throws Exception {
		Trial trial = BesidePlainBoot.stop(ForkedApp.of(Triggers.class, Mailer.class).properties("drain.timeout=9s"));
		assertThat(trial.assertExit(0).finished()).hasSize(15);
	}

	@Test
	void backlogOfAPoolThatALoopSharesIsAwaitedWhileItShrinks() throws Exception {
		Trial trial = BesidePlainBoot
			.stop(ForkedApp.of(Mailer.class, SharedPool.class).properties("drain.stall-timeout=2s"));
		assertThat(trial.assertExit(0).finished()).hasSize(12);
	}

	@ParameterizedTest
	@ValueSource(strings = { "thread", "pool" })
	void importThatARunnerStartsFinishesBeforeTheBeanThatItWritesToCloses(String on) throws Exception {
		Trial trial = BesidePlainBoot.stop(ForkedApp.of(StartUpImport.class, Mailer.class).properties("on=" + on),
				(run) -> run.sigtermAt("ready"));
		assertThat(trial.assertExit(0).finished()).containsExactly("import");
	}

	@Test
	@Quick
	void workerFinishesItsBatchAfterItsOwnCallbackAndBeforeTheNext() throws Exception {
		Trial trial = BesidePlainBoot.stop(ForkedApp.of(Mailer.class, BatchWorker.class));
		assertThat(trial.assertExit(0).assertFasterThan(DEFAULT_STALL).finished()).hasSize(3);
	}

	@ParameterizedTest
	@ValueSource(classes = { TicksOnTwoThreads.class, Pollers.class, TicksOnOneThread.class })
	@EveryCase
	void healthyServiceStopsAtOnce(Class<?> service) throws Exception {
		try (ForkedApp app = ForkedApp.of(service).start()) {
			assertThat(app.sigterm().assertExit(0).signalToExit()).isLessThan(DEFAULT_STALL.minusSeconds(3));
		}
	}

	@Test
	void taskThatResubmitsItselfStallsTheWaitAndIsNamed() throws Exception {
		try (ForkedApp app = ForkedApp.of(Resubmitting.class).properties("drain.timeout=9s").start()) {
			assertThat(app.open(Ledger.ARRIVAL).awaitEvent("arrived").sigterm().assertExit(143).output())
				.contains("Cannot vouch for pool, which keeps getting new tasks");
		}
	}

	@Test
	void threadThatDiesInTheApplicationsCodeIsNamed() throws Exception {
		assertThat(BesidePlainBoot.stop(ForkedApp.of(Dying.class)).assertExit(143).app().output())
			.contains("Cannot vouch for thread \"export\", which threw at");
	}

	@Test
	@Slow
	void forecastAndDrainAgreeOnALoopOnAPoolBean() throws Exception {
		try (ForkedApp app = ForkedApp.of(OwnerlessLoop.class).properties("drain.timeout=6s").start()) {
			assertThat(app.awaitOutput("Drain warnings: ").output()).contains("a stop exits 143");
			app.sigterm().assertExit(143);
		}
	}

	@ParameterizedTest
	@CsvSource({ "60s, 0", "1200ms, 143" })
	@EnabledIfSystemProperty(named = "forked.virtual-threads", matches = "true")
	@EveryCase
	void manyIdleVirtualThreadsCostFewDumpsAndLeaveNoFile(String timeout, int code, @TempDir Path folder)
			throws Exception {
		try (ForkedApp app = ForkedApp.of(ManyVirtualThreads.class)
			.properties("drain.timeout=" + timeout)
			.jvmOptions("-Djava.io.tmpdir=" + folder)
			.start(); WatchService watcher = folder.getFileSystem().newWatchService()) {
			WatchKey dumps = folder.register(watcher, StandardWatchEventKinds.ENTRY_CREATE);
			app.open(Ledger.ARRIVAL).awaitEvent("arrived").sigterm().assertExit(code);
			assertThat(dumps.pollEvents()).hasSizeBetween(1, 3);
			assertThat(folder).isEmptyDirectory();
		}
	}

	@EnableScheduling
	static class Rollout {

		private final ExecutorService actions = Executors.newFixedThreadPool(2);

		@Bean
		static ScheduledExecutorService scheduler() {
			return Executors.newScheduledThreadPool(2);
		}

		@Bean
		ExecutorService actions() {
			return this.actions;
		}

		@Scheduled(initialDelay = 1_000, fixedDelay = 3_600_000)
		void job() {
			Runnable job = Ledger.job("job", 0);
			for (int i = 0; i < 80; i++) {
				this.actions.execute(Ledger.job(i, 150));
				Fixtures.work(100);
			}
			job.run();
		}

		@Scheduled(fixedDelay = 100)
		void tick() {
			Fixtures.work(20);
		}

	}

	static class Notifications {

		Notifications() {
			Ledger.onArrival(() -> IntStream.range(0, 10).forEach(new Notifier()::deliver));
		}

	}

	static class Triggers {

		private final Helper helper = new Helper(Executors.newFixedThreadPool(1));

		Triggers(Mailer mailer) {
			Ledger
				.onArrival(() -> IntStream.range(0, 15).forEach((i) -> this.helper.pool.execute(mailer.mail(i, 300))));
		}

		record Helper(ExecutorService pool) {

		}

	}

	static class SharedPool {

		private final ExecutorService pool = Executors.newFixedThreadPool(2);

		private volatile boolean running = true;

		SharedPool(Mailer mailer) {
			this.pool.execute(this::poll);
			Ledger.onArrival(() -> IntStream.range(0, 12).forEach((i) -> this.pool.execute(mailer.mail(i, 300))));
		}

		private void poll() {
			while (this.running) {
				Fixtures.work(100);
			}
		}

		@PreDestroy
		void stop() {
			this.running = false;
		}

	}

	static class StartUpImport {

		@Bean
		ApplicationRunner runImport(Mailer mailer, @Value("${on}") String on) {
			Executor executor = on.equals("pool") ? Executors.newFixedThreadPool(1)
					: (task) -> new Thread(task).start();
			Runnable write = mailer.mail("import", 2_000);
			// It spends its time in the code of a bean that has a destroy callback
			return (args) -> executor.execute(() -> write.run());
		}

	}

	static class BatchWorker {

		private final BlockingQueue<Runnable> queue = new LinkedBlockingQueue<>();

		private volatile boolean running = true;

		BatchWorker(Mailer mailer) {
			new Thread(this::work).start();
			Ledger.onArrival(() -> IntStream.range(0, 3).forEach((i) -> this.queue.add(mailer.mail(i, 300))));
		}

		private void work() {
			while (this.running || !this.queue.isEmpty()) {
				List<Runnable> batch = new ArrayList<>();
				this.queue.drainTo(batch);
				batch.forEach(Runnable::run);
				Fixtures.work(100);
			}
		}

		@PreDestroy
		void stop() {
			this.running = false;
		}

	}

	static class Pollers {

		private volatile boolean running = true;

		Pollers() {

			for (int i = 0; i < 4; i++) {
				new Thread(this::poll).start();
				// So that they wake at different times
				Fixtures.work(200);
			}
		}

		private void poll() {
			BlockingQueue<Runnable> queue = new LinkedBlockingQueue<>();
			while (this.running) {
				Optional.ofNullable(queue.poll()).ifPresent(Runnable::run);
				Fixtures.work(800);
			}
		}

		@PreDestroy
		void stop() {
			this.running = false;
		}

	}

	abstract static class Ticks {

		private final ScheduledExecutorService scheduler;

		Ticks(int threads) {
			this.scheduler = Executors.newScheduledThreadPool(threads);
			for (int i = 0; i < 4; i++) {
				this.scheduler.scheduleWithFixedDelay(() -> Fixtures.work(100), i * 50, 100, TimeUnit.MILLISECONDS);
			}
		}

	}

	static class TicksOnOneThread extends Ticks {

		TicksOnOneThread() {
			super(1);
		}

	}

	static class TicksOnTwoThreads extends Ticks {

		TicksOnTwoThreads() {
			super(2);
		}

	}

	static class Resubmitting {

		@Bean
		ExecutorService pool() {
			ExecutorService pool = Executors.newFixedThreadPool(1);
			Ledger.onArrival(() -> resubmit(pool));
			return pool;
		}

		private static void resubmit(ExecutorService pool) {
			pool.execute(() -> {
				Fixtures.work(50);
				resubmit(pool);
			});
		}

	}

	static class Dying {

		Dying() {
			Ledger.onArrival(() -> new Thread(() -> {
				Ledger.workIntoTheStop(200);
				throw new IllegalStateException("The client is closed");
			}, "export").start());
		}

	}

	static class OwnerlessLoop {

		@Bean
		ExecutorService pool() {
			ExecutorService pool = Executors.newFixedThreadPool(1);
			pool.execute(() -> Fixtures.work(600_000));
			return pool;
		}

	}

	static class ManyVirtualThreads {

		ManyVirtualThreads() {
			ExecutorService threads = Way.virtualThreadPerTask();
			LinkedTransferQueue<String> queue = new LinkedTransferQueue<>();
			threads.submit(() -> {
				// A heartbeat, so that no dump can be skipped
				while (true) {

					new LinkedBlockingQueue<>().poll(20, TimeUnit.MILLISECONDS);
				}
			});
			Ledger.onArrival(() -> {
				IntStream.range(0, 50_000).forEach((i) -> threads.submit(() -> queue.take()));
				while (queue.getWaitingConsumerCount() < 50_000) {
					Fixtures.work(100);
				}
			});
		}

	}

}
