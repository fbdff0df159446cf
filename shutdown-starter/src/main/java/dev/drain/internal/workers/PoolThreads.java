package dev.drain.internal.workers;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.function.Supplier;

import org.springframework.util.function.SingletonSupplier;

import dev.drain.internal.policy.Stacks;

/**
 * The threads of a {@link ThreadPoolExecutor}, which does not show them.
 */
final class PoolThreads {

	/**
	 * Whether each was made for a task of the starting thread's.
	 */
	private final Map<Thread, Boolean> threads = Collections.synchronizedMap(new WeakHashMap<>());

	/**
	 * Whether the pool had threads before they could be noted.
	 */
	private final boolean prestarted;

	private final Supplier<String> namePattern;

	private volatile boolean exempt;

	PoolThreads(ThreadPoolExecutor pool, Workplace workplace) {
		this.prestarted = pool.getPoolSize() > 0;
		ThreadFactory factory = pool.getThreadFactory();
		this.namePattern = SingletonSupplier.of(() -> {
			Thread sample = factory.newThread(Thread::onSpinWait);
			return (sample != null) ? BusyThreads.withoutNumber(sample) : "";
		});
		pool.setThreadFactory((worker) -> {
			Thread thread = factory.newThread(worker);
			if (thread != null) {
				this.threads.put(thread, workplace.isStartingThread());
				BusyThreads.claim(thread);
				if (this.exempt) {
					Outsiders.exempt(thread);
				}
			}
			return thread;
		});
	}

	/**
	 * Have what they submit, to any executor, count as follow-ups.
	 */
	void exempt() {
		this.exempt = true;
		Outsiders.exempt(known());
		if (this.prestarted) {
			Outsiders.exempt(Stacks.threadsInside(ThreadPoolExecutor.class.getName() + ".runWorker"));
		}
	}

	boolean includeCurrentThread() {
		return this.threads.containsKey(Thread.currentThread());
	}

	boolean mayInclude(Thread thread) {
		return this.prestarted || this.threads.containsKey(thread);
	}

	List<Thread> known() {
		return new ArrayList<>(this.threads.keySet());
	}

	/**
	 * Return those, and the busy threads that are named as prestarted ones would be.
	 */
	List<Thread> all() {
		List<Thread> all = known();
		if (this.prestarted) {
			BusyThreads.ofUnknownPools()
				.stream()
				.filter((thread) -> BusyThreads.withoutNumber(thread).equals(this.namePattern.get()))
				.forEach(all::add);
		}
		return all;
	}

	List<Thread> busy() {
		return all().stream().filter(BusyThreads::isInsideTask).toList();
	}

	List<Thread> busyAndMadeAtStartUp() {
		return busy().stream().filter((thread) -> this.threads.getOrDefault(thread, true)).toList();
	}

}
