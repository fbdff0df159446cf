package dev.drain.internal.workers;

import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Stream;

import org.jspecify.annotations.Nullable;

import org.springframework.context.SmartLifecycle;
import org.springframework.kafka.config.AbstractKafkaListenerContainerFactory;
import org.springframework.kafka.config.KafkaListenerEndpointRegistry;
import org.springframework.kafka.core.DefaultKafkaProducerFactory;
import org.springframework.kafka.core.ProducerFactory;
import org.springframework.kafka.listener.ConcurrentMessageListenerContainer;
import org.springframework.kafka.listener.ContainerProperties;
import org.springframework.kafka.listener.MessageListenerContainer;
import org.springframework.util.ClassUtils;

import dev.drain.DrainGroup;
import dev.drain.internal.policy.Backlog;
import dev.drain.internal.policy.Budget;
import dev.drain.internal.policy.Resource;
import dev.drain.internal.policy.ResourceAdapter;

/**
 * Kafka's listener containers. Left to their defaults they work through the whole of
 * their last poll, and do not wait for a listener that returns a future.
 */
final class KafkaAdapter implements ResourceAdapter {

	private static final boolean AWAITS_FUTURES = ClassUtils.hasMethod(ContainerProperties.class,
			"isAwaitAsyncResultsOnStop");

	private final Workplace workplace;

	KafkaAdapter(Workplace workplace) {
		this.workplace = workplace;
	}

	@Override
	public @Nullable Resource adapt(String name, Object bean) {
		if (bean instanceof AbstractKafkaListenerContainerFactory<?, ?, ?> factory) {
			stopAfterTheRecordInHand(factory.getContainerProperties());
		}
		else if (bean instanceof DefaultKafkaProducerFactory<?, ?> producers) {
			return new Producers(name, producers);
		}
		else if (bean instanceof KafkaListenerEndpointRegistry registry) {
			return listeners(name, registry, registry::getListenerContainers);
		}
		else if (bean instanceof MessageListenerContainer container) {
			stopAfterTheRecordInHand(container.getContainerProperties());
			return listeners(name, container, () -> List.of(container));
		}
		return null;
	}

	// A container reads these only as it starts
	private void stopAfterTheRecordInHand(ContainerProperties properties) {
		if (!this.workplace.isSet("spring.kafka.listener.immediate-stop")) {
			properties.setStopImmediate(true);
		}
		if (!this.workplace.isSet("spring.kafka.listener.await-async-results-on-stop") && AWAITS_FUTURES) {
			properties.setAwaitAsyncResultsOnStop(true);
		}
	}

	private Resource listeners(String name, SmartLifecycle bean,
			Supplier<Collection<MessageListenerContainer>> containers) {
		return new IntakeResource("kafkaListeners", name, bean, KafkaConsumer.LISTENER, this.workplace) {
			@Override
			void stop(Runnable callback) throws InterruptedException {
				containers.get().forEach(KafkaAdapter::liftShutdownTimeout);
				if (!AWAITS_FUTURES) {
					KafkaAsyncStop.stop(containers.get());
				}
				super.stop(callback);
			}

			@Override
			Stream<Thread> consumerThreads() {
				return containers.get()
					.stream()
					.flatMap(KafkaConsumer::in)
					.map(KafkaConsumer::thread)
					.filter(Objects::nonNull);
			}
		};
	}

	private static void liftShutdownTimeout(MessageListenerContainer container) {
		ContainerProperties properties = container.getContainerProperties();
		if (properties.getShutdownTimeout() == ContainerProperties.DEFAULT_SHUTDOWN_TIMEOUT) {
			properties.setShutdownTimeout(Workplace.NO_LIMIT.toMillis());
		}
		if (container instanceof ConcurrentMessageListenerContainer<?, ?> concurrent) {
			concurrent.getContainers().forEach(KafkaAdapter::liftShutdownTimeout);
		}
	}

	/**
	 * Closing a producer flushes it, but drops what is unsent after 30 s and says
	 * nothing.
	 */
	private record Producers(String name, DefaultKafkaProducerFactory<?, ?> factory) implements Resource {

		@Override
		public DrainGroup group() {
			return DrainGroup.STORES;
		}

		@Override
		public void drain(Duration timeLeft) {
			if (this.factory.getPhysicalCloseTimeout().equals(ProducerFactory.DEFAULT_PHYSICAL_CLOSE_TIMEOUT)
					&& timeLeft.compareTo(ProducerFactory.DEFAULT_PHYSICAL_CLOSE_TIMEOUT) > 0) {
				this.factory.setPhysicalCloseTimeout((int) Budget.min(timeLeft, Workplace.NO_LIMIT).toSeconds() + 1);
			}
		}

		@Override
		public Backlog backlog() {
			return new Backlog(0, "is about to close", List.of());
		}

	}

}
