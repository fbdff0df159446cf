package dev.drain.projects;

import java.time.Duration;

import com.google.api.gax.core.NoCredentialsProvider;
import com.google.api.gax.rpc.TransportChannelProvider;
import com.google.cloud.pubsub.v1.MessageReceiver;
import com.google.cloud.pubsub.v1.Subscriber;
import com.google.cloud.pubsub.v1.SubscriberShutdownSettings;

import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.context.annotation.Bean;

import dev.drain.testing.Ledger;

import static dev.drain.testing.Fixtures.event;

/**
 * A subscriber whose own stop rejects the messages in progress.
 */
class ImpatientSubscriber {

	@Bean
	Subscriber orders(@Qualifier("subscriberTransportChannelProvider") TransportChannelProvider channels,
			@Value("${trial}") String name, @Value("${mode}") SubscriberShutdownSettings.ShutdownMode mode,
			@Value("${millis}") long millis) {
		MessageReceiver receiver = (message, reply) -> {
			event("handling");
			Ledger.workIntoTheStop(millis);
			reply.ack();
		};
		Subscriber subscriber = Subscriber.newBuilder("projects/test/subscriptions/" + name, receiver)
			.setChannelProvider(channels)
			.setCredentialsProvider(NoCredentialsProvider.create())
			.setSubscriberShutdownSettings(
					SubscriberShutdownSettings.newBuilder().setMode(mode).setTimeout(Duration.ofSeconds(4)).build())
			.build();
		subscriber.startAsync();
		return subscriber;
	}

}
