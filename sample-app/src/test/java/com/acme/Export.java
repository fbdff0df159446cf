package com.acme;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;

import reactor.core.Disposable;
import reactor.core.publisher.Mono;

/**
 * Work that lasts until the test ends it.
 */
public class Export implements Runnable {

	public final Semaphore started = new Semaphore(0);

	public final CompletableFuture<String> finished = new CompletableFuture<>();

	@Override
	public void run() {
		this.started.release();
		this.finished.join();
	}

	public Disposable subscribe() {
		return Mono.fromFuture(this.finished).subscribe();
	}

	/**
	 * Run a task that submits its successor whenever it is given a turn.
	 * @param executor where it runs
	 * @param turns one permit for each run
	 */
	public void repeatOn(Executor executor, Semaphore turns) {
		executor.execute(() -> {
			this.started.release();
			turns.acquireUninterruptibly();
			if (!this.finished.isDone()) {
				repeatOn(executor, turns);
			}
		});
	}

}
