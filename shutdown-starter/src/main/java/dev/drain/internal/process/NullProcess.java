package dev.drain.internal.process;

import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Supplier;

import org.jspecify.annotations.Nullable;

import dev.drain.ExitTracker;

/**
 * A process that exists only in memory.
 */
public final class NullProcess extends ManagedProcess {

	/**
	 * A thread that spins or reads a socket looks busy for ever, so settling has a limit.
	 */
	private static final Duration SETTLE_LIMIT = Duration.ofSeconds(3);

	private static final CompletableFuture<Boolean> AT_ONCE = CompletableFuture.completedFuture(true);

	private final List<RecordedExits> trackers = new CopyOnWriteArrayList<>();

	private final Set<Thread> threads = ConcurrentHashMap.newKeySet();

	private final Map<Thread, CompletableFuture<?>> waits = new ConcurrentHashMap<>();

	private final Map<Instant, CompletableFuture<Boolean>> alarms = new HashMap<>();

	private final AtomicLong activity = new AtomicLong();

	private final PriorityQueue<Timer> timers = new PriorityQueue<>(
			Comparator.comparing(Timer::time).thenComparingLong(Timer::sequence));

	private volatile Instant now = Instant.EPOCH;

	private volatile @Nullable Owner owner;

	private volatile boolean mainRunning;

	@Override
	public void simulateSignal(Signal signal) {
		Owner owner = this.owner;
		if (owner == null) {
			throw new IllegalStateException(
					"No running application listens to this process. Declare it as a bean, with the starter enabled");
		}
		spawn(signal + " handler", () -> owner.onSignal(signal));
		settle();
	}

	@Override
	public void simulateRunningMain() {
		this.mainRunning = true;
	}

	@Override
	public void advanceTime(Duration duration) {
		if (duration.isNegative()) {
			throw new IllegalArgumentException("Time cannot go back, but the duration is " + duration);
		}
		Instant end = this.now.plus(duration);
		settle();
		for (Timer timer = nextTimer(end); timer != null; timer = nextTimer(end)) {
			timer.action().run();
			settle();
		}
	}

	private synchronized @Nullable Timer nextTimer(Instant end) {
		Timer timer = this.timers.peek();
		if (timer == null || timer.time().isAfter(end)) {
			this.now = end;
			return null;
		}
		this.now = timer.time().isAfter(this.now) ? timer.time() : this.now;
		return this.timers.remove();
	}

	/**
	 * Wait until no spawned thread can go on by itself, so that time passes only while
	 * everything waits.
	 */
	private void settle() {
		long start = System.nanoTime();
		while (System.nanoTime() - start < SETTLE_LIMIT.toNanos()) {
			long before = this.activity.get();
			if (this.threads.stream().allMatch(this::isWaiting) && this.activity.get() == before) {
				return;
			}
			LockSupport.parkNanos(50_000);
		}
	}

	private boolean isWaiting(Thread thread) {
		CompletableFuture<?> event = this.waits.get(thread);
		if (event != null) {
			return !event.isDone();
		}
		Thread.State state = thread.getState();
		// Whoever holds a lock is about to release it
		Object blocker = LockSupport.getBlocker(thread);
		return (state == Thread.State.WAITING || state == Thread.State.TIMED_WAITING)
				&& (blocker == null || blocker.getClass().getEnclosingClass() != ReentrantLock.class)
				&& thread.getState() == state;
	}

	@Override
	public ExitTracker trackExits() {
		RecordedExits tracker = new RecordedExits();
		this.trackers.add(tracker);
		return tracker;
	}

	@Override
	public synchronized boolean claim(Owner owner) {
		if (this.owner != null) {
			return false;
		}
		this.owner = owner;
		return true;
	}

	@Override
	public void handOver(Owner owner) {
		this.owner = owner;
	}

	@Override
	public @Nullable Owner owner() {
		return this.owner;
	}

	@Override
	public Set<Signal> signals() {
		return (this.owner != null) ? Set.of(Signal.values()) : Set.of();
	}

	@Override
	public synchronized void release() {
		this.owner = null;
		this.timers.clear();
	}

	@Override
	public Instant now() {
		return this.now;
	}

	@Override
	public synchronized Runnable at(Instant time, Runnable action) {
		Timer timer = new Timer(time, this.activity.incrementAndGet(), action);
		this.timers.add(timer);
		return () -> cancel(timer);
	}

	@Override
	public void atAllCosts(Instant time, Runnable action) {
		at(time, action);
	}

	private synchronized void cancel(Timer timer) {
		this.timers.remove(timer);
	}

	@Override
	public void spawn(String name, Runnable action) {
		Thread thread = new OwnThread(() -> {
			try {
				action.run();
			}
			finally {
				this.activity.incrementAndGet();
				this.threads.remove(Thread.currentThread());
			}
		}, name);
		thread.setDaemon(true);
		this.threads.add(thread);
		this.activity.incrementAndGet();
		thread.start();
	}

	@Override
	public void await(CompletableFuture<?> event) {
		this.activity.incrementAndGet();
		this.waits.put(Thread.currentThread(), event);
		try {
			event.join();
		}
		finally {
			this.activity.incrementAndGet();
			this.waits.remove(Thread.currentThread());
		}
	}

	@Override
	public void sleep(Duration duration, Instant wakeBy) throws InterruptedException {
		CompletableFuture<Boolean> alarm = alarm(wakeBy);
		this.waits.put(Thread.currentThread(), alarm);
		try {
			alarm.get(duration.toNanos(), TimeUnit.NANOSECONDS);
		}
		catch (ExecutionException | TimeoutException ex) {
			// The sleep is over
		}
		finally {
			this.activity.incrementAndGet();
			this.waits.remove(Thread.currentThread());
		}
	}

	// It stays set between two sleeps, so that the clock cannot pass it unnoticed
	private synchronized CompletableFuture<Boolean> alarm(Instant time) {
		return !time.isAfter(this.now) ? AT_ONCE : this.alarms.computeIfAbsent(time, (key) -> {
			CompletableFuture<Boolean> alarm = new CompletableFuture<>();
			at(time, () -> alarm.complete(true));
			return alarm;
		});
	}

	@Override
	public void pause(Duration duration) {
		this.waits.put(Thread.currentThread(), AT_ONCE);
		LockSupport.parkNanos(duration.toNanos());
		this.activity.incrementAndGet();
		this.waits.remove(Thread.currentThread());
	}

	@Override
	public boolean isMainRunning() {
		return this.mainRunning;
	}

	@Override
	public boolean isMainProcessOfAContainer() {
		return false;
	}

	@Override
	public boolean isExiting() {
		return false;
	}

	@Override
	public Duration timeSinceEarlyExit() {
		return Duration.ZERO;
	}

	@Override
	public boolean isInsideExit(Thread thread) {
		return false;
	}

	@Override
	public List<Thread> runningHooks() {
		return List.of();
	}

	@Override
	public void startHooks(int code) {
	}

	@Override
	public void postponeHook(Supplier<@Nullable Thread> hook, Consumer<Thread> atTheEnd) {
	}

	@Override
	public boolean isHook(Thread thread) {
		return false;
	}

	@Override
	public void onUncaughtException(Thread.UncaughtExceptionHandler listener) {
	}

	@Override
	public void awaitOtherHooks() {
	}

	@Override
	public boolean raise(Signal signal) {
		Owner owner = this.owner;
		if (owner != null) {
			spawn(signal + " handler", () -> owner.onSignal(signal));
		}
		return owner != null;
	}

	@Override
	public void exit(int code) {
		this.trackers.forEach((tracker) -> tracker.record(code));
	}

	@Override
	public void halt(int code) {
		exit(code);
		// A real halt ends hung threads. One left inside close() would hold up the exit
		// of the JVM that runs the test.
		this.threads.stream().filter((thread) -> thread != Thread.currentThread()).forEach(Thread::interrupt);
	}

	private record Timer(Instant time, long sequence, Runnable action) {
	}

}
