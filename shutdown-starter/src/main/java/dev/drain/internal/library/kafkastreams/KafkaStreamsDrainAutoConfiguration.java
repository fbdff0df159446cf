package dev.drain.internal.library.kafkastreams;

import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.ImportRuntimeHints;
import org.springframework.core.annotation.Order;

import dev.drain.DrainAdapter;
import dev.drain.internal.adapter.AdapterSupport;

/**
 * Has Kafka Streams take part in the drain.
 */
@AutoConfiguration
@ConditionalOnClass(name = { "org.springframework.kafka.annotation.EnableKafkaStreams",
		"org.apache.kafka.streams.errors.StreamsException" })
@ImportRuntimeHints(KafkaStreamsLibrary.class)
class KafkaStreamsDrainAutoConfiguration {

	@Bean
	@Order
	DrainAdapter drainKafkaStreamsAdapter(AdapterSupport support) {
		return new KafkaStreamsLibrary().adapter(() -> new KafkaStreamsAdapter(support));
	}

}
