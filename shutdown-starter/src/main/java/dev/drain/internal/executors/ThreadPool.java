package dev.drain.internal.executors;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.function.Supplier;

import org.springframework.util.function.SingletonSupplier;

import dev.drain.internal.scan.Pool;
import dev.drain.internal.scan.ThreadSample;
import dev.drain.internal.support.Stacks;

/**
 * A {@link ThreadPoolExecutor}. It counts its own tasks, so running one costs nothing
 * extra.
 */
public class ThreadPool implements Pool {

	private final ThreadPoolExecutor pool;

	private final Set<Thread> threads = Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));

	private final Supplier<String> threadName;

	/**
	 * The threads with a lower id were not seen being made, and are known by their name.
	 */
	private volatile long firstSeenId = Long.MAX_VALUE;

	private volatile int unseen = Integer.MAX_VALUE;

	private final Supplier<Long> oldestId = SingletonSupplier.of(this::findOldestId);

	ThreadPool(ThreadPoolExecutor pool) {
		this.pool = pool;
		ThreadFactory factory = pool.getThreadFactory();
		this.threadName = SingletonSupplier.of(() -> Pool.nameOfThreadsFrom(factory));
	}

	static ThreadPool of(ThreadPoolExecutor pool) {
		return (pool instanceof ScheduledThreadPoolExecutor scheduler) ? new ScheduledPool(scheduler)
				: new ThreadPool(pool);
	}

	/**
	 * Note the threads that it makes from now on.
	 */
	final ThreadPool watch() {
		ThreadFactory factory = this.pool.getThreadFactory();
		this.pool.setThreadFactory((worker) -> {
			Thread thread = factory.newThread(worker);
			if (thread != null) {
				this.threads.add(thread);
			}
			return thread;
		});
		this.unseen = this.pool.getPoolSize();
		this.firstSeenId = (this.unseen > 0) ? Stacks.nextThreadId() : 0;
		return this;
	}

	/**
	 * An earlier pool's threads may have the same name.
	 */
	private long findOldestId() {
		return Stacks.liveThreads()
			.stream()
			.filter((thread) -> thread.getId() < this.firstSeenId && isItsName(thread.getName()))
			.map(Thread::getId)
			.sorted(Comparator.reverseOrder())
			.limit(this.unseen)
			.min(Comparator.naturalOrder())
			.orElse(0L);
	}

	private boolean isItsName(String threadName) {
		return Pool.withoutNumber(threadName).equals(this.threadName.get());
	}

	@Override
	public final boolean isCounted() {
		return true;
	}

	@Override
	public final int running() {
		return this.pool.getActiveCount();
	}

	@Override
	public int queued() {
		return this.pool.getQueue().size();
	}

	@Override
	public final long completed() {
		return this.pool.getCompletedTaskCount();
	}

	@Override
	public final boolean isFull() {
		return running() >= Math.max(this.pool.getPoolSize(), this.pool.getCorePoolSize());
	}

	@Override
	public final boolean owns(ThreadSample thread) {
		if (this.threads.contains(thread.thread())) {
			return true;
		}
		// Unless they have been counted, an idle one may as well be another pool's
		boolean plausible = this.unseen < Integer.MAX_VALUE
				|| (thread.activity().isOnAPool() && thread.activity().isInTask() && running() > 0);
		return thread.id() < this.firstSeenId && plausible && isItsName(thread.name())
				&& thread.id() >= this.oldestId.get();
	}

	@Override
	public final boolean isOf(ExecutorService executor) {
		return executor == this.pool;
	}

	@Override
	public final List<Thread> threads() {
		return new ArrayList<>(this.threads);
	}

	@Override
	public void drop() {
		Pool.drop(this.pool);
	}

	@Override
	public final void dropQueue() {
		List<Runnable> tasks = new ArrayList<>();
		this.pool.getQueue().drainTo(tasks);
		Pool.cancel(tasks);
	}

}
