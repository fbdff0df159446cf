package dev.drain.projects;

import com.google.cloud.spring.pubsub.core.PubSubTemplate;
import com.google.cloud.spring.pubsub.integration.inbound.PubSubInboundChannelAdapter;

import org.springframework.context.annotation.Bean;
import org.springframework.core.env.Environment;
import org.springframework.integration.channel.DirectChannel;

import dev.drain.testing.Ledger;

import static dev.drain.testing.Fixtures.event;

/**
 * Handles messages, which the adapter then acknowledges. Only the server knows when one
 * has finished.
 */
class Subscription {

	@Bean
	DirectChannel orders() {
		DirectChannel channel = new DirectChannel();
		channel.subscribe((message) -> {
			Ledger.accept(new String((byte[]) message.getPayload()));
			event("handling");
			Ledger.workIntoTheStop(2000);
		});
		return channel;
	}

	@Bean
	PubSubInboundChannelAdapter ordersAdapter(PubSubTemplate template, Environment environment) {
		PubSubInboundChannelAdapter adapter = new PubSubInboundChannelAdapter(template,
				environment.getProperty("trial"));
		adapter.setOutputChannelName("orders");
		return adapter;
	}

}
