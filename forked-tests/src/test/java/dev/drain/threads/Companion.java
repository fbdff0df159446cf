package dev.drain.threads;

import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;

import jakarta.annotation.PreDestroy;

import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.boot.ApplicationRunner;
import org.springframework.boot.context.event.ApplicationReadyEvent;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.context.event.EventListener;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.EnableAsync;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;

import dev.drain.testing.Fixtures;
import dev.drain.testing.Launcher;
import dev.drain.testing.Ledger;

/**
 * The loops, feeders and hooks that stand beside an application's work.
 */
public enum Companion {

	SLEEPING_DAEMON(SleepingDaemon.class, 0), LATE_DAEMON(LateDaemon.class, 143), LOOP_ON_THREAD(LoopOnThread.class, 0),
	LOOP_ON_POOL(LoopOnPool.class, 0), LOOP_ON_PRIVATE_POOL(LoopOnPrivatePool.class, 0), TAKE_LOOP(TakeLoop.class, 0),
	ASYNC_POLL_LOOP(AsyncPollLoop.class, 0), LOOP_THAT_A_HOOK_ENDS(LoopThatAHookEnds.class, 0),
	FEEDER(Feeder.class, 143), WORKING_HOOK(WorkingHook.class, 0),

	SLEEPING_LOOP(SleepingLoop.class, 0),

	PREFETCHER(Prefetcher.class, 143);

	public final Class<?> source;

	public final int exitCode;

	Companion(Class<?> source, int exitCode) {
		this.source = source;
		this.exitCode = exitCode;
	}

	/**
	 * A loop whose end is in the ledger.
	 */
	abstract static class Loop {

		volatile boolean running = true;

		Runnable loop(long millis) {
			String name = getClass().getSimpleName();
			Ledger.accept(name);
			return () -> {
				while (this.running) {
					Fixtures.work(millis);
				}
				Ledger.finish(name);
			};
		}

		@PreDestroy
		void end() {
			this.running = false;
		}

	}

	static class SleepingDaemon {

		SleepingDaemon() {
			Fixtures.daemon("ticker", Companion::tick);
		}

	}

	static class LateDaemon {

		final CompletableFuture<Void> started = new CompletableFuture<>();

		LateDaemon() {
			Thread main = Thread.currentThread();
			Fixtures.daemon("request", () -> {
				main.join();
				Fixtures.daemon("late-ticker", Companion::tick);
				this.started.complete(null);
			});
		}

	}

	private static void tick() {
		while (true) {
			Fixtures.work(100);
		}
	}

	static class LoopOnThread extends Loop {

		LoopOnThread() {
			new Thread(loop(400)).start();
		}

	}

	static class LoopOnPool extends Loop {

		@Bean
		ExecutorService loopPool() {
			ExecutorService pool = Executors.newFixedThreadPool(2);
			pool.execute(loop(50));
			return pool;
		}

	}

	static class LoopOnPrivatePool extends Loop {

		private final ExecutorService pool = Executors.newFixedThreadPool(2);

		LoopOnPrivatePool() {
			this.pool.execute(loop(50));
			this.pool.execute(Thread::onSpinWait);
		}

	}

	static class TakeLoop {

		@Bean
		ThreadPoolTaskExecutor takers() {
			return new ThreadPoolTaskExecutor();
		}

		@Bean
		ApplicationRunner take(@Qualifier("takers") ThreadPoolTaskExecutor executor) {
			BlockingQueue<String> queue = new LinkedBlockingQueue<>();
			return (args) -> executor.submit(() -> queue.take());
		}

	}

	@EnableAsync
	static class AsyncPollLoop {

		private final BlockingQueue<String> queue = new LinkedBlockingQueue<>();

		@Async
		@EventListener(ApplicationReadyEvent.class)
		public void poll() throws InterruptedException {
			while (true) {
				this.queue.poll(100, TimeUnit.MILLISECONDS);
			}
		}

	}

	static class LoopThatAHookEnds extends Loop {

		@Bean
		ThreadPoolTaskExecutor hooked() {
			return new ThreadPoolTaskExecutor();
		}

		@Bean
		ApplicationRunner hookedLoop(@Qualifier("hooked") Executor executor) {
			Runtime.getRuntime().addShutdownHook(new Thread(super::end));
			return (args) -> executor.execute(loop(50));
		}

	}

	/**
	 * Keeps a pool full until its destroy callback.
	 */
	@Import(FedPool.class)
	static class Feeder {

		private final Thread thread;

		private volatile boolean running = true;

		Feeder(@Qualifier("fed") ExecutorService pool) {
			Semaphore room = new Semaphore(4);
			this.thread = new Thread(() -> {
				for (room.acquireUninterruptibly(); this.running; room.acquireUninterruptibly()) {
					String id = "fed " + UUID.randomUUID();
					Fixtures.event("took " + id);
					pool.execute(() -> {
						Fixtures.work(100);
						Fixtures.event("did " + id);
						room.release();
					});
				}
			});
			this.thread.start();
		}

		@PreDestroy
		void end() throws InterruptedException {
			this.running = false;
			this.thread.join();
		}

	}

	static class FedPool {

		@Bean
		ExecutorService fed() {
			return Executors.newFixedThreadPool(2);
		}

	}

	static class WorkingHook {

		WorkingHook() {
			Runtime.getRuntime().addShutdownHook(new Thread(Ledger.job("hook", 200)));
		}

	}

	/**
	 * Sleeps for longer than any stop lasts.
	 */
	static class SleepingLoop {

		private volatile boolean running = true;

		SleepingLoop() {
			new Thread(this::run).start();
		}

		private void run() {
			while (this.running) {
				Fixtures.work(60_000);
			}
		}

		@PreDestroy
		void end() {
			this.running = false;
		}

	}

	/**
	 * Has a backlog of 100 s that keeps shrinking, and that it does not need.
	 */
	static class Prefetcher {

		private final ExecutorService pool = Executors.newFixedThreadPool(2);

		@Bean
		Launcher.AfterRun prefetch() {
			return () -> IntStream.range(0, 2_000).forEach((page) -> this.pool.submit(() -> Fixtures.work(100)));
		}

		@PreDestroy
		void end() {
			this.pool.shutdownNow();
		}

	}

}
