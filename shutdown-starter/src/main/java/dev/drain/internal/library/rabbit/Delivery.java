package dev.drain.internal.library.rabbit;

import java.util.List;

import org.jspecify.annotations.Nullable;

import org.springframework.amqp.core.Message;

/**
 * One message as the broker has sent it.
 *
 * @param consumer the tag of its consumer
 * @param tag its number on its channel
 */
record Delivery(@Nullable String consumer, long tag) {

	/**
	 * Return the deliveries of the message or the batch that a listener is called with.
	 */
	static List<Delivery> in(Object data) {
		return ((data instanceof List<?> batch) ? batch : List.of(data)).stream()
			.map((message) -> ((Message) message).getMessageProperties())
			.map((properties) -> new Delivery(properties.getConsumerTag(), properties.getDeliveryTag()))
			.toList();
	}

}
