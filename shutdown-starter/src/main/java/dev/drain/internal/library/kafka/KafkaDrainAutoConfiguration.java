package dev.drain.internal.library.kafka;

import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.ImportRuntimeHints;
import org.springframework.core.annotation.Order;

import dev.drain.DrainAdapter;
import dev.drain.internal.adapter.AdapterSupport;

/**
 * Has Kafka take part in the drain.
 */
@AutoConfiguration
@ConditionalOnClass(name = "org.springframework.kafka.annotation.KafkaListener")
@ImportRuntimeHints(KafkaLibrary.class)
class KafkaDrainAutoConfiguration {

	@Bean
	@Order
	DrainAdapter drainKafkaAdapter(AdapterSupport support, ApplicationContext context) {
		return new KafkaLibrary().adapter(() -> new KafkaAdapter(support, context));
	}

}
