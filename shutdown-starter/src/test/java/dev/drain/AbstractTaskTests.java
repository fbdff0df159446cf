package dev.drain;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;

import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Named;

import org.springframework.core.task.SimpleAsyncTaskExecutor;
import org.springframework.scheduling.concurrent.SimpleAsyncTaskScheduler;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;
import org.springframework.scheduling.concurrent.ThreadPoolTaskScheduler;

import dev.drain.testing.Fixtures;
import dev.drain.testing.NulledApp;

/**
 * Real threads on the nulled process. Its clock stands still, so a wait that should not
 * happen never ends.
 */
abstract class AbstractTaskTests {

	@AutoClose
	final NulledApp app = new NulledApp();

	final CountDownLatch gate = new CountDownLatch(1);

	final AtomicInteger done = new AtomicInteger();

	@AfterEach
	void openTheGate() {
		this.gate.countDown();
	}

	static Stream<Named<Supplier<Executor>>> executors() {
		return Stream.of(Named.of("task executor", () -> taskExecutor((executor) -> {
		})), Named.of("await-termination",
				() -> taskExecutor((executor) -> executor.setWaitForTasksToCompleteOnShutdown(true))),
				Named.of("accept-tasks",
						() -> taskExecutor((executor) -> executor.setAcceptTasksAfterContextClose(true))),
				Named.of("task scheduler", ThreadPoolTaskScheduler::new),
				Named.of("thread per task", SimpleAsyncTaskExecutor::new),
				Named.of("thread per task scheduler", SimpleAsyncTaskScheduler::new),
				Named.of("task executor, prestarted",
						() -> taskExecutor((executor) -> executor.setPrestartAllCoreThreads(true))),
				Named.of("fixed pool", () -> Executors.newFixedThreadPool(2)),
				Named.of("single thread", Executors::newSingleThreadExecutor),
				Named.of("scheduled pool", () -> Executors.newScheduledThreadPool(1)),
				Named.of("single scheduled thread", Executors::newSingleThreadScheduledExecutor),
				Named.of("fork-join pool", () -> new ForkJoinPool(2)));
	}

	/**
	 * All but the JDK's single-thread executors, whose tasks are unsure.
	 */
	static Stream<Named<Supplier<Executor>>> countedExecutors() {
		return executors().filter((executor) -> !executor.getName().startsWith("single"));
	}

	static Stream<Named<Supplier<Executor>>> plainServices() {
		return executors().filter((executor) -> executor.getPayload().get() instanceof ExecutorService);
	}

	static ThreadPoolTaskExecutor taskExecutor(Consumer<ThreadPoolTaskExecutor> customizer) {
		ThreadPoolTaskExecutor executor = new ThreadPoolTaskExecutor();
		customizer.accept(executor);
		return executor;
	}

	static void startTask(Executor executor, Runnable task) throws InterruptedException {
		CountDownLatch started = new CountDownLatch(1);
		executor.execute(() -> {
			started.countDown();
			task.run();
		});
		started.await();
	}

	void task() {
		try {
			this.gate.await();
			Thread.sleep(5);
			this.done.incrementAndGet();
		}
		catch (InterruptedException ex) {
			Thread.currentThread().interrupt();
		}
	}

	void handOver(Executor to, Executor next, int times) {
		to.execute(() -> {
			task();
			if (times > 1) {
				handOver(next, to, times - 1);
			}
		});
	}

	Runnable noteDone(String name) {
		return () -> this.app.record(name + " after " + this.done.get());
	}

	int exitCode() throws InterruptedException {
		return this.app.exits.awaitCode(Fixtures.TIMEOUT);
	}

	int signalAndOpenGate() throws InterruptedException {
		this.app.sigterm();
		this.gate.countDown();
		return exitCode();
	}

}
