package dev.drain.libraries;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Consumer;

import io.awspring.cloud.sqs.annotation.SqsListener;
import io.awspring.cloud.sqs.listener.acknowledgement.Acknowledgement;
import io.awspring.cloud.sqs.operations.SqsTemplate;
import org.apache.camel.builder.RouteBuilder;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.KTable;
import org.apache.kafka.streams.kstream.Materialized;
import org.apache.kafka.streams.state.Stores;
import software.amazon.awssdk.services.sqs.SqsAsyncClient;
import software.amazon.awssdk.services.sqs.model.QueueAttributeName;

import org.springframework.beans.factory.InitializingBean;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.cloud.stream.function.StreamBridge;
import org.springframework.context.annotation.Bean;
import org.springframework.data.redis.connection.stream.MapRecord;
import org.springframework.data.redis.connection.stream.ReadOffset;
import org.springframework.data.redis.connection.stream.StreamOffset;
import org.springframework.data.redis.core.StringRedisTemplate;
import org.springframework.data.redis.listener.ChannelTopic;
import org.springframework.data.redis.listener.RedisMessageListenerContainer;
import org.springframework.data.redis.stream.StreamMessageListenerContainer;
import org.springframework.data.redis.stream.StreamMessageListenerContainer.StreamMessageListenerContainerOptions;
import org.springframework.data.redis.stream.Subscription;
import org.springframework.kafka.annotation.EnableKafkaStreams;
import org.springframework.kafka.config.TopicBuilder;
import org.springframework.kafka.core.KafkaTemplate;
import org.springframework.messaging.Message;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;

import static dev.drain.testing.Fixtures.event;

/**
 * The applications that take their {@link Jobs} from a broker or a folder.
 */
final class Listeners {

	private Listeners() {
	}

	static class CloudStream extends Jobs {

		@Autowired
		private ObjectProvider<StreamBridge> bridge;

		@Bean
		Consumer<String> jobs() {
			return this::handle;
		}

		@Override
		protected void submit(String id) {
			this.bridge.getObject().send(this.trial, id);
		}

	}

	static class Sqs extends Jobs {

		@Autowired
		private SqsTemplate template;

		@Autowired
		private ThreadPoolTaskExecutor tasks;

		@Value("${acknowledgement:}")
		private String acknowledgement;

		@SqsListener(value = "${trial}", maxConcurrentMessages = "3", maxMessagesPerPoll = "3",
				pollTimeoutSeconds = "${poll:1}", acknowledgementMode = "${acknowledgement:ON_SUCCESS}")
		void on(Message<String> message) {
			if (!this.acknowledgement.equals("MANUAL")) {
				handle(message.getPayload());
				return;
			}
			this.tasks.execute(() -> {
				handle(message.getPayload());
				Acknowledgement.acknowledge(message);
			});
		}

		@Override
		protected void submit(String id) {
			this.template.send(this.trial, id);
		}

		// A message whose acknowledgement was lost is hidden, and comes again much later
		@Bean
		InitializingBean hidden(SqsAsyncClient sqs) {
			QueueAttributeName hidden = QueueAttributeName.APPROXIMATE_NUMBER_OF_MESSAGES_NOT_VISIBLE;
			return () -> {
				String url = sqs.createQueue((request) -> request.queueName(this.trial)).get().queueUrl();
				if (!sqs.getQueueAttributes((request) -> request.queueUrl(url).attributeNames(hidden))
					.get()
					.attributes()
					.get(hidden)
					.equals("0")) {
					event("stranded");
				}
			};
		}

	}

	abstract static class RedisStream extends Jobs {

		@Autowired
		private StringRedisTemplate redis;

		StreamMessageListenerContainer<String, MapRecord<String, String, String>> createContainer() {
			if (!this.redis.hasKey(this.trial)) {
				this.redis.opsForStream().createGroup(this.trial, ReadOffset.from("0"), "group");
			}
			return StreamMessageListenerContainer.create(this.redis.getRequiredConnectionFactory(),
					StreamMessageListenerContainerOptions.builder().batchSize(3).build());
		}

		Subscription subscribe(StreamMessageListenerContainer<String, MapRecord<String, String, String>> container) {
			container.start();
			return container.receiveAutoAck(
					org.springframework.data.redis.connection.stream.Consumer.from("group", "one"),
					StreamOffset.create(this.trial, ReadOffset.lastConsumed()),
					(record) -> handle(record.getValue().get("id")));
		}

		@Override
		protected void submit(String id) {
			this.redis.opsForStream().add(this.trial, Map.of("id", id));
		}

	}

	static class RedisStreamContainer extends RedisStream {

		@Bean
		StreamMessageListenerContainer<?, ?> jobStream() {
			var container = createContainer();
			subscribe(container);
			return container;
		}

	}

	static class RedisStreamSubscription extends RedisStream {

		@Bean
		Subscription jobStream() {
			return subscribe(createContainer());
		}

	}

	static class RedisTopic extends Jobs {

		@Autowired
		private StringRedisTemplate redis;

		@Bean
		RedisMessageListenerContainer jobTopic() {
			RedisMessageListenerContainer container = new RedisMessageListenerContainer();
			container.setConnectionFactory(this.redis.getRequiredConnectionFactory());
			container.addMessageListener((message, pattern) -> handle(message.toString()), ChannelTopic.of(this.trial));
			return container;
		}

		@Override
		protected void submit(String id) {
			this.redis.convertAndSend(this.trial, id);
		}

	}

	@EnableKafkaStreams
	static class KafkaStreams extends Jobs {

		static final String STORE = "seen";

		@Autowired
		private KafkaTemplate<String, String> kafka;

		@Bean
		NewTopic topic() {
			return TopicBuilder.name(this.trial).build();
		}

		@Bean
		KTable<String, String> table(StreamsBuilder builder) {
			return builder.stream(this.trial, Consumed.with(Serdes.String(), Serdes.String()))
				.peek((key, id) -> handle(id))
				.toTable(Materialized.<String, String>as(Stores.inMemoryKeyValueStore(STORE))
					.withKeySerde(Serdes.String())
					.withValueSerde(Serdes.String()));
		}

		@Override
		protected void submit(String id) {
			this.kafka.send(this.trial, id, id).join();
		}

	}

	static class Camel extends Jobs {

		@Value("${folder}/${trial}")
		private String folder;

		@Bean
		RouteBuilder routes() {
			return new RouteBuilder() {

				@Override
				public void configure() {
					from("file:" + Camel.this.folder + "?initialDelay=0&delay=100").convertBodyTo(String.class)
						.to("direct:handle");
					from("direct:handle").process((exchange) -> handle(exchange.getMessage().getBody(String.class)));
				}

			};
		}

		@Override
		protected void submit(String id) throws IOException {
			Path folder = Files.createDirectories(Path.of(this.folder));
			Files.move(Files.writeString(folder.resolve("." + id), id), folder.resolve(id));
		}

	}

}
