package dev.drain.internal.workers;

import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Stream;

import org.jspecify.annotations.Nullable;

import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.SmartLifecycle;
import org.springframework.kafka.config.KafkaListenerEndpointRegistry;
import org.springframework.kafka.core.DefaultKafkaProducerFactory;
import org.springframework.kafka.listener.AbstractMessageListenerContainer;
import org.springframework.kafka.listener.ContainerProperties;
import org.springframework.kafka.listener.MessageListenerContainer;
import org.springframework.kafka.requestreply.ReplyingKafkaOperations;

import dev.drain.internal.policy.Resource;
import dev.drain.internal.policy.ResourceAdapter;

/**
 * Kafka's listener containers. Left to their defaults they work through the whole of
 * their last poll, and do not wait for a listener that returns a future.
 */
final class KafkaAdapter implements ResourceAdapter {

	private final Workplace workplace;

	KafkaAdapter(Workplace workplace) {
		this.workplace = workplace;
	}

	@Override
	public @Nullable Resource adapt(String name, Object bean) {
		if (bean instanceof DefaultKafkaProducerFactory<?, ?> producers) {
			return new KafkaProducers(name, producers, this.workplace);
		}
		if (bean instanceof KafkaListenerEndpointRegistry registry) {
			return listeners(name, registry, registry::getListenerContainers);
		}
		if (bean instanceof MessageListenerContainer container) {
			return listeners(name, container, () -> List.of(container));
		}
		return null;
	}

	// A container reads these only as it starts
	private void prepare(MessageListenerContainer container) {
		ContainerProperties properties = container.getContainerProperties();
		if (!this.workplace.isSet("spring.kafka.listener.immediate-stop") && container.isAutoStartup()
				&& KafkaCommits.followTheRecordsHandled(container, this.workplace.context())) {
			properties.setStopImmediate(true);
		}
		if (KafkaStop.CAN_AWAIT_FUTURES && KafkaCommits.isAsynchronous(container) && awaitsFutures()) {
			properties.setAwaitAsyncResultsOnStop(true);
		}
	}

	private boolean awaitsFutures() {
		return !KafkaStop.CAN_AWAIT_FUTURES || Binder.get(this.workplace.context().getEnvironment())
			.bind("spring.kafka.listener.await-async-results-on-stop", Boolean.class)
			.orElseGet(() -> true);
	}

	private Resource listeners(String name, SmartLifecycle bean,
			Supplier<Collection<MessageListenerContainer>> containers) {
		return new IntakeResource("kafkaListeners", name, bean, AbstractMessageListenerContainer.DEFAULT_PHASE,
				KafkaConsumer.LISTENER, this.workplace) {

			@Override
			public void beforeStart() {
				containers.get().forEach(KafkaAdapter.this::prepare);
			}

			@Override
			public Duration configuredWait() {
				return longestOwnLimit(
						containers.get()
							.stream()
							.filter(KafkaCommits::isAsynchronous)
							.map((container) -> container.getContainerProperties().getShutdownTimeout()),
						ContainerProperties.DEFAULT_SHUTDOWN_TIMEOUT);
			}

			@Override
			public boolean servesReplies() {
				return bean instanceof MessageListenerContainer container
						&& container.getContainerProperties().getMessageListener() instanceof ReplyingKafkaOperations;
			}

			@Override
			void stop() throws Exception {
				stopEach(containers.get(), (container) -> new KafkaStop(container, awaitsFutures()).run());
				super.stop();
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

}
