package dev.drain.internal.workers;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.function.Predicate;

/**
 * Tells the tasks that outsiders have put into a pool from the rest.
 */
final class PoolFence {

	private final ThreadPoolExecutor pool;

	private final Set<Thread> running = ConcurrentHashMap.newKeySet();

	private volatile boolean used;

	PoolFence(ThreadPoolExecutor pool) {
		this.pool = pool;
	}

	Runnable mark(Runnable task) {
		this.used = true;
		return new Marked(task);
	}

	boolean isUsed() {
		return this.used;
	}

	/**
	 * Whether the pool has no other tasks in hand.
	 * @param isOwn whether a thread is the pool's, since a full one may have the caller
	 * run the task
	 */
	boolean leavesNothing(Predicate<Thread> isOwn) {
		if (!this.used || !this.pool.getQueue().stream().allMatch(this::marks)) {
			return false;
		}
		Set<Thread> before = Set.copyOf(this.running);
		int active = this.pool.getActiveCount();
		return active <= before.stream().filter(this.running::contains).filter(isOwn).count();
	}

	private boolean marks(Runnable task) {
		return task instanceof Marked marked && marked.fence() == this;
	}

	private final class Marked implements Runnable {

		private final Runnable task;

		Marked(Runnable task) {
			this.task = task;
		}

		PoolFence fence() {
			return PoolFence.this;
		}

		@Override
		public void run() {
			PoolFence.this.running.add(Thread.currentThread());
			try {
				this.task.run();
			}
			finally {
				PoolFence.this.running.remove(Thread.currentThread());
			}
		}

	}

}
