package dev.drain;

import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedTransferQueue;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Stream;

import org.awaitility.Awaitility;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

import org.springframework.beans.factory.DisposableBean;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;

import dev.drain.testing.Fixtures;
import dev.drain.testing.NulledApp;
import dev.drain.testing.Phase;
import dev.drain.testing.Pool;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * Tasks from start-up, and executors that are fed until a callback stops the feeder. The
 * stall timeout is eight seconds.
 */
class LoopTests extends AbstractTaskTests {

	static Stream<Named<Supplier<Executor>>> threadsAndPlainPools() {
		return Stream.concat(Stream.of(Named.of("thread", () -> (task) -> new Thread(task).start())), plainServices());
	}

	@ParameterizedTest
	@MethodSource("threadsAndPlainPools")
	void loopEndsAfterItsOwnersCallbackAndBeforeTheNextBeans(Supplier<Executor> factory) throws Exception {
		Executor executor = factory.get();
		Worker worker = new Worker();
		this.app.disposable("writer", noteDone("writer"))
			.bean("executor", executor)
			.bean("worker", worker, "writer")
			.atStartUp(() -> worker.startOn(executor))
			.start()
			.sigterm();
		assertThat(exitCode()).isZero();
		assertThat(this.app.events()).containsExactly("writer after 1");
	}

	@Test
	void loopThatOutlivesItsOwnersCallbackIsNamed() throws Exception {
		Reader reader = new Reader();
		this.app.bean("worker", new Holder(reader)).atStartUp(() -> reader.start()).start();
		assertThat(this.app.sigterm().advance(60_000).exits.codes()).containsExactly(143);
		assertThat(this.app.summary())
			.contains("Cannot vouch for thread \"poller\"", "Have worker interrupt and join it")
			.doesNotContain("@PreDestroy");
		reader.reply.complete("");
	}

	@Test
	void loopThatIsAsleepGetsTwoSecondsAfterItsOwnersCallback() throws Exception {
		Worker worker = new Worker();
		this.app.disposable("writer", this.app.note("writer"))
			.bean("worker", new Holder(worker), "writer")
			.atStartUp(() -> worker.startOn((task) -> new Thread(task, "poller").start()))
			.start();
		assertThat(this.app.sigterm().advance(60_000).exits.codes()).containsExactly(0);
		assertThat(this.app.millisAt("writer")).isEqualTo(2_000);
		assertThat(this.app.summary()).contains("Left running: 1 sleeping thread (poller)");
	}

	@ParameterizedTest
	@MethodSource("threadsAndPlainPools")
	void loopThatIsAsleepAndHasNoOwnerIsNotAwaitedOnAnOldInstance(Supplier<Executor> factory) throws Exception {
		loopOn(factory.get()).start().advance(25_001).sigterm();
		assertThat(exitCode()).isZero();
		assertThat(this.app.summary()).startsWith("Drained in 0s").contains("Left running: 1 ");
	}

	@ParameterizedTest
	@MethodSource("countedExecutors")
	void loopThatItsHoldersStopEndsStopsAtOnce(Supplier<Executor> factory) throws Exception {
		loopOn(factory.get()).bean("owner", new Phase(0, this.gate::countDown), "executor").start().sigterm();
		assertThat(exitCode()).isZero();
	}

	@Test
	void startUpTaskWithoutAnOwnerIsAwaitedUntilItStallsAndIsNamed() throws Exception {
		loopOn((task) -> new Thread(task, "importer").start()).disposable("outbox", this.app.note("outbox"));
		this.app.bean("pool", new Pool(this.app.note("pool"))).start().sigterm().advance(60_000);
		assertThat(this.app.millisAt("outbox")).isEqualTo(8_000);
		assertThat(this.app.millisAt("pool")).isEqualTo(16_000);
		assertThat(exitCode()).isEqualTo(143);
		assertThat(this.app.summary()).contains(
				"Cannot vouch for thread \"importer\" at dev.drain.AbstractTaskTests.task(", "drain.ignore=importer");
	}

	@Test
	void startUpTaskIsAwaitedForAsLongAsSpringAwaitsItsPool() throws Exception {
		loopOn(new ThreadPoolTaskExecutor()).disposable("outbox", noteDone("outbox")).start().sigterm().advance(20_000);
		this.gate.countDown();
		assertThat(exitCode()).isZero();
		assertThat(this.app.events()).containsExactly("outbox after 1");
	}

	@Test
	void daemonThreadFromStartUpIsLeftRunningAndCounted() throws Exception {
		loopOn((task) -> Fixtures.daemon("ticker", task::run)).start().sigterm();
		assertThat(exitCode()).isZero();
		assertThat(this.app.summary()).contains("Left running: 1 daemon thread (ticker)");
	}

	@ParameterizedTest
	@MethodSource("executors")
	void loopThatWaitsForWorkIsIdle(Supplier<Executor> factory) throws Exception {
		Executor executor = factory.get();
		LinkedTransferQueue<Runnable> queue = new LinkedTransferQueue<>();
		this.app.bean("executor", executor).atStartUp(() -> executor.execute(() -> consume(queue))).start();
		Awaitility.await().until(queue::hasWaitingConsumer);
		this.app.sigterm();
		assertThat(exitCode()).isZero();
	}

	@Test
	void daemonThatWaitedForWorkAtStartUpIsAwaitedWhenItHasSome() throws Exception {
		LinkedTransferQueue<Runnable> queue = new LinkedTransferQueue<>();
		this.app.atStartUp(() -> Fixtures.daemon("consumer", () -> consume(queue)))
			.disposable("outbox", noteDone("outbox"))
			.start();
		Awaitility.await().until(queue::hasWaitingConsumer);
		this.app.advance(200);
		startTask(queue::add, this::task);
		queue.add(this::task);
		assertThat(signalAndOpenGate()).isZero();
		assertThat(this.app.events()).containsExactly("outbox after 2");
	}

	private static void consume(BlockingQueue<Runnable> queue) {
		try {
			while (true) {
				queue.take().run();
			}
		}
		catch (InterruptedException ex) {
			Thread.currentThread().interrupt();
		}
	}

	@Test
	void periodicTaskThatHasWaitedForWorkSinceStartUpIsIdle() throws Exception {
		ScheduledExecutorService scheduler = Executors.newScheduledThreadPool(1);
		LinkedTransferQueue<Runnable> queue = new LinkedTransferQueue<>();
		this.app.bean("scheduler", scheduler).atStartUp(() -> {
			scheduler.scheduleWithFixedDelay(() -> consume(queue), 0, 1, TimeUnit.MILLISECONDS);
			Awaitility.await().until(queue::hasWaitingConsumer);
		}).start().sigterm();
		assertThat(exitCode()).isZero();
		scheduler.shutdownNow();
	}

	@Test
	void loopThatIsSlowToReachItsCodeIsStillFromStartUp() throws Exception {
		ExecutorService executor = Executors.newFixedThreadPool(1);
		try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
			// Only the JDK's code runs until the client connects
			Callable<Object> accept = MethodHandleProxies.asInterfaceInstance(Callable.class,
					MethodHandles.lookup().bind(server, "accept", MethodType.methodType(Socket.class)));
			FutureTask<Object> loop = new FutureTask<>(accept) {
				@Override
				protected void done() {
					LoopTests.this.app.record("looping");
					task();
				}
			};
			this.app.bean("executor", executor)
				.atStartUp(() -> executor.execute(loop))
				.bean("owner", new Phase(0, this.gate::countDown), "executor")
				.start()
				.advance(200);
			new Socket(server.getInetAddress(), server.getLocalPort()).close();
			Awaitility.await().until(() -> this.app.events().contains("looping"));
			this.app.sigterm();
			assertThat(exitCode()).isZero();
		}
	}

	@Test
	void idlePoolWhoseFactoryWrapsItsThreadsIsIdle() throws Exception {
		ExecutorService executor = Executors.newFixedThreadPool(1, (worker) -> new Thread(() -> worker.run()));
		this.app.start();
		executor.submit(Thread::onSpinWait).get();
		this.app.sigterm();
		assertThat(exitCode()).isZero();
		executor.shutdown();
	}

	@Test
	void loopThatARequestStartsOnAnExecutorBeanIsAHang() throws Exception {
		Executor executor = Executors.newFixedThreadPool(1);
		this.app.bean("executor", executor).disposable("owner", this.gate::countDown, "executor").start();
		startTask(executor, this::task);
		this.app.sigterm().advance(24_900);
		assertThat(exitCode()).isOne();
	}

	@Test
	void poolThatIsBeingRefilledIsAwaitedUntilItStallsAndWhatItTookFinishes() throws Exception {
		ExecutorService executor = Executors.newFixedThreadPool(1);
		Feeder feeder = new Feeder(executor);
		this.app.properties("drain.ignore=feeder")
			.bean("executor", executor)
			.disposable("writer", noteDone("writer"))
			.disposable("poller", feeder::stop, "executor")
			.start();
		feeder.start();
		this.app.sigterm();
		feeder.awaitMore();
		for (int seconds = 0; seconds < 20 && feeder.running; seconds++) {
			this.app.advance(1_000);
			feeder.awaitMore();
		}
		assertThat(exitCode()).isEqualTo(143);
		assertThat(this.app.events()).containsExactly("writer after " + feeder.fed);
		assertThat(this.app.millisAt("writer after " + feeder.fed)).isBetween(8_000L, 20_000L);
		assertThat(this.app.summary()).contains("executor, which keeps getting new tasks");
	}

	private NulledApp loopOn(Executor executor) {
		return this.app.bean("executor", executor).atStartUp(() -> startTask(executor, this::task));
	}

	/**
	 * A loop that finishes its batch once its destroy callback has run.
	 */
	private final class Worker implements Runnable, DisposableBean {

		private final CountDownLatch started = new CountDownLatch(1);

		void startOn(Executor executor) throws InterruptedException {
			executor.execute(this);
			this.started.await();
		}

		@Override
		public void run() {
			this.started.countDown();
			task();
		}

		@Override
		public void destroy() {
			LoopTests.this.gate.countDown();
		}

	}

	/**
	 * Is blocked in the middle of its work, and not asleep.
	 */
	private static final class Reader implements Runnable {

		private final CompletableFuture<String> reply = new CompletableFuture<>();

		void start() {
			new Thread(this, "poller").start();
			Awaitility.await().until(() -> this.reply.getNumberOfDependents() > 0);
		}

		@Override
		public void run() {
			this.reply.join();
		}

	}

	/**
	 * Owns a loop, and forgets to end it.
	 */
	private static final class Holder implements DisposableBean {

		private final List<Runnable> workers = new ArrayList<>();

		Holder(Runnable worker) {
			this.workers.add(worker);
		}

		@Override
		public void destroy() {
		}

	}

	/**
	 * Never lets an executor be idle: a task ends only once the next has been submitted.
	 */
	private final class Feeder {

		private final Executor executor;

		private final Thread thread = new Thread(this::feed, "feeder");

		private volatile boolean running = true;

		private volatile int fed;

		Feeder(Executor executor) {
			this.executor = executor;
		}

		void start() {
			this.thread.start();
			awaitMore();
		}

		void awaitMore() {
			int before = this.fed;
			Awaitility.await().until(() -> this.fed > before + 3 || !this.running);
		}

		private void feed() {
			CompletableFuture<Void> previous = new CompletableFuture<>();
			while (this.running) {
				CompletableFuture<Void> next = new CompletableFuture<>();
				this.executor.execute(() -> {
					next.join();
					LoopTests.this.done.incrementAndGet();
				});
				this.fed++;
				previous.complete(null);
				previous = next;
				Fixtures.work(5);
			}
			previous.complete(null);
		}

		void stop() {
			this.running = false;
			Awaitility.await().until(() -> !this.thread.isAlive());
		}

	}

}
