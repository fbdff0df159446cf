package dev.drain.internal.library.kafkastreams;

import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

import org.apache.kafka.streams.KafkaStreams;
import org.jspecify.annotations.Nullable;

import org.springframework.kafka.annotation.KafkaStreamsDefaultConfiguration;
import org.springframework.kafka.config.StreamsBuilderFactoryBean;

import dev.drain.DrainAdapter;
import dev.drain.DrainBacklog;
import dev.drain.DrainTurn;
import dev.drain.Drainable;
import dev.drain.internal.adapter.AdapterSupport;
import dev.drain.internal.adapter.Backlogs;
import dev.drain.internal.adapter.ConsumerThread;
import dev.drain.internal.adapter.OwnLimit;

/**
 * Kafka Streams. It is paused with the intake and closed after the workers, so that
 * requests and tasks can read its state stores, and its close finds no record to cut. If
 * the user has lowered its phase, it runs until that phase.
 */
final class KafkaStreamsAdapter implements DrainAdapter {

	private static final int DEFAULT_PHASE = Integer.MAX_VALUE - 1000;

	private final AdapterSupport support;

	KafkaStreamsAdapter(AdapterSupport support) {
		this.support = support;
	}

	@Override
	public @Nullable Drainable adapt(String name, Object bean) {
		return (bean instanceof StreamsBuilderFactoryBean factory) ? new Streams(factory) : null;
	}

	private final class Streams implements Drainable {

		private final StreamsBuilderFactoryBean factory;

		private volatile List<ConsumerThread> threads = List.of();

		Streams(StreamsBuilderFactoryBean factory) {
			this.factory = factory;
		}

		@Override
		public String drainName(String beanName) {
			return beanName.equals(KafkaStreamsDefaultConfiguration.DEFAULT_STREAMS_BUILDER_BEAN_NAME) ? "kafkaStreams"
					: beanName;
		}

		@Override
		public DrainTurn drainTurn() {
			return AdapterSupport.turnOf(this.factory, DEFAULT_PHASE, DrainTurn.KEPT_RUNNING);
		}

		@Override
		public Duration configuredDrainWait() {
			return OwnLimit
				.longest(Stream.ofNullable(KafkaStreamsLibrary.CLOSE_TIMEOUT.of(this.factory, Duration.class))
					.map(Duration::toMillis), StreamsBuilderFactoryBean.DEFAULT_CLOSE_TIMEOUT.toMillis());
		}

		@Override
		public void stopIntake() {
			KafkaStreams streams = this.factory.getKafkaStreams();
			if (streams != null) {
				streams.pause();
				if (KafkaStreamsLibrary.THREADS.of(streams) instanceof List<?> own) {
					this.threads = Stream.of(own.toArray())
						.map((thread) -> new ConsumerThread((Thread) thread, KafkaStreamsLibrary.PROCESSOR))
						.toList();
				}
			}
		}

		@Override
		public void drain(Duration timeLeft) throws InterruptedException {
			// Again, in case the application has resumed it
			stopIntake();
			KafkaStreamsAdapter.this.support.awaitAllButCallers(this::busyThreads);
			if (drainTurn() == DrainTurn.AT_STOP) {
				this.factory.stop();
			}
		}

		private List<Thread> busyThreads() {
			return ConsumerThread.busyAmong(this.threads);
		}

		@Override
		public int remaining() {
			return busyThreads().size();
		}

		@Override
		public boolean needsDraining(int left) {
			return false;
		}

		@Override
		public @Nullable DrainBacklog drainBacklog() {
			List<Thread> busy = busyThreads();
			return busy.isEmpty() ? null : Backlogs.ofMessages(busy);
		}

	}

}
