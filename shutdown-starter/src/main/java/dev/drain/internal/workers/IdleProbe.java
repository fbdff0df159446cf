package dev.drain.internal.workers;

import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A task that looks into an executor from inside. It goes to the back of the queue again
 * and again, until nothing comes between its turns, and notes the threads that it meets.
 */
final class IdleProbe {

	private static final int QUIET_TURNS = 50;

	private static final long QUIET_NANOS = 1_000_000;

	private final ExecutorService service;

	private final Set<Thread> threads = ConcurrentHashMap.newKeySet();

	private final AtomicInteger queued = new AtomicInteger();

	private final AtomicLong tolerance = new AtomicLong(QUIET_NANOS);

	private volatile CountDownLatch empty = new CountDownLatch(1);

	IdleProbe(ExecutorService service) {
		this.service = service;
	}

	/**
	 * Begin to take turns.
	 * @return {@code false} if the executor does not take the probe
	 */
	boolean start() {
		this.empty = new CountDownLatch(1);
		return takeTurn(0, this.empty);
	}

	private boolean takeTurn(int quietTurns, CountDownLatch empty) {
		long submitted = System.nanoTime();
		return submit(() -> {
			int turns = (System.nanoTime() - submitted < QUIET_NANOS) ? quietTurns + 1 : 0;
			if (turns == QUIET_TURNS || !takeTurn(turns, empty)) {
				empty.countDown();
			}
		});
	}

	/**
	 * Take one turn, and tell whether it came late. That finds a task which was queued,
	 * but had not yet woken its thread. A busy machine is late too, so the tolerance
	 * doubles each time.
	 */
	boolean isKeptWaiting() {
		CompletableFuture<Long> began = new CompletableFuture<>();
		long tolerance = this.tolerance.get();
		long submitted = System.nanoTime();
		if (!submit(() -> began.complete(System.nanoTime()))) {
			return false;
		}
		while (!began.isDone() && System.nanoTime() - submitted < tolerance) {
			LockSupport.parkNanos(QUIET_NANOS / 10);
		}
		boolean late = began.getNow(System.nanoTime()) - submitted >= tolerance;
		if (late) {
			this.tolerance.set(2 * tolerance);
		}
		return late;
	}

	/**
	 * Stay {@link #queued()} until all that is due now has begun.
	 */
	void markEndOfQueue() {
		submit(() -> {
		});
	}

	private boolean submit(Runnable action) {
		// Its handler for refused tasks is not to hear of the probe
		if (this.service.isShutdown()) {
			return false;
		}
		this.queued.incrementAndGet();
		try {
			this.service.execute(() -> {
				this.threads.add(Thread.currentThread());
				this.queued.decrementAndGet();
				action.run();
			});
			return true;
		}
		catch (RuntimeException ex) {
			// It may be full, or take tasks only from a thread that serves a request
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

	boolean awaitEmptyQueue(long millis) throws InterruptedException {
		return this.empty.await(millis, TimeUnit.MILLISECONDS);
	}

	/**
	 * Whether tasks are still coming and going, which a loop would not allow.
	 */
	boolean isTakingTurns() {
		return !this.threads.isEmpty() && this.empty.getCount() > 0;
	}

	/**
	 * Return the threads that are running a task, and for all that is known are the
	 * executor's: those that the probe has met, and those that are named like them.
	 */
	List<Thread> busyThreads() {
		Set<String> names = this.threads.stream().map(BusyThreads::withoutNumber).collect(Collectors.toSet());
		Stream<Thread> alike = BusyThreads.ofUnknownPools()
			.stream()
			.filter((thread) -> names.isEmpty() || names.contains(BusyThreads.withoutNumber(thread)));
		// Virtual ones are in no list
		Stream<Thread> met = this.threads.stream()
			.filter((thread) -> !thread.getName().startsWith("drain-") && BusyThreads.isInsideTask(thread));
		return Stream.concat(alike, met).distinct().toList();
	}

}
