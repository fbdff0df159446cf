package dev.drain.internal.library.pubsub;

import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.ImportRuntimeHints;
import org.springframework.core.annotation.Order;

import dev.drain.DrainAdapter;
import dev.drain.internal.adapter.AdapterSupport;

/**
 * Has Google Pub/Sub take part in the drain.
 */
@AutoConfiguration
@ConditionalOnClass(name = "com.google.cloud.pubsub.v1.MessageReceiver")
@ImportRuntimeHints(PubSubLibrary.class)
class PubSubDrainAutoConfiguration {

	@Bean
	@Order
	DrainAdapter drainPubSubAdapter(AdapterSupport support) {
		return new PubSubLibrary().adapter(() -> (name,
				bean) -> (PubSubLibrary.SUBSCRIBER.isInstance(bean) || PubSubLibrary.ADAPTER.isInstance(bean))
						? new PubSubSubscriber(name, bean, support) : null);
	}

}
