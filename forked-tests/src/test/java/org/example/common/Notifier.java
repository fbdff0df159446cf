package org.example.common;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

import dev.drain.testing.Ledger;

/**
 * A shared module, outside the application's packages, with a private pool.
 */
public final class Notifier {

	private final ExecutorService pool = Executors.newFixedThreadPool(1);

	public void deliver(int id) {
		Ledger.accept(id);
		this.pool.execute(() -> {
			LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(150));
			Ledger.finish(id);
		});
	}

}
