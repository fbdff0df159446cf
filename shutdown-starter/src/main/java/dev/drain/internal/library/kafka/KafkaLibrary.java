package dev.drain.internal.library.kafka;

import dev.drain.internal.adapter.Frame;
import dev.drain.internal.adapter.Library;
import dev.drain.internal.adapter.NamedClass;
import dev.drain.internal.adapter.ReflectedMember;

/**
 * What the starter expects of Kafka.
 */
final class KafkaLibrary extends Library {

	static final NamedClass CONTAINER = new NamedClass("org.springframework.kafka.listener.MessageListenerContainer");

	static final NamedClass REGISTRY = new NamedClass("org.springframework.kafka.config.KafkaListenerEndpointRegistry");

	static final ReflectedMember CONSUMER_FACTORY = new ReflectedMember("ConsumerFactory consumerFactory",
			"org.springframework.kafka.listener.AbstractMessageListenerContainer");

	static final ReflectedMember INTERCEPTOR = new ReflectedMember("RecordInterceptor recordInterceptor",
			"org.springframework.kafka.listener.AbstractMessageListenerContainer");

	static final ReflectedMember ERROR_HANDLER = new ReflectedMember("KafkaListenerErrorHandler errorHandler",
			"org.springframework.kafka.listener.adapter.MessagingMessageListenerAdapter");

	static final ReflectedMember HANDLER = new ReflectedMember("HandlerAdapter handlerMethod",
			"org.springframework.kafka.listener.adapter.MessagingMessageListenerAdapter");

	static final ReflectedMember METHOD = new ReflectedMember("HandlerMethod invokerHandlerMethod",
			"org.springframework.kafka.listener.adapter.HandlerAdapter");

	static final ReflectedMember AWAITS_FUTURES = new ReflectedMember("boolean isAwaitAsyncResultsOnStop()",
			"org.springframework.kafka.listener.ContainerProperties")
		.optional();

	static final ReflectedMember LOOP = new ReflectedMember("ListenerConsumer listenerConsumer",
			"org.springframework.kafka.listener.KafkaMessageListenerContainer");

	static final ReflectedMember THREAD = new ReflectedMember("Thread consumerThread",
			"org.springframework.kafka.listener.KafkaMessageListenerContainer$ListenerConsumer");

	static final ReflectedMember OFFSETS = new ReflectedMember("Map offsetsInThisBatch",
			"org.springframework.kafka.listener.KafkaMessageListenerContainer$ListenerConsumer");

	static final Frame LISTENER = new Frame(
			"org.springframework.kafka.listener.KafkaMessageListenerContainer$ListenerConsumer", "invokeListener");

	static final Frame ON_RECORD = new Frame(
			"org.springframework.kafka.listener.KafkaMessageListenerContainer$ListenerConsumer", "doInvokeOnMessage");

	static final Frame ON_BATCH = new Frame(
			"org.springframework.kafka.listener.KafkaMessageListenerContainer$ListenerConsumer",
			"doInvokeBatchOnMessage");

	KafkaLibrary() {
		super("Kafka", CONTAINER, REGISTRY);
		isIn("org.springframework.kafka");
		isTestedWith("spring-kafka", "3.3", "4.2");
	}

}
