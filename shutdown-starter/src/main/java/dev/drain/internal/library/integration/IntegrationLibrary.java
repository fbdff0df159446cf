package dev.drain.internal.library.integration;

import dev.drain.internal.adapter.Frame;
import dev.drain.internal.adapter.Library;
import dev.drain.internal.adapter.NamedClass;
import dev.drain.internal.adapter.ReflectedMember;

/**
 * What the starter expects of Spring Integration.
 */
final class IntegrationLibrary extends Library {

	private static final String[] AMQP = { "org.springframework.integration.amqp.support.AmqpHeaderMapper",
			"org.springframework.amqp.rabbit.annotation.RabbitListener" };

	private static final String[] KAFKA = { "org.springframework.integration.kafka.dsl.Kafka",
			"org.springframework.kafka.annotation.KafkaListener" };

	private static final String[] JMS = { "org.springframework.integration.jms.dsl.Jms",
			"org.springframework.jms.annotation.JmsListener", "jakarta.jms.Message" };

	static final NamedClass CHANNEL = new NamedClass("org.springframework.integration.channel.AbstractMessageChannel");

	static final Frame RECEIVING = new Frame("org.springframework.integration.endpoint.SourcePollingChannelAdapter",
			"receiveMessage");

	static final ReflectedMember POLLER_ADVICE = new ReflectedMember("List adviceChain",
			"org.springframework.integration.endpoint.AbstractPollingEndpoint");

	static final ReflectedMember CHANNEL_QUEUE = new ReflectedMember("Queue queue",
			"org.springframework.integration.channel.QueueChannel");

	static final ReflectedMember AMQP_ADAPTER_CONTAINER = new ReflectedMember("Lifecycle messageListenerContainer",
			"org.springframework.integration.amqp.inbound.AmqpInboundChannelAdapter")
		.onlyWith(AMQP);

	static final ReflectedMember AMQP_GATEWAY_CONTAINER = new ReflectedMember("Lifecycle messageListenerContainer",
			"org.springframework.integration.amqp.inbound.AmqpInboundGateway")
		.onlyWith(AMQP);

	static final ReflectedMember AMQP_CHANNEL_CONTAINER = new ReflectedMember("Lifecycle container",
			"org.springframework.integration.amqp.channel.AbstractSubscribableAmqpChannel")
		.onlyWith(AMQP);

	static final ReflectedMember KAFKA_ADAPTER_CONTAINER = new ReflectedMember("Lifecycle messageListenerContainer",
			"org.springframework.integration.kafka.inbound.KafkaMessageDrivenChannelAdapter")
		.onlyWith(KAFKA);

	static final ReflectedMember KAFKA_GATEWAY_CONTAINER = new ReflectedMember("Lifecycle messageListenerContainer",
			"org.springframework.integration.kafka.inbound.KafkaInboundGateway")
		.onlyWith(KAFKA);

	static final ReflectedMember JMS_ADAPTER_CONTAINER = new ReflectedMember("Lifecycle listenerContainer",
			"org.springframework.integration.jms.inbound.JmsMessageDrivenEndpoint",
			"org.springframework.integration.jms.JmsMessageDrivenEndpoint")
		.onlyWith(JMS);

	static final ReflectedMember JMS_GATEWAY_ADAPTER = new ReflectedMember("JmsMessageDrivenEndpoint endpoint",
			"org.springframework.integration.jms.inbound.JmsInboundGateway",
			"org.springframework.integration.jms.JmsInboundGateway")
		.onlyWith(JMS);

	IntegrationLibrary() {
		super("Spring Integration", CHANNEL);
		isIn("org.springframework.integration");
		isTestedWith("spring-integration-core", "6.5", "7.2");
	}

}
