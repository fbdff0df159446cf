package dev.drain.internal.integration;

import java.time.Duration;
import java.time.Instant;
import java.util.function.BooleanSupplier;

import org.jspecify.annotations.Nullable;

import org.springframework.context.SmartLifecycle;
import org.springframework.data.redis.listener.RedisMessageListenerContainer;
import org.springframework.data.redis.stream.StreamMessageListenerContainer;
import org.springframework.data.redis.stream.Subscription;

import dev.drain.DrainAdapter;
import dev.drain.DrainTurn;
import dev.drain.Drainable;
import dev.drain.internal.engine.Engine;
import dev.drain.internal.support.Stacks;

/**
 * Redis's listener containers, for topics and for streams. Neither waits for its
 * listeners as it stops, and Redis does not deliver their messages again.
 */
public final class RedisAdapter implements DrainAdapter {

	private static final String TOPIC_LISTENER = RedisMessageListenerContainer.class.getName() + ".processMessage";

	private static final String STREAM_LOOP = "org.springframework.data.redis.stream.StreamPollTask";

	private final Engine engine;

	public RedisAdapter(Engine engine) {
		this.engine = engine;
	}

	@Override
	public @Nullable Drainable adapt(String name, Object bean) {
		if (bean instanceof RedisMessageListenerContainer container) {
			return new Intake("redisListeners", container, SmartLifecycle.DEFAULT_PHASE, TOPIC_LISTENER, this.engine) {

				@Override
				protected void stop() throws Exception {
					super.stop();
					awaitWorking();
				}

			};
		}
		if (bean instanceof StreamMessageListenerContainer<?, ?> container) {
			DrainTurn turn = (container.getPhase() < SmartLifecycle.DEFAULT_PHASE) ? DrainTurn.AT_STOP
					: DrainTurn.WITH_INTAKE;
			return new Streams(turn, container::stop, () -> !Stacks.threadsInside(STREAM_LOOP).isEmpty());
		}
		// Its container is often no bean, and stock would then read on to the end
		return (bean instanceof Subscription subscription)
				? new Streams(DrainTurn.WITH_GROUP, subscription::cancel, subscription::isActive) : null;
	}

	private final class Streams extends LibraryWork {

		private final DrainTurn turn;

		private final Runnable stop;

		private final BooleanSupplier reading;

		Streams(DrainTurn turn, Runnable stop, BooleanSupplier reading) {
			super("redisStreams", STREAM_LOOP + ".deserializeAndEmitRecords", RedisAdapter.this.engine);
			this.turn = turn;
			this.stop = stop;
			this.reading = reading;
		}

		@Override
		public DrainTurn drainTurn() {
			return this.turn;
		}

		@Override
		public void drain(Duration timeLeft) throws InterruptedException {
			this.stop.run();
			// A read that is still open may yet bring messages, already acknowledged
			Instant end = Instant.now().plus(engine().settings().patience());
			while (this.reading.getAsBoolean() && Instant.now().isBefore(end)) {
				Thread.sleep(50);
			}
			awaitWorking();
		}

	}

}
