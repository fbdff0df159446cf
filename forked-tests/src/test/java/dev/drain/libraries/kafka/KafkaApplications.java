package dev.drain.libraries.kafka;

import java.time.Duration;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.KStream;
import reactor.core.publisher.Mono;

import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.ApplicationRunner;
import org.springframework.context.annotation.Bean;
import org.springframework.integration.channel.DirectChannel;
import org.springframework.integration.kafka.inbound.KafkaInboundGateway;
import org.springframework.integration.kafka.inbound.KafkaMessageDrivenChannelAdapter;
import org.springframework.kafka.annotation.EnableKafkaStreams;
import org.springframework.kafka.annotation.KafkaListener;
import org.springframework.kafka.config.ContainerCustomizer;
import org.springframework.kafka.config.StreamsBuilderFactoryBeanConfigurer;
import org.springframework.kafka.config.TopicBuilder;
import org.springframework.kafka.core.ConsumerFactory;
import org.springframework.kafka.core.DefaultKafkaProducerFactory;
import org.springframework.kafka.core.KafkaTemplate;
import org.springframework.kafka.listener.ConcurrentMessageListenerContainer;
import org.springframework.kafka.listener.ContainerProperties;
import org.springframework.kafka.listener.adapter.RecordFilterStrategy;
import org.springframework.util.function.ThrowingSupplier;

import dev.drain.stores.Client;
import dev.drain.testing.Fixtures;
import dev.drain.testing.Ledger;
import dev.drain.testing.Phase;

/**
 * The applications of {@link KafkaIT} that do not work on its backlog of records.
 */
final class KafkaApplications {

	private KafkaApplications() {
	}

	static class Unsent {

		Unsent(Client client, DefaultKafkaProducerFactory<?, ?> producers) {
			producers.setPhysicalCloseTimeout(1);
			client.confirm("out", "connected");
			Fixtures.daemon("sender", () -> {
				Fixtures.passGate("send");
				client.write("out", "unsent");
				Fixtures.event("sent");
			});
		}

	}

	static class FilteredMono {

		FilteredMono(Client client, @Value("${trial}") String topic) {
			Ledger.onArrival(() -> client.write(topic, "mono"));
		}

		@Bean
		static RecordFilterStrategy<Object, Object> keepAll() {
			return (record) -> false;
		}

		@KafkaListener(id = "filtered", topics = "${trial}", groupId = "${trial}")
		Mono<Void> on(String record) {
			Ledger.accept(record);
			return Mono.delay(Duration.ofSeconds(4)).doOnNext((tick) -> Ledger.finish(record)).then();
		}

	}

	abstract static class Endpoint {

		@Value("${trial}")
		private String topic;

		@Bean
		ApplicationRunner send(Client client) {
			return (args) -> Ledger.onArrival(() -> client.write(this.topic, "slow"));
		}

		ConcurrentMessageListenerContainer<String, String> container(ConsumerFactory<String, String> consumers) {
			ContainerProperties properties = new ContainerProperties(this.topic);
			properties.setGroupId(this.topic);
			// The endpoint's own stop waits no longer, and then leaves the record behind
			properties.setShutdownTimeout(100);
			return new ConcurrentMessageListenerContainer<>(consumers, properties);
		}

		static DirectChannel slowChannel() {
			DirectChannel channel = new DirectChannel();
			channel.subscribe((message) -> Ledger.job(message.getPayload(), 9_000).run());
			return channel;
		}

	}

	static class InboundAdapter extends Endpoint {

		@Bean
		KafkaMessageDrivenChannelAdapter<String, String> adapter(ConsumerFactory<String, String> consumers) {
			var adapter = new KafkaMessageDrivenChannelAdapter<>(container(consumers));
			adapter.setOutputChannel(slowChannel());
			return adapter;
		}

	}

	static class InboundGateway extends Endpoint {

		@Bean
		KafkaInboundGateway<String, String, String> gateway(ConsumerFactory<String, String> consumers,
				KafkaTemplate<String, String> replies) {
			var gateway = new KafkaInboundGateway<>(container(consumers), replies);
			gateway.setRequestChannel(slowChannel());
			gateway.setReplyTimeout(0);
			return gateway;
		}

	}

	@EnableKafkaStreams
	static class LoweredStreams {

		private final BlockingQueue<String> received = new LinkedBlockingQueue<>();

		@Bean
		static NewTopic topic(@Value("${trial}") String topic) {
			return TopicBuilder.name(topic).build();
		}

		@Bean
		static StreamsBuilderFactoryBeanConfigurer lowered() {
			return (factory) -> factory.setPhase(0);
		}

		@Bean
		KStream<String, String> echo(StreamsBuilder builder, @Value("${trial}") String topic) {
			return builder.stream(topic, Consumed.with(Serdes.String(), Serdes.String()))
				.peek((key, id) -> this.received.add(id));
		}

		@Bean
		ApplicationRunner ask(Client client, @Qualifier("applicationTaskExecutor") Executor executor,
				@Value("${trial}") String topic) {
			return (args) -> Ledger.onArrival(() -> {
				client.write(topic, "assigned");
				this.received.take();
				Ledger.accept("task");
				executor.execute(() -> {
					Ledger.workIntoTheStop(1_000);
					client.write(topic, "task");
					Ledger.finish(ThrowingSupplier.of(() -> this.received.poll(5, TimeUnit.SECONDS)).get());
				});
			});
		}

	}

	/**
	 * Hears its own records.
	 */
	static class Echo {

		private final BlockingQueue<String> received = new LinkedBlockingQueue<>();

		@Autowired
		private Client client;

		@Value("${trial}")
		private String topic;

		void ask(String id) {
			Ledger.accept(id);
			this.client.write(this.topic, id);
			Ledger.finish(ThrowingSupplier.of(() -> this.received.poll(20, TimeUnit.SECONDS)).get());
		}

		@KafkaListener(topics = "${trial}", groupId = "${trial}")
		void on(String record) {
			this.received.add(record);
		}

	}

	static class Lowered {

		@Bean
		ApplicationRunner ask(Echo echo, @Qualifier("applicationTaskExecutor") Executor executor) {
			return (args) -> Ledger.onArrival(() -> {
				echo.ask("assigned");
				executor.execute(() -> {
					Ledger.workIntoTheStop(1_000);
					echo.ask("task");
				});
			});
		}

		@Bean
		static ContainerCustomizer<Object, Object, ConcurrentMessageListenerContainer<Object, Object>> lowered() {
			return (container) -> container.setPhase(0);
		}

	}

	static class Farewell {

		@Bean
		Phase farewell(Echo echo) {
			Ledger.onArrival(() -> echo.ask("assigned"));
			return new Phase(Integer.MAX_VALUE, () -> {
				Fixtures.work(500);
				echo.ask("farewell");
			});
		}

	}

}
