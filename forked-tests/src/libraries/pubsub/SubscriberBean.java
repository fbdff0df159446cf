package dev.drain.projects;

import com.google.cloud.pubsub.v1.Subscriber;
import com.google.cloud.spring.pubsub.core.PubSubTemplate;

import org.springframework.context.annotation.Bean;
import org.springframework.core.env.Environment;

import dev.drain.testing.Ledger;

import static dev.drain.testing.Fixtures.event;

/**
 * Subscribes through the template, and acknowledges each message itself.
 */
class SubscriberBean {

	@Bean
	Subscriber orders(PubSubTemplate template, Environment environment) {
		return template.subscribe(environment.getProperty("trial"), (message) -> {
			Ledger.accept(message.getPubsubMessage().getData().toStringUtf8());
			event("handling");
			Ledger.workIntoTheStop(2000);
			message.ack();
		});
	}

}
