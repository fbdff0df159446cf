package dev.drain.internal.integration.kafka;

import java.time.Duration;

import org.apache.kafka.streams.KafkaStreams;
import org.jspecify.annotations.Nullable;

import org.springframework.kafka.annotation.KafkaStreamsDefaultConfiguration;
import org.springframework.kafka.config.StreamsBuilderFactoryBean;

import dev.drain.DrainAdapter;
import dev.drain.DrainTurn;
import dev.drain.Drainable;
import dev.drain.internal.engine.Engine;
import dev.drain.internal.integration.LibraryWork;

/**
 * Kafka Streams. It is paused with the intake and closed after the workers, so that
 * requests and tasks can read its state stores, and its close finds no record to cut.
 */
public final class KafkaStreamsAdapter implements DrainAdapter {

	private static final String PROCESSOR = "org.apache.kafka.streams.processor.internals.TaskExecutor";

	private final Engine engine;

	public KafkaStreamsAdapter(Engine engine) {
		this.engine = engine;
	}

	@Override
	public @Nullable Drainable adapt(String name, Object bean) {
		if (!(bean instanceof StreamsBuilderFactoryBean factory)) {
			return null;
		}
		return new LibraryWork("kafkaStreams", PROCESSOR, this.engine) {

			@Override
			public String drainName(String beanName) {
				return beanName.equals(KafkaStreamsDefaultConfiguration.DEFAULT_STREAMS_BUILDER_BEAN_NAME)
						? "kafkaStreams" : beanName;
			}

			@Override
			public DrainTurn drainTurn() {
				return DrainTurn.KEPT_RUNNING;
			}

			@Override
			public void stopIntake() {
				// One whose phase the user has lowered is meant to outlast the requests
				if (factory.getPhase() >= Integer.MAX_VALUE - 1000) {
					pause();
				}
			}

			@Override
			public void drain(Duration timeLeft) throws InterruptedException {
				pause();
				awaitWorking();
			}

			private void pause() {
				KafkaStreams streams = factory.getKafkaStreams();
				if (streams != null) {
					streams.pause();
				}
			}

		};
	}

}
