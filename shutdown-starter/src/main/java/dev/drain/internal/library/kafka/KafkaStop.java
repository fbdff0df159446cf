package dev.drain.internal.library.kafka;

import java.util.Collection;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;

import org.springframework.kafka.listener.ConcurrentMessageListenerContainer;
import org.springframework.kafka.listener.ContainerProperties;
import org.springframework.kafka.listener.MessageListenerContainer;
import org.springframework.util.CollectionUtils;

import dev.drain.internal.adapter.AdapterSupport;
import dev.drain.internal.adapter.OwnLimit;

/**
 * The stop of one listener container. Once stopped it can commit no more, so the futures
 * that its listener has returned must be done first.
 */
final class KafkaStop {

	static final boolean CAN_AWAIT_FUTURES = KafkaLibrary.AWAITS_FUTURES.exists();

	private final MessageListenerContainer container;

	private final ContainerProperties properties;

	private final List<KafkaConsumer> consumers;

	private final boolean awaitsFutures;

	private final Runnable onUnseenFutures;

	KafkaStop(MessageListenerContainer container, boolean awaitsFutures, Runnable onUnseenFutures) {
		this.container = container;
		this.properties = container.getContainerProperties();
		this.consumers = KafkaConsumer.in(container).toList();
		this.awaitsFutures = awaitsFutures;
		this.onUnseenFutures = onUnseenFutures;
	}

	/**
	 * Have a container take no more records, while it goes on committing.
	 */
	static void pause(MessageListenerContainer container, AdapterSupport support) throws InterruptedException {
		// The partitions too, since an application's tasks may resume a container that it
		// has paused itself
		Stream.ofNullable(container.getAssignedPartitions())
			.flatMap(Collection::stream)
			.forEach(container::pausePartition);
		container.pause();
		// Not until it has paused, since only a stop ends its sleep for a back-off or a
		// nack
		support.awaitWhile(() -> KafkaConsumer.in(container).anyMatch(KafkaConsumer::isInTheListener));
	}

	void run() throws InterruptedException {
		if (!this.container.isRunning()) {
			return;
		}
		liftShutdownTimeout(this.container);
		OwnLimit limit = new OwnLimit(this.awaitsFutures ? this.properties.getShutdownTimeout() : 0);
		boolean asynchronous = KafkaCommits.isAsynchronous(this.container);
		boolean waitsByItself = CAN_AWAIT_FUTURES && this.properties.isAwaitAsyncResultsOnStop();
		if (asynchronous && !waitsByItself) {
			pauseAndAwaitFutures(limit);
		}
		CountDownLatch stopped = new CountDownLatch(1);
		this.container.stop(stopped::countDown);
		if (asynchronous && waitsByItself) {
			limit.await(() -> stopped.getCount() == 0, this::hasUnacknowledged);
		}
		stopped.await();
		limit.assertNothingWasCut("The container " + this.container.getListenerId(), "shutdownTimeout");
	}

	private void pauseAndAwaitFutures(OwnLimit limit) throws InterruptedException {
		// Spring Kafka 3.3 tracks no offsets for a listener behind a filter or a retry
		// topic
		boolean untracked = this.consumers.stream().anyMatch((consumer) -> consumer.unacknowledged() == null);
		// With either of these, a record can stay unacknowledged though no future is open
		boolean ambiguous = this.properties.isAsyncAcks() || this.properties.isPauseImmediate();
		if (!untracked && !ambiguous) {
			this.container.pause();
			limit.await(() -> !hasUnacknowledged(), this::hasUnacknowledged);
		}
		else if (untracked || hasUnacknowledged()) {
			this.onUnseenFutures.run();
		}
	}

	private boolean hasUnacknowledged() {
		return !this.consumers.stream().map(KafkaConsumer::unacknowledged).allMatch(CollectionUtils::isEmpty);
	}

	private static void liftShutdownTimeout(MessageListenerContainer container) {
		ContainerProperties properties = container.getContainerProperties();
		if (properties.getShutdownTimeout() == ContainerProperties.DEFAULT_SHUTDOWN_TIMEOUT) {
			properties.setShutdownTimeout(OwnLimit.LIFTED.toMillis());
		}
		if (container instanceof ConcurrentMessageListenerContainer<?, ?> concurrent) {
			concurrent.getContainers().forEach(KafkaStop::liftShutdownTimeout);
		}
	}

}
