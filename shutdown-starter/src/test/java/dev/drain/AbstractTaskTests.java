package dev.drain;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

import org.junit.jupiter.api.AutoClose;

import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;

import dev.drain.testing.ForkedApp;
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

	Runnable noteDone(String name) {
		return () -> this.app.record(name + " after " + this.done.get());
	}

	int signalAndOpenGate() throws InterruptedException {
		this.app.sigterm();
		this.gate.countDown();
		return this.app.exits.awaitCode(ForkedApp.PATIENCE);
	}

}
