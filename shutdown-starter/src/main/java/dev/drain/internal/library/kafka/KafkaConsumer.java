package dev.drain.internal.library.kafka;

import java.util.Map;
import java.util.stream.Stream;

import org.jspecify.annotations.Nullable;

import org.springframework.kafka.listener.ConcurrentMessageListenerContainer;
import org.springframework.kafka.listener.MessageListenerContainer;

import dev.drain.internal.adapter.ConsumerThread;

/**
 * The poll loop of a Kafka listener container, which keeps it private.
 */
record KafkaConsumer(Object loop) {

	static Stream<KafkaConsumer> in(MessageListenerContainer container) {
		if (container instanceof ConcurrentMessageListenerContainer<?, ?> concurrent) {
			return concurrent.getContainers().stream().flatMap(KafkaConsumer::in);
		}
		return Stream.ofNullable(KafkaLibrary.LOOP.of(container)).map(KafkaConsumer::new);
	}

	Stream<ConsumerThread> thread() {
		return Stream.ofNullable(KafkaLibrary.THREAD.of(this.loop, Thread.class))
			.map((thread) -> new ConsumerThread(thread, KafkaLibrary.LISTENER));
	}

	boolean isInTheListener() {
		return thread().map((consumer) -> consumer.thread().getStackTrace())
			.anyMatch((stack) -> KafkaLibrary.ON_RECORD.isIn(stack) || KafkaLibrary.ON_BATCH.isIn(stack));
	}

	/**
	 * Return the offsets of its last poll that are not yet acknowledged, by partition.
	 * @return the offsets, or {@code null} if it does not know its listener to be
	 * asynchronous
	 */
	@Nullable Map<?, ?> unacknowledged() {
		return KafkaLibrary.OFFSETS.of(this.loop, Map.class);
	}

}
