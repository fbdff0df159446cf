package dev.drain.internal.executors;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.LongAdder;

import org.springframework.core.task.SimpleAsyncTaskExecutor;
import org.springframework.core.task.VirtualThreadTaskExecutor;

import dev.drain.internal.engine.Internals;
import dev.drain.internal.scan.Pool;
import dev.drain.internal.scan.ThreadSample;

/**
 * A {@link SimpleAsyncTaskExecutor}, which is what Spring Boot uses with virtual threads.
 * Its tasks are counted in its thread factory: a task decorator would count rejected ones
 * too.
 */
final class ThreadPerTask implements Pool {

	private final Set<Thread> threads = ConcurrentHashMap.newKeySet();

	private final LongAdder completed = new LongAdder();

	ThreadPerTask(SimpleAsyncTaskExecutor executor) {
		ThreadFactory factory = threadFactoryOf(executor);
		// The executor ignores its factory while it is set to make virtual threads itself
		executor.setVirtualThreads(false);
		executor.setThreadFactory((task) -> {
			Thread thread = factory.newThread(() -> run(task));
			this.threads.add(thread);
			return thread;
		});
	}

	/**
	 * Return whether its thread factory can be wrapped without changing the kind of
	 * thread that it makes.
	 */
	static boolean canWatch() {
		return Internals.VIRTUAL_THREADS.exists();
	}

	static ThreadFactory threadFactoryOf(SimpleAsyncTaskExecutor executor) {
		if (Internals.VIRTUAL_THREADS.of(executor) != null) {
			return new VirtualThreadTaskExecutor(executor.getThreadNamePrefix()).getVirtualThreadFactory();
		}
		return Objects.requireNonNullElse(executor.getThreadFactory(), executor::createThread);
	}

	private void run(Runnable task) {
		try {
			task.run();
		}
		finally {
			this.threads.remove(Thread.currentThread());
			this.completed.increment();
		}
	}

	@Override
	public boolean isCounted() {
		return true;
	}

	@Override
	public int running() {
		return this.threads.size();
	}

	@Override
	public int queued() {
		return 0;
	}

	@Override
	public long completed() {
		return this.completed.sum();
	}

	@Override
	public boolean owns(ThreadSample thread) {
		return thread.thread() != null && this.threads.contains(thread.thread());
	}

	@Override
	public List<Thread> threads() {
		return new ArrayList<>(this.threads);
	}

	@Override
	public void drop() {
		this.threads.forEach(Thread::interrupt);
	}

}
