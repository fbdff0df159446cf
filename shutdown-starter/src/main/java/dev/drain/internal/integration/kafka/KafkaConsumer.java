package dev.drain.internal.integration.kafka;

import java.util.Map;
import java.util.stream.Stream;

import org.jspecify.annotations.Nullable;

import org.springframework.kafka.listener.ConcurrentMessageListenerContainer;
import org.springframework.kafka.listener.KafkaMessageListenerContainer;
import org.springframework.kafka.listener.MessageListenerContainer;

import dev.drain.internal.integration.ConsumerThread;
import dev.drain.internal.support.Internals;

/**
 * The poll loop of a Kafka listener container, which keeps it private.
 */
record KafkaConsumer(Object loop) {

	private static final String LISTENER = KafkaMessageListenerContainer.class.getName()
			+ "$ListenerConsumer.invokeListener";

	static Stream<KafkaConsumer> in(MessageListenerContainer container) {
		if (container instanceof ConcurrentMessageListenerContainer<?, ?> concurrent) {
			return concurrent.getContainers().stream().flatMap(KafkaConsumer::in);
		}
		return Stream.ofNullable(Internals.KAFKA_LOOP.of(container)).map(KafkaConsumer::new);
	}

	Stream<ConsumerThread> thread() {
		return Stream.ofNullable(Internals.KAFKA_THREAD.of(this.loop, Thread.class))
			.map((thread) -> new ConsumerThread(thread, LISTENER));
	}

	/**
	 * Return the offsets of its last poll that are not yet acknowledged, by partition.
	 * @return the offsets, or {@code null} if it does not know its listener to be
	 * asynchronous
	 */
	@Nullable Map<?, ?> unacknowledged() {
		return Internals.KAFKA_OFFSETS.of(this.loop, Map.class);
	}

}
