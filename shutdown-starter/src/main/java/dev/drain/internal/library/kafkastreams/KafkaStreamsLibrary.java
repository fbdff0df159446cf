package dev.drain.internal.library.kafkastreams;

import dev.drain.internal.adapter.Frame;
import dev.drain.internal.adapter.Library;
import dev.drain.internal.adapter.NamedClass;
import dev.drain.internal.adapter.ReflectedMember;

/**
 * What the starter expects of Kafka Streams.
 */
final class KafkaStreamsLibrary extends Library {

	static final NamedClass STREAMS_BUILDER_FACTORY_BEAN = new NamedClass(
			"org.springframework.kafka.config.StreamsBuilderFactoryBean");

	static final ReflectedMember THREADS = new ReflectedMember("List threads", "org.apache.kafka.streams.KafkaStreams");

	static final ReflectedMember CLOSE_TIMEOUT = new ReflectedMember("Duration closeTimeout",
			"org.springframework.kafka.config.StreamsBuilderFactoryBean");

	static final Frame PROCESSOR = Frame.anyIn("org.apache.kafka.streams.processor.internals.TaskExecutor");

	KafkaStreamsLibrary() {
		super("Kafka Streams", STREAMS_BUILDER_FACTORY_BEAN);
		isIn("org.springframework.kafka");
		isTestedWith("kafka-streams", "4.4", "4.4");
	}

}
