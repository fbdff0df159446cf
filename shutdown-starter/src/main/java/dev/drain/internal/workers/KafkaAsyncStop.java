package dev.drain.internal.workers;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CountDownLatch;

import org.springframework.kafka.listener.ContainerProperties;
import org.springframework.kafka.listener.MessageListenerContainer;
import org.springframework.util.CollectionUtils;

import dev.drain.internal.policy.Poll;

/**
 * The stop of a container whose listener returns a future, where Spring for Apache Kafka
 * is too old to wait for it. Once stopped it could not commit the offsets, so it is
 * paused until all that it has polled is acknowledged.
 */
final class KafkaAsyncStop {

	private static final int LOOKS_AT_A_BLOCKING_LISTENER = 100;

	private final MessageListenerContainer container;

	private final List<KafkaConsumer> consumers;

	private int looksInsideTheListener;

	private KafkaAsyncStop(MessageListenerContainer container) {
		this.container = container;
		// With either, a record can stay unacknowledged though no future is open
		ContainerProperties properties = container.getContainerProperties();
		boolean possible = !properties.isAsyncAcks() && !properties.isPauseImmediate();
		this.consumers = KafkaConsumer.in(container)
			.filter((consumer) -> possible && consumer.unacknowledged() != null)
			.toList();
	}

	/**
	 * Stop containers, each as soon as it can be, and wait until they all have.
	 */
	static void stop(Collection<MessageListenerContainer> containers) throws InterruptedException {
		List<KafkaAsyncStop> left = new ArrayList<>(containers.stream().map(KafkaAsyncStop::new).toList());
		left.stream().filter((stop) -> !stop.consumers.isEmpty()).forEach((stop) -> stop.container.pause());
		CountDownLatch stopped = new CountDownLatch(left.size());
		Poll.whileTrue(() -> {
			left.removeIf((stop) -> stop.tryStop(stopped::countDown));
			return !left.isEmpty();
		});
		stopped.await();
	}

	private boolean tryStop(Runnable callback) {
		// One that works before it returns its future would go through the whole poll
		this.looksInsideTheListener = this.consumers.stream().anyMatch(KafkaConsumer::isInsideTheListener)
				? this.looksInsideTheListener + 1 : 0;
		if (this.container.isRunning() && this.looksInsideTheListener < LOOKS_AT_A_BLOCKING_LISTENER
				&& !this.consumers.stream().map(KafkaConsumer::unacknowledged).allMatch(CollectionUtils::isEmpty)) {
			return false;
		}
		this.container.stop(callback);
		return true;
	}

}
