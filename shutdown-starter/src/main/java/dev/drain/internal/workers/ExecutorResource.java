package dev.drain.internal.workers;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.Future;

import dev.drain.DrainGroup;
import dev.drain.internal.policy.Backlog;
import dev.drain.internal.policy.Poll;
import dev.drain.internal.policy.Resource;

/**
 * What all that runs tasks has in common.
 */
abstract class ExecutorResource implements Resource {

	private final String name;

	ExecutorResource(String name) {
		this.name = name;
	}

	@Override
	public final String name() {
		return this.name;
	}

	@Override
	public final DrainGroup group() {
		return DrainGroup.WORKERS;
	}

	@Override
	public void drain(Duration timeLeft) throws InterruptedException {
		Poll.whileTrue(this::isBusy);
	}

	/**
	 * Release whoever is waiting for tasks that will never run.
	 */
	static void cancel(List<Runnable> dropped) {
		for (Runnable task : dropped) {
			if (task instanceof Future<?> future) {
				future.cancel(false);
			}
		}
	}

	final Backlog backlog(int count, String text, List<Thread> threads) {
		return new Backlog(count, text, threads,
				"If it runs an endless loop, add " + this.name + " to drain.ignore; else allow more in drain.timeout");
	}

}
