package dev.drain.internal.library.redis;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;

import org.jspecify.annotations.Nullable;

import org.springframework.context.SmartLifecycle;
import org.springframework.core.task.SimpleAsyncTaskExecutor;
import org.springframework.data.redis.listener.RedisMessageListenerContainer;
import org.springframework.data.redis.stream.StreamMessageListenerContainer;
import org.springframework.data.redis.stream.Subscription;

import dev.drain.DrainAdapter;
import dev.drain.DrainBacklog;
import dev.drain.DrainTurn;
import dev.drain.Drainable;
import dev.drain.internal.adapter.AdapterSupport;
import dev.drain.internal.adapter.Backlogs;
import dev.drain.internal.adapter.PhasedDrainable;

/**
 * Redis's listener containers, for topics and for streams. Neither waits for its
 * listeners as it stops, and Redis does not deliver their messages again.
 */
final class RedisAdapter implements DrainAdapter {

	private final AdapterSupport support;

	RedisAdapter(AdapterSupport support) {
		this.support = support;
	}

	@Override
	public @Nullable Drainable adapt(String name, Object bean) {
		if (bean instanceof RedisMessageListenerContainer container) {
			return new Topics(container, this.support);
		}
		if (bean instanceof StreamMessageListenerContainer<?, ?> container) {
			List<?> subscriptions = RedisLibrary.SUBSCRIPTIONS.require(container, List.class);
			Object lock = RedisLibrary.LOCK.require(container, Object.class);
			DrainTurn turn = AdapterSupport.turnOf(container, SmartLifecycle.DEFAULT_PHASE, DrainTurn.WITH_INTAKE);
			return new Streams(this.support, turn, container::stop, () -> {
				synchronized (lock) {
					return subscriptions.stream().map(Subscription.class::cast).anyMatch(Subscription::isActive);
				}
			});
		}
		// Its container is often no bean, and nothing else would end the reading
		return (bean instanceof Subscription subscription)
				? new Streams(this.support, DrainTurn.WITH_GROUP, subscription::cancel, subscription::isActive) : null;
	}

	/**
	 * Counts the threads of the executor that a container has created for itself. Tasks
	 * on the application's executors are awaited like any others.
	 */
	private static final class Topics extends PhasedDrainable<RedisMessageListenerContainer> {

		private final Set<Thread> listeners = ConcurrentHashMap.newKeySet();

		Topics(RedisMessageListenerContainer container, AdapterSupport support) {
			super("redisListeners", container, SmartLifecycle.DEFAULT_PHASE, support);
			if (RedisLibrary.OWNS_EXECUTOR.require(container, Boolean.class)
					&& RedisLibrary.EXECUTOR.require(container,
							Object.class) instanceof SimpleAsyncTaskExecutor executor
					&& executor.getThreadFactory() == null) {
				executor.setThreadFactory((task) -> executor.createThread(() -> runCounted(task)));
			}
		}

		private void runCounted(Runnable task) {
			this.listeners.add(Thread.currentThread());
			try {
				task.run();
			}
			finally {
				this.listeners.remove(Thread.currentThread());
			}
		}

		@Override
		public void drain(Duration timeLeft) throws InterruptedException {
			this.bean.stop();
			this.support.awaitAllButCallers(() -> this.listeners);
		}

		// With Jedis, the subscription itself holds a thread while the container runs
		@Override
		public int remaining() {
			return this.bean.isRunning() ? 0 : this.listeners.size();
		}

		@Override
		public @Nullable DrainBacklog drainBacklog() {
			List<Thread> threads = List.copyOf(this.listeners);
			return threads.isEmpty() ? null : Backlogs.ofJobs(threads);
		}

		@Override
		public void onDrainGivenUp(boolean dropWork) {
			if (dropWork) {
				this.support.interruptAllButCallers(List.copyOf(this.listeners));
			}
		}

	}

	/**
	 * A cancelled subscription is active until its last read has returned and its
	 * listener has handled the result. An idle read cannot be told from a slow listener,
	 * so both get half of the time, and the thread scan then waits for a listener that is
	 * left.
	 */
	private record Streams(AdapterSupport support, DrainTurn drainTurn, Runnable cancel,
			BooleanSupplier active) implements Drainable {

		@Override
		public void drain(Duration timeLeft) throws InterruptedException {
			this.cancel.run();
			Instant end = this.support.now().plus(timeLeft.dividedBy(2));
			this.support.awaitWhile(() -> this.active.getAsBoolean() && this.support.now().isBefore(end));
		}

	}

}
