package dev.drain.internal.executors;

import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;

import org.jspecify.annotations.Nullable;

import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.core.task.SimpleAsyncTaskExecutor;
import org.springframework.core.task.VirtualThreadTaskExecutor;
import org.springframework.scheduling.concurrent.SimpleAsyncTaskScheduler;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;
import org.springframework.scheduling.concurrent.ThreadPoolTaskScheduler;

import dev.drain.internal.adapter.ReflectedMember;
import dev.drain.internal.engine.Internals;
import dev.drain.internal.scan.BeanFields;
import dev.drain.internal.scan.Pool;

/**
 * Finds the pools that an executor is or wraps, by reading the fields of whatever is not
 * the JDK's. Each pool is found once, so it goes by the first bean that has it.
 */
public final class PoolFinder {

	private static final int DEEPEST = 5;

	private final Set<Object> found = Collections.newSetFromMap(new IdentityHashMap<>());

	/**
	 * Find the pools of a bean, and watch their threads from now on.
	 */
	synchronized List<Pool> watch(Executor bean) {
		List<Pool> pools = new ArrayList<>();
		for (Executor executor : innermost(bean)) {
			if (executor instanceof SimpleAsyncTaskExecutor simple && ThreadPerTask.canWatch()) {
				addTimers(simple, pools);
				pools.add(new ThreadPerTask(simple));
			}
			else {
				Pool pool = poolOf(executor);
				pools.add((pool instanceof ThreadPool threads) ? threads.watch() : pool);
			}
		}
		return pools;
	}

	/**
	 * Find the pools of an executor that is no bean, and leave them as they are.
	 */
	public synchronized List<Pool> peek(Executor executor) {
		return innermost(executor).stream().map(PoolFinder::poolOf).toList();
	}

	public synchronized PoolFinder copy() {
		PoolFinder copy = new PoolFinder();
		copy.found.addAll(this.found);
		return copy;
	}

	private static Pool poolOf(Executor executor) {
		ThreadPoolExecutor springs = poolInside(executor);
		if (springs != null) {
			return ThreadPool.of(springs);
		}
		return (executor instanceof ThreadPoolExecutor pool) ? ThreadPool.of(pool) : new UncountedPool(executor);
	}

	/**
	 * Add the two small pools that keep a {@link SimpleAsyncTaskScheduler}'s time.
	 */
	private static void addTimers(SimpleAsyncTaskExecutor scheduler, List<Pool> pools) {
		for (ReflectedMember field : List.of(Internals.TRIGGER_POOL, Internals.FIXED_DELAY_POOL)) {
			if (field.of(scheduler) instanceof ScheduledThreadPoolExecutor pool) {
				// Or its thread would be counted as a task
				pool.setThreadFactory(ThreadPerTask.threadFactoryOf(scheduler));
				pools.add(new ScheduledPool(pool).watch());
			}
		}
	}

	private List<Executor> innermost(Executor executor) {
		List<Executor> innermost = unwrap(executor, DEEPEST);
		// All of the JVM shares the common pool, so it is nobody's
		innermost.removeIf((inner) -> inner == ForkJoinPool.commonPool()
				|| !this.found.add(Objects.requireNonNullElse(poolInside(inner), inner)));
		return innermost;
	}

	private static List<Executor> unwrap(Executor executor, int levels) {
		if (AopProxyUtils.getSingletonTarget(executor) instanceof Executor target) {
			return unwrap(target, levels);
		}
		List<Executor> inner = new ArrayList<>();
		if (isKnown(executor)) {
			inner.add(executor);
		}
		else if (levels > 0) {
			for (Executor wrapped : BeanFields.valuesOf(executor, Executor.class,
					(type) -> !type.startsWith("java."))) {
				inner.addAll(unwrap(wrapped, levels - 1));
			}
			if (inner.isEmpty() && executor instanceof ExecutorService && !(executor instanceof ThreadPoolExecutor)) {
				inner.add(executor);
			}
		}
		return inner;
	}

	private static boolean isKnown(Executor executor) {
		// A mock has no queue
		return poolInside(executor) != null || (executor instanceof ThreadPoolExecutor pool && pool.getQueue() != null)
				|| executor instanceof SimpleAsyncTaskExecutor || executor instanceof VirtualThreadTaskExecutor
				|| executor instanceof ForkJoinPool;
	}

	private static @Nullable ThreadPoolExecutor poolInside(Executor executor) {
		try {
			if (executor instanceof ThreadPoolTaskScheduler scheduler) {
				return scheduler.getScheduledThreadPoolExecutor();
			}
			return (executor instanceof ThreadPoolTaskExecutor tasks) ? tasks.getThreadPoolExecutor() : null;
		}
		catch (IllegalStateException ex) {
			// Nobody has initialised it
			return null;
		}
	}

}
