package dev.drain.internal.library.kafka;

import java.util.stream.Stream;

import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.jspecify.annotations.Nullable;

import org.springframework.context.ApplicationContext;
import org.springframework.context.event.ContextStoppedEvent;
import org.springframework.context.event.GenericApplicationListenerAdapter;
import org.springframework.context.support.AbstractApplicationContext;
import org.springframework.core.MethodParameter;
import org.springframework.kafka.core.DefaultKafkaConsumerFactory;
import org.springframework.kafka.event.ConsumerStoppingEvent;
import org.springframework.kafka.listener.AbstractMessageListenerContainer;
import org.springframework.kafka.listener.AcknowledgingConsumerAwareMessageListener;
import org.springframework.kafka.listener.CommonErrorHandler;
import org.springframework.kafka.listener.ConsumerAwareMessageListener;
import org.springframework.kafka.listener.ConsumerSeekAware;
import org.springframework.kafka.listener.ContainerProperties;
import org.springframework.kafka.listener.DefaultErrorHandler;
import org.springframework.kafka.listener.DelegatingMessageListener;
import org.springframework.kafka.listener.MessageListenerContainer;
import org.springframework.kafka.listener.adapter.MessagingMessageListenerAdapter;
import org.springframework.messaging.Message;
import org.springframework.messaging.MessageHeaders;
import org.springframework.messaging.handler.HandlerMethod;
import org.springframework.messaging.handler.annotation.Headers;
import org.springframework.messaging.support.MessageHeaderAccessor;

/**
 * Tells how a listener container's offsets get committed. A container that stops within a
 * poll leaves its consumer's position past records that were never handled, and whoever
 * commits that position skips them for good.
 */
final class KafkaCommits {

	private KafkaCommits() {
	}

	/**
	 * Return whether it is sure that only handled records are committed: the container
	 * does the committing, and no hook of the application's is handed the consumer.
	 */
	static boolean followTheRecordsHandled(MessageListenerContainer container, ApplicationContext context) {
		ContainerProperties properties = container.getContainerProperties();
		return container instanceof AbstractMessageListenerContainer<?, ?> known
				&& properties.getTopicPartitions() == null && properties.getConsumerRebalanceListener() == null
				&& !properties.isFixTxOffsets() && !commitsAutomatically(known) && !hasHooks(known)
				&& !hasStoppingEventListener(context);
	}

	/**
	 * Return whether the application acknowledges the records itself.
	 */
	static boolean areManual(MessageListenerContainer container) {
		ContainerProperties.AckMode mode = container.getContainerProperties().getAckMode();
		return (mode == ContainerProperties.AckMode.MANUAL || mode == ContainerProperties.AckMode.MANUAL_IMMEDIATE)
				&& !isAsynchronous(container);
	}

	static boolean handsOutTheConsumer(MessageListenerContainer container) {
		return reachesTheConsumer(listenerOf(container));
	}

	static boolean isAsynchronous(MessageListenerContainer container) {
		Object listener = container.getContainerProperties().getMessageListener();
		while (listener instanceof DelegatingMessageListener<?> wrapper) {
			listener = wrapper.getDelegate();
		}
		return listener instanceof MessagingMessageListenerAdapter<?, ?> adapter && adapter.isAsyncReplies();
	}

	private static @Nullable Object listenerOf(MessageListenerContainer container) {
		Object listener = container.getContainerProperties().getMessageListener();
		// Filters and retry topics. The application's own wrapper is handed the consumer.
		while (listener instanceof DelegatingMessageListener<?> wrapper
				&& listener.getClass().getName().startsWith("org.springframework.kafka.")) {
			listener = wrapper.getDelegate();
		}
		return listener;
	}

	private static boolean commitsAutomatically(AbstractMessageListenerContainer<?, ?> container) {
		String key = ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG;
		Object own = container.getContainerProperties().getKafkaConsumerProperties().get(key);
		return !(KafkaLibrary.CONSUMER_FACTORY.of(container) instanceof DefaultKafkaConsumerFactory<?, ?> factory)
				|| Boolean.parseBoolean(
						String.valueOf((own != null) ? own : factory.getConfigurationProperties().get(key)).strip());
	}

	private static boolean hasHooks(AbstractMessageListenerContainer<?, ?> container) {
		CommonErrorHandler errors = container.getCommonErrorHandler();
		return (errors != null && errors.getClass() != DefaultErrorHandler.class)
				|| !KafkaLibrary.INTERCEPTOR.isNullIn(container);
	}

	private static boolean reachesTheConsumer(@Nullable Object listener) {
		if (!(listener instanceof MessagingMessageListenerAdapter)) {
			return listener == null || listener instanceof ConsumerSeekAware
					|| listener instanceof ConsumerAwareMessageListener
					|| listener instanceof AcknowledgingConsumerAwareMessageListener;
		}
		Object handler = KafkaLibrary.HANDLER.of(listener);
		HandlerMethod method = (handler != null) ? KafkaLibrary.METHOD.of(handler, HandlerMethod.class) : null;
		return method == null || method.getBean() instanceof ConsumerSeekAware
				|| !KafkaLibrary.ERROR_HANDLER.isNullIn(listener)
				|| Stream.of(method.getMethodParameters()).anyMatch(KafkaCommits::carriesTheConsumer);
	}

	// It is one of the headers
	private static boolean carriesTheConsumer(MethodParameter parameter) {
		return parameter.hasParameterAnnotation(Headers.class)
				|| Stream.of(Consumer.class, Message.class, MessageHeaders.class, MessageHeaderAccessor.class)
					.anyMatch((type) -> type.isAssignableFrom(parameter.getParameterType()));
	}

	// Other than with a listener for every event there is
	private static boolean hasStoppingEventListener(ApplicationContext context) {
		return !(context instanceof AbstractApplicationContext listened) || listened.getApplicationListeners()
			.stream()
			.map(GenericApplicationListenerAdapter::new)
			.anyMatch((listener) -> listener.supportsEventType(ConsumerStoppingEvent.class)
					&& !listener.supportsEventType(ContextStoppedEvent.class));
	}

}
