package dev.drain;

import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Stream;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

import org.springframework.context.support.DefaultLifecycleProcessor;
import org.springframework.core.task.SimpleAsyncTaskExecutor;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;

import dev.drain.testing.Fixtures;
import dev.drain.testing.Phase;
import dev.drain.testing.Pool;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

/**
 * Executors of every kind.
 */
class ExecutorTests extends AbstractTaskTests {

	@ParameterizedTest
	@MethodSource("executors")
	void runningAndQueuedTasksFinishBeforeDestroyCallbacksAndStores(Supplier<Executor> factory) throws Exception {
		Executor executor = factory.get();
		this.app.bean("executor", executor)
			.disposable("outbox", noteDone("outbox"))
			.bean("pool", new Pool(noteDone("pool")))
			.start();
		for (int i = 0; i < 10; i++) {
			executor.execute(this::task);
		}
		assertThat(signalAndOpenGate()).isZero();
		assertThat(this.app.events()).containsExactly("outbox after 10", "pool after 10");
	}

	@ParameterizedTest
	@MethodSource("countedExecutors")
	void endlessTaskIsNamedAndInterruptedAndTheStoresStillClose(Supplier<Executor> factory) throws Exception {
		Executor executor = factory.get();
		CountDownLatch interrupted = new CountDownLatch(1);
		this.app.bean("executor", executor).bean("pool", new Pool(this.app.note("pool"))).start();
		startTask(executor, () -> {
			assertThatThrownBy(this.gate::await).isInstanceOf(InterruptedException.class);
			interrupted.countDown();
		});
		assertThat(this.app.sigterm().advance(24_900).exits.awaitCode(Fixtures.TIMEOUT)).isOne();
		interrupted.await();
		assertThat(this.app.events()).containsExactly("pool");
		assertThat(this.app.log()).anySatisfy((line) -> assertThat(line).startsWith("Gave up on executor (workers)")
			.contains("drain.ignore=executor", "ExecutorTests.lambda$endlessTask"));
	}

	@Test
	void prestartedPoolIsNotBlamedForAnEarlierPoolsThreadOfTheSameName() throws Exception {
		ThreadPoolTaskExecutor earlier = taskExecutor((executor) -> executor.setThreadNamePrefix("executor-"));
		earlier.setCorePoolSize(20);
		earlier.initialize();
		for (int i = 0; i < 20; i++) {
			startTask(earlier, this::task);
		}
		Executor executor = taskExecutor((prestarted) -> prestarted.setPrestartAllCoreThreads(true));
		this.app.bean("executor", executor).start();
		startTask(executor, () -> assertThatThrownBy(this.gate::await).isInstanceOf(InterruptedException.class));
		assertThat(this.app.sigterm().advance(24_900).exits.awaitCode(Fixtures.TIMEOUT)).isOne();
		assertThat(this.app.log()).filteredOn((line) -> line.startsWith("Gave up on executor"))
			.singleElement()
			.asString()
			.contains("is stuck at")
			.doesNotContain("AbstractTaskTests.task");
		earlier.shutdown();
	}

	@ParameterizedTest
	@MethodSource("executors")
	void taskThatClosesTheContextIsNotAwaited(Supplier<Executor> factory) throws Exception {
		Executor executor = factory.get();
		this.app.bean("executor", executor).start();
		CompletableFuture.runAsync(this.app.context::close, executor).get(60, TimeUnit.SECONDS);
		assertThat(this.app.log()).last().asString().startsWith("Drained in");
	}

	@Test
	void tasksThatTwoExecutorsHandToEachOtherFinish() throws Exception {
		Executor one = taskExecutor((executor) -> executor.setThreadNamePrefix("one-"));
		Executor other = new SimpleAsyncTaskExecutor();
		this.app.bean("one", one).bean("other", other).disposable("outbox", noteDone("outbox")).start();
		handOver(one, other, 20);
		assertThat(signalAndOpenGate()).isZero();
		assertThat(this.app.events()).containsExactly("outbox after 20");
	}

	@ParameterizedTest
	@MethodSource("executors")
	void tasksThatTasksSubmitFinish(Supplier<Executor> factory) throws Exception {
		Executor executor = factory.get();
		this.app.bean("executor", executor).bean("pool", new Pool(noteDone("pool"))).start();
		handOver(executor, executor, 8);
		assertThat(signalAndOpenGate()).isZero();
		assertThat(this.app.events()).containsExactly("pool after 8");
	}

	static Stream<Named<ExecutorService>> taskThatWaitsForOneThatItSubmitsFinishes() {
		return Stream.of(Named.of("fixed pool", Executors.newFixedThreadPool(2)),
				Named.of("cached pool", Executors.newCachedThreadPool()),
				Named.of("scheduled pool", Executors.newScheduledThreadPool(2)));
	}

	@ParameterizedTest(autoCloseArguments = false)
	@MethodSource
	void taskThatWaitsForOneThatItSubmitsFinishes(ExecutorService executor) throws Exception {
		this.app.bean("executor", executor).bean("pool", new Pool(noteDone("pool"))).start();
		startTask(executor, () -> {
			task();
			CompletableFuture.runAsync(this::task, executor).join();
		});
		assertThat(signalAndOpenGate()).isZero();
		assertThat(this.app.events()).containsExactly("pool after 2");
	}

	static Stream<Arguments> tasksThatTwoPlainExecutorsHandToEachOtherFinish() {
		return plainServices().flatMap((one) -> plainServices().map((other) -> Arguments.of(one, other)));
	}

	@ParameterizedTest
	@MethodSource
	void tasksThatTwoPlainExecutorsHandToEachOtherFinish(Supplier<Executor> first, Supplier<Executor> second)
			throws Exception {
		Executor one = first.get();
		Executor other = second.get();
		this.app.bean("one", one).bean("other", other).bean("pool", new Pool(noteDone("pool"))).start();
		handOver(one, other, 20);
		assertThat(signalAndOpenGate()).isZero();
		assertThat(this.app.events()).containsExactly("pool after 20");
	}

	@ParameterizedTest
	@MethodSource("plainServices")
	void taskFinishesThoughItsHolderShutsTheExecutorDown(Supplier<Executor> factory) throws Exception {
		ExecutorService executor = (ExecutorService) factory.get();
		this.app.bean("executor", executor).disposable("owner", executor::shutdown, "executor");
		this.app.bean("pool", new Pool(noteDone("pool"))).start();
		startTask(executor, this::task);
		assertThat(signalAndOpenGate()).isZero();
		assertThat(this.app.events()).containsExactly("pool after 1");
	}

	@Test
	void taskOfAnotherPoolThatClosesTheContextWaitsForASingleThreadExecutor() throws Exception {
		Executor executor = Executors.newSingleThreadExecutor();
		this.app.bean("executor", executor).bean("pool", new Pool(noteDone("pool"))).start();
		this.gate.countDown();
		for (int i = 0; i < 50; i++) {
			executor.execute(this::task);
		}
		ExecutorService other = Executors.newFixedThreadPool(1);
		other.submit(this.app.context::close).get();
		other.shutdown();
		assertThat(this.app.events()).containsExactly("pool after 50");
	}

	@Test
	void executorThatOneStoreHoldsFinishesBeforeTheOthersClose() throws Exception {
		Executor executor = Executors.newFixedThreadPool(1);
		this.app.bean("executor", executor).drainable("buffer", DrainGroup.STORES, this.app.note("buffer"), "executor");
		this.app.bean("pool", new Pool(noteDone("pool"))).start();
		executor.execute(this::task);
		assertThat(signalAndOpenGate()).isZero();
		assertThat(this.app.events()).containsExactly("buffer", "pool after 1");
	}

	@Test
	void timeoutGrowsToFitAWaitThatIsConfiguredInCode() {
		this.app.bean("executor", taskExecutor((executor) -> executor.setAwaitTerminationSeconds(90))).start();
		assertThat(this.app.log().get(0)).contains("timeout 100s");
	}

	@Test
	void timeoutGrowsToFitTheWaitsOfALazyExecutorAndAnOwnLifecycleProcessor() {
		DefaultLifecycleProcessor own = new DefaultLifecycleProcessor();
		own.setTimeoutPerShutdownPhase(45_000);
		this.app.context.registerBean("executor", ThreadPoolTaskExecutor.class,
				() -> taskExecutor((executor) -> executor.setAwaitTerminationSeconds(45)),
				(definition) -> definition.setLazyInit(true));
		this.app.bean("lifecycleProcessor", own).start().context.getBean("executor");
		assertThat(this.app.context.getBean(Drain.class).snapshot().untilDeadline()).hasSeconds(100);
	}

	@Test
	void taskThatADestroyCallbackSubmitsFinishesBeforeTheStoresClose() throws Exception {
		Executor executor = taskExecutor((configured) -> configured.setThreadNamePrefix("late-"));
		this.app.bean("executor", executor).disposable("outbox", () -> executor.execute(this::task), "executor");
		this.app.bean("pool", new Pool(noteDone("pool"))).start();
		assertThat(signalAndOpenGate()).isZero();
		assertThat(this.app.events()).containsExactly("pool after 1");
	}

	@ParameterizedTest
	@MethodSource("executors")
	void destroyCallbackOfABeanThatHoldsNoExecutorCanStillSubmit(Supplier<Executor> factory) throws Exception {
		Executor executor = factory.get();
		this.app.bean("executor", executor).disposable("outbox", () -> executor.execute(this::task));
		this.app.bean("flush", new Phase(0, () -> executor.execute(this::task)))
			.bean("pool", new Pool(noteDone("pool")))
			.start();
		assertThat(signalAndOpenGate()).isZero();
		assertThat(this.app.events()).containsExactly("pool after 2");
	}

	@Test
	void taskQueuedBehindOneThatClosesTheContextIsReported() throws Exception {
		Executor executor = Executors.newFixedThreadPool(1);
		this.app.bean("executor", executor).bean("pool", new Pool(noteDone("pool"))).start();
		Future<?> closed = CompletableFuture.runAsync(() -> {
			task();
			this.app.context.close();
		}, executor);
		executor.execute(this::task);
		this.gate.countDown();
		closed.get(60, TimeUnit.SECONDS);
		assertThat(this.app.log()).anyMatch((line) -> line.contains("has 1 queued behind it. Make that call"));
	}

	@Test
	void executorThatAStoreHoldsDoesNotTakeTheStoreAheadOfItsTurn() throws Exception {
		this.app.disposable("outbox", this.app.note("outbox")).bean("executor", Executors.newCachedThreadPool());
		this.app.bean("pool", new Pool(this.app.note("pool")), "executor").start();
		assertThat(signalAndOpenGate()).isZero();
		assertThat(this.app.events()).containsExactly("outbox", "pool");
	}

	@Test
	void executorsThatTheUserChoseToCutShortAreNotAwaited() throws Exception {
		SimpleAsyncTaskExecutor cancelling = new SimpleAsyncTaskExecutor();
		cancelling.setCancelRemainingTasksOnClose(true);
		ExecutorService abrupt = Executors.newFixedThreadPool(1);
		Executor ignored = taskExecutor((executor) -> executor.setThreadNamePrefix("ignored-"));
		this.app.context.registerBean("abrupt", ExecutorService.class, () -> abrupt,
				(definition) -> definition.setDestroyMethodName("shutdownNow"));
		this.app.properties("drain.ignore=ignored").bean("cancelling", cancelling).bean("ignored", ignored);
		this.app.bean("common", ForkJoinPool.commonPool()).start();
		for (Executor executor : List.of(cancelling, abrupt, ignored)) {
			startTask(executor, () -> assertThatThrownBy(this.gate::await).isInstanceOf(InterruptedException.class));
		}
		assertThat(this.app.sigterm().exits.awaitCode(Fixtures.TIMEOUT)).isZero();
		assertThat(this.app.summary()).contains("Ignored: ignored (1 in progress), 2 threads (");
	}

	@Test
	void taskThatArrivesDuringTheDrainWaitsForThePoolsOneThread() throws Exception {
		Executor executor = Executors.newFixedThreadPool(1);
		this.app.bean("executor", executor).start();
		startTask(executor, this::task);
		this.app.sigterm().advance(10_000);
		executor.execute(noteDone("second"));
		this.gate.countDown();
		assertThat(exitCode()).isZero();
		assertThat(this.app.events()).containsExactly("second after 1");
	}

	@Test
	void taskThatAwaitsAReplyOnAQueueIsStillWork() throws Exception {
		Executor executor = new ThreadPoolTaskExecutor();
		BlockingQueue<String> replies = new LinkedBlockingQueue<>();
		this.app.bean("executor", executor).disposable("client", this.app.note("client")).start();
		startTask(executor,
				() -> assertThatNoException().isThrownBy(() -> this.app.record(replies.poll(1, TimeUnit.HOURS))));
		this.app.sigterm().advance(20_000);
		replies.add("reply");
		assertThat(exitCode()).isZero();
		assertThat(this.app.events()).containsExactly("reply", "client");
	}

	@Test
	void twoHundredIdleSingleThreadExecutorsStopAtOnce() throws Exception {
		for (int i = 0; i < 200; i++) {
			ExecutorService executor = Executors.newSingleThreadExecutor();
			executor.submit(Thread::onSpinWait).get();
			this.app.bean("executor" + i, executor);
		}
		this.app.start().sigterm();
		assertThat(exitCode()).isZero();
	}

	@Test
	void droppedTasksAreCounted() throws Exception {
		assertFifteenAreDropped(taskExecutor((configured) -> configured.setAwaitTerminationSeconds(999)));
	}

	static Stream<Named<ExecutorService>> droppedTasksOfAPlainExecutorAreCounted() {
		return Stream.of(Named.of("fixed pool", Executors.newFixedThreadPool(1)),

				Named.of("scheduled pool", Executors.newScheduledThreadPool(1)),

				Named.of("fork-join pool", new ForkJoinPool(1)));
	}

	@ParameterizedTest(autoCloseArguments = false)
	@MethodSource
	void droppedTasksOfAPlainExecutorAreCounted(ExecutorService executor) throws Exception {
		assertFifteenAreDropped(executor);
	}

	private void assertFifteenAreDropped(Executor executor) throws Exception {
		MeterRegistry registry = new SimpleMeterRegistry();
		this.app.properties("drain.timeout=25s").bean("registry", registry).bean("executor", executor).start();
		startTask(executor, this::task);
		for (int i = 0; i < 14; i++) {
			executor.execute(this::task);
		}
		assertThat(this.app.sigterm().advance(24_900).exits.awaitCode(Fixtures.TIMEOUT)).isOne();
		assertThat(this.app.log()).anyMatch((line) -> line.contains(" 14 queued"));
		assertThat(registry.get("drain.work.abandoned").tag("resource", "executor").counter().count()).isEqualTo(15);
	}

}
