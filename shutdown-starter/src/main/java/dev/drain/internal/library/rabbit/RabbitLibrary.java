package dev.drain.internal.library.rabbit;

import dev.drain.internal.adapter.Frame;
import dev.drain.internal.adapter.Library;
import dev.drain.internal.adapter.NamedClass;
import dev.drain.internal.adapter.ReflectedMember;

/**
 * What the starter expects of RabbitMQ.
 */
final class RabbitLibrary extends Library {

	static final NamedClass REGISTRY = new NamedClass(
			"org.springframework.amqp.rabbit.listener.RabbitListenerEndpointRegistry");

	static final NamedClass CONTAINER = new NamedClass(
			"org.springframework.amqp.rabbit.listener.AbstractMessageListenerContainer");

	static final ReflectedMember ADVICE = new ReflectedMember("Advice[] adviceChain",
			"org.springframework.amqp.rabbit.listener.AbstractMessageListenerContainer");

	static final ReflectedMember TIMEOUT = new ReflectedMember("long shutdownTimeout",
			"org.springframework.amqp.rabbit.listener.AbstractMessageListenerContainer");

	static final ReflectedMember CONSUMERS = new ReflectedMember("Set consumers",
			"org.springframework.amqp.rabbit.listener.SimpleMessageListenerContainer");

	static final ReflectedMember THREAD = new ReflectedMember("Thread thread",
			"org.springframework.amqp.rabbit.listener.BlockingQueueConsumer");

	static final Frame LISTENER = new Frame("org.springframework.amqp.rabbit.listener.AbstractMessageListenerContainer",
			"executeListener");

	RabbitLibrary() {
		super("RabbitMQ", REGISTRY, CONTAINER);
		isIn("org.springframework.amqp.rabbit");
		isTestedWith("spring-rabbit", "3.2", "4.2");
	}

}
