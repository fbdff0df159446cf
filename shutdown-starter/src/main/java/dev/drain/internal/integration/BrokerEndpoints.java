package dev.drain.internal.integration;

import java.util.List;

import org.jspecify.annotations.Nullable;

import org.springframework.context.Lifecycle;

import dev.drain.internal.support.Internals;

/**
 * Finds the listener container in one of Spring Integration's endpoints. The endpoint's
 * own stop interrupts a JMS message after one second and a RabbitMQ message after five,
 * and leaves a Kafka record behind after ten.
 */
final class BrokerEndpoints {

	private static final List<Internals> CONTAINERS = List.of(Internals.AMQP_ADAPTER_CONTAINER,
			Internals.AMQP_GATEWAY_CONTAINER, Internals.AMQP_CHANNEL_CONTAINER, Internals.KAFKA_ADAPTER_CONTAINER,
			Internals.KAFKA_GATEWAY_CONTAINER, Internals.JMS_ADAPTER_CONTAINER);

	private BrokerEndpoints() {
	}

	static @Nullable Lifecycle containerOf(Object endpoint) {
		for (Internals field : CONTAINERS) {
			if (field.of(endpoint) instanceof Lifecycle container) {
				return container;
			}
		}
		Object adapter = Internals.JMS_GATEWAY_ADAPTER.of(endpoint);
		return (adapter != null) ? containerOf(adapter) : null;
	}

}
