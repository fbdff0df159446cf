package dev.drain.internal.library.integration;

import java.util.List;

import org.jspecify.annotations.Nullable;

import org.springframework.context.Lifecycle;

import dev.drain.internal.adapter.ReflectedMember;

/**
 * Finds the listener container in one of Spring Integration's endpoints. The endpoint's
 * own stop interrupts a JMS message after one second and a RabbitMQ message after five,
 * and leaves a Kafka record behind after ten.
 */
final class BrokerEndpoints {

	private static final List<ReflectedMember> CONTAINERS = List.of(IntegrationLibrary.AMQP_ADAPTER_CONTAINER,
			IntegrationLibrary.AMQP_GATEWAY_CONTAINER, IntegrationLibrary.AMQP_CHANNEL_CONTAINER,
			IntegrationLibrary.KAFKA_ADAPTER_CONTAINER, IntegrationLibrary.KAFKA_GATEWAY_CONTAINER,
			IntegrationLibrary.JMS_ADAPTER_CONTAINER);

	private BrokerEndpoints() {
	}

	static @Nullable Lifecycle containerOf(Object endpoint) {
		for (ReflectedMember field : CONTAINERS) {
			if (field.of(endpoint) instanceof Lifecycle container) {
				return container;
			}
		}
		Object adapter = IntegrationLibrary.JMS_GATEWAY_ADAPTER.of(endpoint);
		return (adapter != null) ? containerOf(adapter) : null;
	}

}
