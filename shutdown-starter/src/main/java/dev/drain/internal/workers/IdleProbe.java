package dev.drain.internal.workers;

import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;

/**
 * Finds out when an executor's queue is empty. It goes to the back of the queue again and
 * again, until nothing comes between its turns.
 */
final class IdleProbe {

	private static final int QUIET_TURNS = 50;

	private static final long QUIET_NANOS = 1_000_000;

	private static final Pattern NUMBER = Pattern.compile("\\d+$");

	private final ExecutorService service;

	private final CountDownLatch idle = new CountDownLatch(1);

	private final AtomicInteger queued = new AtomicInteger();

	private final Set<String> threadNames = ConcurrentHashMap.newKeySet();

	IdleProbe(ExecutorService service) {
		this.service = service;
	}

	void start() {
		submit(0);
	}

	private void submit(int quietTurns) {
		long submitted = System.nanoTime();
		boolean accepted = whenItsTurnComes(() -> {
			int turns = (System.nanoTime() - submitted < QUIET_NANOS) ? quietTurns + 1 : 0;
			if (turns < QUIET_TURNS) {
				submit(turns);
			}
			else {
				this.idle.countDown();
			}
		});
		if (!accepted) {
			this.idle.countDown();
		}
	}

	/**
	 * Run an action after all that is queued and due.
	 * @return {@code false} if the executor refuses it
	 */
	boolean whenItsTurnComes(Runnable action) {
		this.queued.incrementAndGet();
		try {
			this.service.execute(() -> {
				this.threadNames.add(withoutNumber(Thread.currentThread()));
				this.queued.decrementAndGet();
				action.run();
			});
			return true;
		}
		catch (RejectedExecutionException ex) {
			this.queued.decrementAndGet();
			return false;
		}
	}

	/**
	 * Return how many of the tasks in the queue are the probe's.
	 */
	int queued() {
		return this.queued.get();
	}

	/**
	 * Return the threads that are running a task, and for all that is known are the
	 * executor's. Once the probe has had a turn, it knows what they are called.
	 */
	List<Thread> busyThreads() {
		return BusyThreads.ofUnknownPools()
			.stream()
			.filter((thread) -> this.threadNames.isEmpty() || this.threadNames.contains(withoutNumber(thread)))
			.toList();
	}

	private static String withoutNumber(Thread thread) {
		return NUMBER.matcher(thread.getName()).replaceFirst("");
	}

	boolean awaitIdle(long millis) throws InterruptedException {
		return this.idle.await(millis, TimeUnit.MILLISECONDS)
				&& !(this.service instanceof ForkJoinPool pool && !pool.isQuiescent());
	}

}
