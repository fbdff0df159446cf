package dev.drain.internal.library.kafka;

import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;

import org.jspecify.annotations.Nullable;

import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.ApplicationContext;
import org.springframework.context.SmartLifecycle;
import org.springframework.kafka.config.KafkaListenerEndpointRegistry;
import org.springframework.kafka.core.DefaultKafkaProducerFactory;
import org.springframework.kafka.listener.AbstractMessageListenerContainer;
import org.springframework.kafka.listener.ContainerProperties;
import org.springframework.kafka.listener.MessageListenerContainer;
import org.springframework.kafka.requestreply.ReplyingKafkaOperations;

import dev.drain.DrainGroup;
import dev.drain.Drainable;
import dev.drain.internal.adapter.AdapterSupport;
import dev.drain.internal.adapter.ConsumerThread;
import dev.drain.internal.adapter.ListenerAdapter;
import dev.drain.internal.adapter.ListenerIntake;
import dev.drain.internal.adapter.OwnLimit;

/**
 * Kafka's listener containers. Left to their defaults they work through the whole of
 * their last poll, and do not wait for a listener that returns a future.
 */
final class KafkaAdapter implements ListenerAdapter {

	private final AdapterSupport support;

	private final ApplicationContext context;

	KafkaAdapter(AdapterSupport support, ApplicationContext context) {
		this.context = context;
		this.support = support;
	}

	@Override
	public @Nullable Drainable adapt(String name, Object bean) {
		if (bean instanceof DefaultKafkaProducerFactory<?, ?> producers) {
			return new KafkaProducers(producers, this.support);
		}
		return (bean instanceof KafkaListenerEndpointRegistry || bean instanceof MessageListenerContainer)
				? listeners((SmartLifecycle) bean) : null;
	}

	private static Collection<MessageListenerContainer> containersOf(Object bean) {
		if (bean instanceof KafkaListenerEndpointRegistry registry) {
			return registry.getListenerContainers();
		}
		return (bean instanceof MessageListenerContainer container) ? List.of(container) : List.of();
	}

	@Override
	public void beforeStart(Object bean) {
		containersOf(bean).forEach(this::prepare);
	}

	// A container reads these only as it starts
	private void prepare(MessageListenerContainer container) {
		ContainerProperties properties = container.getContainerProperties();
		// Spring Boot applies a true to its own factory only. It does not vouch for the
		// commits of any other container.
		if (setting("immediate-stop", true) && container.isAutoStartup() && !KafkaCommits.handsOutTheConsumer(container)
				&& KafkaCommits.followTheRecordsHandled(container, this.context)) {
			properties.setStopImmediate(true);
		}
		pauseAsItWouldStop(container);
		if (KafkaStop.CAN_AWAIT_FUTURES && KafkaCommits.isAsynchronous(container) && awaitsFutures()) {
			properties.setAwaitAsyncResultsOnStop(true);
		}
	}

	// Its consumer travels in a header to code that cannot be checked, so a binding stops
	// within a poll only on request
	@Override
	public void beforeBinding(Object bean) {
		if (bean instanceof MessageListenerContainer container && setting("immediate-stop", false)) {
			container.getContainerProperties().setStopImmediate(true);
			pauseAsItWouldStop(container);
		}
	}

	private static void pauseAsItWouldStop(MessageListenerContainer container) {
		ContainerProperties properties = container.getContainerProperties();
		if (properties.isStopImmediate() && KafkaCommits.areManual(container)) {
			properties.setPauseImmediate(true);
		}
	}

	private boolean awaitsFutures() {
		return !KafkaStop.CAN_AWAIT_FUTURES || setting("await-async-results-on-stop", true);
	}

	private boolean setting(String name, boolean ifUnset) {
		return Binder.get(this.context.getEnvironment())
			.bind("spring.kafka.listener." + name, Boolean.class)
			.orElseGet(() -> ifUnset);
	}

	private Drainable listeners(SmartLifecycle bean) {
		return new ListenerIntake("kafkaListeners", bean, AbstractMessageListenerContainer.DEFAULT_PHASE,
				this.support) {

			@Override
			public Duration configuredDrainWait() {
				return OwnLimit.longest(
						containersOf(bean).stream()
							.filter((container) -> KafkaCommits.isAsynchronous(container)
									|| isStoppedByItsOwner(container))
							.map((container) -> container.getContainerProperties().getShutdownTimeout()),
						ContainerProperties.DEFAULT_SHUTDOWN_TIMEOUT);
			}

			// Such as an endpoint of Spring Integration, whose stop() waits for the
			// timeout
			private boolean isStoppedByItsOwner(MessageListenerContainer container) {
				return container.equals(bean) && !container.isAutoStartup();
			}

			@Override
			public DrainGroup group() {
				// It brings the replies that other work waits for
				return (bean instanceof MessageListenerContainer container
						&& container.getContainerProperties().getMessageListener() instanceof ReplyingKafkaOperations)
								? DrainGroup.STORES : DrainGroup.WORKERS;
			}

			@Override
			protected boolean pause() {
				return pauseOrStopEach(containersOf(bean), KafkaCommits::areManual,
						(container) -> KafkaStop.pause(container, this.support), this::stop);
			}

			@Override
			protected void stop() throws Exception {
				stopEach(containersOf(bean), this::stop);
				super.stop();
			}

			private void stop(MessageListenerContainer container) throws InterruptedException {
				new KafkaStop(container, awaitsFutures(), () -> reportUnseenFutures(container)).run();
			}

			private void reportUnseenFutures(MessageListenerContainer container) {
				reportUnseen(
						"the futures of the Kafka listener " + container.getListenerId()
								+ ", which its container does not show",
						"Make the listener block, or upgrade to Spring Boot 4.2");
			}

			@Override
			protected Stream<ConsumerThread> consumerThreads() {
				return containersOf(bean).stream().flatMap(KafkaConsumer::in).flatMap(KafkaConsumer::thread);
			}
		};
	}

}
