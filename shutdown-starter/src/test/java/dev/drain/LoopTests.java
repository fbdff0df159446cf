package dev.drain;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import java.util.stream.Stream;

import org.awaitility.Awaitility;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

import org.springframework.beans.factory.DisposableBean;
import org.springframework.core.task.SimpleAsyncTaskExecutor;

import dev.drain.testing.Fixtures;
import dev.drain.testing.Phase;
import dev.drain.testing.Pool;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * Work that goes on until a bean's stop or destroy callback ends it.
 */
class LoopTests extends AbstractTaskTests {

	@ParameterizedTest
	@MethodSource("executors")
	void loopThatItsHoldersStopEndsStopsAtOnce(Supplier<Executor> factory) throws Exception {
		Executor executor = factory.get();
		this.app.bean("executor", executor).bean("owner", new Phase(0, this.gate::countDown), "executor").start();
		startTask(executor, this::task);
		assertThat(this.app.sigterm().exits.awaitCode(Fixtures.PATIENCE)).isZero();
	}

	@ParameterizedTest
	@MethodSource("plainServices")
	void loopThatItsHoldersDestroyCallbackEndsStopsAtOnce(Supplier<Executor> factory) throws Exception {
		Executor executor = factory.get();
		this.app.bean("executor", executor).disposable("owner", this.gate::countDown, "executor").start();
		startTask(executor, this::task);
		assertThat(this.app.sigterm().exits.awaitCode(Fixtures.PATIENCE)).isZero();
	}

	// By default, Spring waits for the pooled ones before it destroys anything
	static Stream<Named<Supplier<Executor>>> executorsThatSpringDoesNotWaitFor() {
		return executors().filter((executor) -> executor.getName().matches("await-.*|accept-.*|thread per task.*"));
	}

	@ParameterizedTest
	@MethodSource("executorsThatSpringDoesNotWaitFor")
	void tasksFinishBeforeTheBeanThatHoldsTheirExecutorIsDestroyed(Supplier<Executor> factory) throws Exception {
		Executor executor = factory.get();
		this.app.bean("executor", executor).disposable("owner", noteDone("owner"), "executor").start();
		executor.execute(this::task);
		assertThat(signalAndOpenGate()).isZero();
		assertThat(this.app.events()).containsExactly("owner after 1");
	}

	@ParameterizedTest
	@MethodSource("executorsThatSpringDoesNotWaitFor")
	void loopThatItsHoldersDestroyCallbackEndsStopsHalfWay(Supplier<Executor> factory) throws Exception {
		Executor executor = factory.get();
		this.app.bean("executor", executor).disposable("owner", this.gate::countDown, "executor").start();
		startTask(executor, this::task);
		assertThat(this.app.sigterm().advance(11_250).exits.awaitCode(Fixtures.PATIENCE)).isZero();
	}

	@ParameterizedTest
	@MethodSource("executorsThatSpringDoesNotWaitFor")
	void longTaskOfARequestKeepsItsHolder(Supplier<Executor> factory) throws Exception {
		Executor executor = factory.get();
		this.app.bean("executor", executor).disposable("owner", noteDone("owner"), "executor").start();
		startInARequest(executor, this::task);
		assertThat(this.app.sigterm().advance(20_000).events()).isEmpty();
		this.gate.countDown();
		assertThat(this.app.exits.awaitCode(Fixtures.PATIENCE)).isZero();
		assertThat(this.app.events()).containsExactly("owner after 1");
	}

	@ParameterizedTest
	@MethodSource("executorsThatSpringDoesNotWaitFor")
	void loopThatARequestStartedIsEndedByItsHolderAtTheLastMoment(Supplier<Executor> factory) throws Exception {
		Executor executor = factory.get();
		this.app.bean("executor", executor).disposable("owner", this.gate::countDown, "executor").start();
		startInARequest(executor, this::task);
		assertThat(this.app.sigterm().advance(20_250).exits.awaitCode(Fixtures.PATIENCE)).isZero();
	}

	static Stream<Named<Supplier<Executor>>> loopIsEndedByItsOwnBeanThoughThatHoldsNoExecutor() {
		return Stream.concat(executorsThatSpringDoesNotWaitFor(), plainServices());
	}

	@ParameterizedTest
	@MethodSource
	void loopIsEndedByItsOwnBeanThoughThatHoldsNoExecutor(Supplier<Executor> factory) throws Exception {
		Executor executor = factory.get();
		Poller poller = new Poller();
		this.app.bean("poller", poller).disposable("user", this.app.note("user"), "poller");
		this.app.bean("executor", executor).bean("pool", new Pool(noteDone("pool")), "poller").start();
		executor.execute(poller::poll);
		poller.started.await();
		assertThat(this.app.sigterm().advance(11_000).events()).isEmpty();
		assertThat(this.app.advance(9_250).exits.awaitCode(Fixtures.PATIENCE)).isZero();
		assertThat(this.app.events()).containsExactly("user", "poller", "pool after 1");
	}

	@Test
	void loopOnAPlainPoolIsEndedByItsOwnBeanHalfWay() throws Exception {
		Executor executor = Executors.newFixedThreadPool(1);
		Poller poller = new Poller();
		this.app.bean("poller", poller).bean("executor", executor).start();
		executor.execute(poller::poll);
		poller.started.await();
		assertThat(this.app.sigterm().advance(11_250).exits.awaitCode(Fixtures.PATIENCE)).isZero();
	}

	@ParameterizedTest
	@MethodSource("executorsThatSpringDoesNotWaitFor")
	void hungTaskOfARequestIsAFailureThoughItsOwnBeanCouldEndIt(Supplier<Executor> factory) throws Exception {
		Executor executor = factory.get();
		Poller poller = new Poller();
		this.app.bean("poller", poller).bean("executor", executor).start();
		CompletableFuture.runAsync(() -> executor.execute(poller::poll), (request) -> new Thread(request).start());
		poller.started.await();
		assertThat(this.app.sigterm().advance(22_500).exits.awaitCode(Fixtures.PATIENCE)).isOne();
	}

	@Test
	void clientThatATaskIsStuckInIsNotTakenForItsOwner() throws Exception {
		Executor executor = new SimpleAsyncTaskExecutor();
		Client client = new Client();
		this.app.bean("client", client).bean("executor", executor).start();
		startTask(executor, client::call);
		assertThat(this.app.sigterm().advance(22_500).exits.awaitCode(Fixtures.PATIENCE)).isOne();
	}

	static Stream<Named<Supplier<Executor>>> executorThatIsFedUntilADestroyCallbackStopsAtOnceAndLosesNothing() {
		return executors().filter((executor) -> !executor.getName().equals("task scheduler"));
	}

	@ParameterizedTest
	@MethodSource
	void executorThatIsFedUntilADestroyCallbackStopsAtOnceAndLosesNothing(Supplier<Executor> factory) throws Exception {
		Executor executor = factory.get();
		Feeder feeder = new Feeder(executor);
		this.app.bean("executor", executor).disposable("owner", feeder::stop, "executor");
		this.app.bean("pool", new Pool(noteDone("pool"))).start();
		feeder.start();
		assertThat(this.app.sigterm().exits.awaitCode(Fixtures.PATIENCE)).isZero();
		assertThat(this.app.events()).containsExactly("pool after " + feeder.fed);
	}

	static Stream<Named<Executor>> outsidersTasksDoNotOvertakeALongOne() {
		return Stream.of(Named.of("eight threads", taskExecutor((executor) -> executor.setCorePoolSize(8))),
				Named.of("await-termination", taskExecutor((executor) -> {
					executor.setCorePoolSize(8);
					executor.setWaitForTasksToCompleteOnShutdown(true);
				})), Named.of("thread per task", new SimpleAsyncTaskExecutor()));
	}

	@ParameterizedTest(autoCloseArguments = false)
	@MethodSource
	void outsidersTasksDoNotOvertakeALongOne(Executor executor) throws Exception {
		this.app.bean("executor", executor).disposable("owner", noteDone("owner"), "executor").start();
		startInARequest(executor, this::task);
		this.app.sigterm();
		for (int i = 0; i < 10; i++) {
			CompletableFuture.runAsync(() -> Fixtures.work(10), executor).get();
		}
		this.gate.countDown();
		assertThat(this.app.exits.awaitCode(Fixtures.PATIENCE)).isZero();
		assertThat(this.app.events()).containsExactly("owner after 1");
	}

	@Test
	void tasksThatAListenerHandsOverFinishBeforeTheHolderIsDestroyed() throws Exception {
		Executor executor = new SimpleAsyncTaskExecutor();
		this.app.bean("executor", executor).disposable("owner", noteDone("owner"), "executor");
		this.app.drainable("listener", DrainGroup.WORKERS, () -> {
			this.app.pass(Duration.ofSeconds(1));
			executor.execute(this::task);
		}).start();
		assertThat(this.app.sigterm().advance(2_000).events()).isEmpty();
		this.gate.countDown();
		assertThat(this.app.exits.awaitCode(Fixtures.PATIENCE)).isZero();
		assertThat(this.app.events()).containsExactly("owner after 1");
	}

	static Stream<Named<Supplier<Executor>>> springExecutors() {
		return executors().filter((executor) -> !(executor.getPayload().get() instanceof ExecutorService));
	}

	@ParameterizedTest
	@MethodSource("springExecutors")
	void tasksThatTasksSubmitFinishBeforeTheHolderIsDestroyed(Supplier<Executor> factory) throws Exception {
		Executor executor = factory.get();
		this.app.bean("executor", executor).disposable("owner", noteDone("owner"), "executor").start();
		handOver(executor, executor, 20);
		assertThat(signalAndOpenGate()).isZero();
		assertThat(this.app.events()).containsExactly("owner after 20");
	}

	@ParameterizedTest
	@MethodSource("springExecutors")
	void taskThatResubmitsItselfIsEndedByItsHolderAtTheLastMoment(Supplier<Executor> factory) throws Exception {
		Executor executor = factory.get();
		AtomicBoolean running = new AtomicBoolean(true);
		this.app.bean("executor", executor).disposable("owner", () -> running.set(false), "executor").start();
		startInARequest(executor, () -> repeat(executor, running));
		this.app.sigterm();
		this.gate.countDown();
		Awaitility.await().until(() -> this.done.get() > 2);
		assertThat(this.app.advance(20_250).exits.awaitCode(Fixtures.PATIENCE)).isZero();
	}

	private void repeat(Executor executor, AtomicBoolean running) {
		task();
		if (running.get()) {
			executor.execute(() -> repeat(executor, running));
		}
	}

	private static void startInARequest(Executor executor, Runnable task) throws Exception {
		FutureTask<Object> request = new FutureTask<>(() -> {
			startTask(executor, task);
			return null;
		});
		new Thread(request).start();
		request.get();
	}

	class Poller implements DisposableBean {

		final CountDownLatch started = new CountDownLatch(1);

		void poll() {
			this.started.countDown();
			task();
		}

		@Override
		public void destroy() {
			LoopTests.this.app.record("poller");
			LoopTests.this.gate.countDown();
		}

	}

	class Client implements DisposableBean {

		void call() {
			task();
		}

		@Override
		public void destroy() {
			LoopTests.this.gate.countDown();
		}

	}

	/**
	 * Never lets an executor be idle: a task ends only once the next has been submitted.
	 */
	private final class Feeder {

		private final Executor executor;

		private final Thread thread = new Thread(this::feed);

		private volatile boolean running = true;

		private int fed;

		Feeder(Executor executor) {
			this.executor = executor;
		}

		void start() {
			this.thread.setDaemon(true);
			this.thread.start();
			Awaitility.await().until(() -> LoopTests.this.done.get() > 2);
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
