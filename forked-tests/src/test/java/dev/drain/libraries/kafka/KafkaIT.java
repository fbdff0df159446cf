package dev.drain.libraries.kafka;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.ApplicationRunner;
import org.springframework.context.annotation.Bean;
import org.springframework.context.event.EventListener;
import org.springframework.kafka.annotation.KafkaListener;
import org.springframework.kafka.config.ConcurrentKafkaListenerContainerFactory;
import org.springframework.kafka.config.ContainerCustomizer;
import org.springframework.kafka.core.ConsumerFactory;
import org.springframework.kafka.core.ProducerFactory;
import org.springframework.kafka.event.ConsumerStoppingEvent;
import org.springframework.kafka.listener.AbstractMessageListenerContainer;
import org.springframework.kafka.listener.ConcurrentMessageListenerContainer;
import org.springframework.kafka.listener.ConsumerAwareRebalanceListener;
import org.springframework.kafka.listener.ContainerProperties;
import org.springframework.kafka.listener.RecordInterceptor;
import org.springframework.kafka.requestreply.ReplyingKafkaTemplate;
import org.springframework.kafka.support.KafkaHeaders;
import org.springframework.messaging.Message;

import dev.drain.libraries.kafka.KafkaApplications.Echo;
import dev.drain.libraries.kafka.KafkaApplications.Farewell;
import dev.drain.libraries.kafka.KafkaApplications.FilteredMono;
import dev.drain.libraries.kafka.KafkaApplications.InboundAdapter;
import dev.drain.libraries.kafka.KafkaApplications.InboundGateway;
import dev.drain.libraries.kafka.KafkaApplications.Lowered;
import dev.drain.libraries.kafka.KafkaApplications.LoweredStreams;
import dev.drain.libraries.kafka.KafkaApplications.Unsent;
import dev.drain.stores.Client;
import dev.drain.stores.ServerProcess;
import dev.drain.stores.Store;
import dev.drain.testing.BesidePlainBoot;
import dev.drain.testing.Fixtures;
import dev.drain.testing.ForkedApp;
import dev.drain.testing.Ledger;
import dev.drain.testing.Slow;
import dev.drain.testing.Stack;
import dev.drain.testing.Trial;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * No record is skipped, however the application commits, and replies still arrive.
 */
class KafkaIT {

	@AutoClose
	private static ServerProcess server;

	@BeforeAll
	static void start() throws Exception {
		server = Store.KAFKA.start();
	}

	@ParameterizedTest
	@ValueSource(classes = { CommitsOnRevocation.class, CommitsInTheListener.class, CommitsThroughTheHeader.class,
			CommitsOnStopping.class, CommitsInAnInterceptor.class })
	@Slow
	void applicationThatCommitsItsPositionSkipsNoRecord(Class<?> listener) throws Exception {
		Trial trial = stop(fork(listener).properties("spring.kafka.listener.ack-mode=manual"));
		assertThat(trial.assertExit(0).finished()).hasSize(Backlog.SIZE);
	}

	@Test
	@Slow
	void automaticCommitsSkipNoRecord() throws Exception {
		stop(fork(Plain.class).properties("spring.kafka.consumer.enable-auto-commit=true")).assertExit(0);
	}

	@ParameterizedTest
	@ValueSource(strings = { "batch", "record" })
	@Slow
	void containerThatCommitsForItselfStopsWithinThePoll(String ackMode) throws Exception {
		Trial trial = stop(fork(Plain.class).properties("spring.kafka.listener.ack-mode=" + ackMode));
		assertThat(trial.assertExit(0).finished()).hasSizeLessThan(Backlog.SIZE);
	}

	@Test
	void shutdownTimeoutThatCutsAFutureStandsAndExitsOne() throws Exception {
		stop(fork(SlowFuture.class)).assertExit(1).assertFasterThan(Duration.ofSeconds(15));
	}

	@ParameterizedTest
	@ValueSource(ints = { 0, AbstractMessageListenerContainer.DEFAULT_PHASE })
	void taskThatAwaitsAReplyIsAnswered(int phase) throws Exception {
		BesidePlainBoot.stop(Store.KAFKA.fork(server, Asking.class).properties("phase=" + phase)).assertExit(0);
	}

	@Test
	@Slow
	void listenerInALoweredPhaseServesTheTasks() throws Exception {
		BesidePlainBoot.stop(Store.KAFKA.fork(server, Echo.class, Lowered.class)).assertExit(0);
	}

	@Test
	@Slow
	void listenerServesABeanThatStopsInAHigherPhase() throws Exception {
		BesidePlainBoot.stop(Store.KAFKA.fork(server, Echo.class, Farewell.class)).assertExit(0);
	}

	@Test
	@Slow
	void closeTimeoutThatDropsUnsentRecordsExitsOne() throws Exception {
		try (ServerProcess frozen = Store.KAFKA.start();
				ForkedApp app = Store.KAFKA.fork(frozen, Unsent.class).start()) {
			frozen.freeze();
			assertThat(app.open("send").awaitEvent("sent").sigterm().assertExit(1).output())
				.contains("physicalCloseTimeout ran out");
		}
	}

	@Test
	@Slow
	void immediateStopPropertyReachesAHandMadeFactory() throws Exception {
		Trial trial = stop(fork(HandMadeFactory.class).properties("spring.kafka.listener.immediate-stop=true"));
		assertThat(trial.assertExit(0).finished()).hasSizeLessThan(Backlog.SIZE);
	}

	// Spring Boot 3.5's container commits such a record at once, and does not track it
	@Test
	@Slow
	void monoBehindAFilterFinishesOrIsUnconfirmed() throws Exception {
		Trial trial = BesidePlainBoot.stop(Store.KAFKA.fork(server, FilteredMono.class).with(Stack.REACTOR),
				(run) -> run.sigtermAt("accepted mono"));
		if (trial.app().awaitExit() != 0) {
			assertThat(trial.assertExit(143).app().output()).contains("futures of the Kafka listener filtered");
		}
	}

	@ParameterizedTest
	@ValueSource(classes = { InboundAdapter.class, InboundGateway.class })
	void integrationEndpointWhoseContainerIsNoBeanFinishesItsRecord(Class<?> endpoint) throws Exception {
		Trial trial = BesidePlainBoot.stop(
				Store.KAFKA.fork(server, endpoint).with(Stack.INTEGRATION, Stack.INTEGRATION_BROKERS),
				(run) -> run.sigtermAt("accepted slow"));
		assertThat(trial.assertExit(0).finished()).containsExactly("slow");
	}

	@Test
	@DisabledIfSystemProperty(named = "forked.classpath", matches = ".+", disabledReason = "It has no Kafka Streams")
	@Slow
	void streamsInALoweredPhaseServeTheTasks(@TempDir Path state) throws Exception {
		Trial trial = BesidePlainBoot.stop(Store.KAFKA.fork(server, LoweredStreams.class)
			.with(Stack.KAFKA_STREAMS)
			.properties("spring.kafka.streams.application-id=${trial}", "spring.kafka.streams.state-dir=" + state));
		assertThat(trial.assertExit(0).finished()).contains("task");
	}

	private static ForkedApp.Builder fork(Class<?> listener) {
		return Store.KAFKA.fork(server, Backlog.class, listener)
			.properties("spring.kafka.producer.properties.linger.ms=1000", "spring.kafka.consumer.group-id=${trial}");
	}

	private static Trial stop(ForkedApp.Builder application) throws Exception {
		return BesidePlainBoot.stop(application, (trial) -> {
			trial.sigtermAt("in progress");
			try (Admin admin = Admin.create(Map.of("bootstrap.servers", "127.0.0.1:" + server.port()))) {
				OffsetAndMetadata committed = admin.listConsumerGroupOffsets(trial.name())
					.partitionsToOffsetAndMetadata()
					.get()
					.get(new TopicPartition(trial.name(), 0));
				trial.givenBack(LongStream.range((committed != null) ? committed.offset() : 0, Backlog.SIZE)
					.mapToObj(String::valueOf)
					.toList());
			}
		});
	}

	static void handle(String record) {
		Fixtures.event("in progress");
		Ledger.workIntoTheStop(100);
		Ledger.finish(record);
	}

	static class Backlog {

		static final int SIZE = 30;

		@Bean
		ApplicationRunner fill(Client client, @Value("${trial}") String topic) {
			return (args) -> IntStream.range(0, SIZE).forEach((i) -> {
				Ledger.accept(i);
				client.write(topic, String.valueOf(i));
			});
		}

	}

	static class Plain {

		@KafkaListener(topics = "${trial}")
		void on(String record) {
			handle(record);
		}

	}

	static class CommitsOnRevocation extends Plain {

		@Bean
		static ConsumerAwareRebalanceListener commitPositions() {
			return new ConsumerAwareRebalanceListener() {

				@Override
				public void onPartitionsRevokedAfterCommit(Consumer<?, ?> consumer,
						Collection<TopicPartition> partitions) {
					partitions.forEach((partition) -> consumer
						.commitSync(Map.of(partition, new OffsetAndMetadata(consumer.position(partition)))));
				}

			};
		}

	}

	static class CommitsInTheListener {

		@KafkaListener(topics = "${trial}")
		void on(String record, Consumer<?, ?> consumer) {
			handle(record);
			consumer.commitSync();
		}

	}

	static class CommitsThroughTheHeader {

		@KafkaListener(topics = "${trial}")
		void on(Message<String> message) {
			handle(message.getPayload());
			message.getHeaders().get(KafkaHeaders.CONSUMER, Consumer.class).commitSync();
		}

	}

	static class CommitsOnStopping extends Plain {

		@EventListener
		void onStopping(ConsumerStoppingEvent event) {
			event.getConsumer().commitSync();
		}

	}

	static class CommitsInAnInterceptor extends Plain {

		@Bean
		static RecordInterceptor<Object, Object> commitPositions() {
			return (record, consumer) -> {
				consumer.commitSync();
				return record;
			};
		}

	}

	static class SlowFuture {

		@KafkaListener(topics = "${trial}")
		CompletableFuture<Void> on(String record) {
			Fixtures.event("in progress");
			return new CompletableFuture<>();
		}

		@Bean
		static ContainerCustomizer<Object, Object, ConcurrentMessageListenerContainer<Object, Object>> impatient() {
			return (container) -> container.getContainerProperties().setShutdownTimeout(1_000);
		}

	}

	static class Asking {

		@Bean
		static ConcurrentMessageListenerContainer<String, String> replies(ConsumerFactory<String, String> consumers,
				@Value("${trial}") String topic, @Value("${phase}") int phase) {
			ContainerProperties properties = new ContainerProperties(topic);
			properties.setGroupId(topic);
			ConcurrentMessageListenerContainer<String, String> container = new ConcurrentMessageListenerContainer<>(
					consumers, properties);
			container.setPhase(phase);
			return container;
		}

		// It asks on the topic that it listens to, so each question is its own reply
		@Bean
		static ReplyingKafkaTemplate<String, String, String> template(ProducerFactory<String, String> producers,
				ConcurrentMessageListenerContainer<String, String> replies,
				@Qualifier("applicationTaskExecutor") Executor executor, @Value("${trial}") String topic) {
			ReplyingKafkaTemplate<String, String, String> template = new ReplyingKafkaTemplate<>(producers, replies);
			Runnable ask = () -> template
				.sendAndReceive(new ProducerRecord<>(topic, "question"), Duration.ofSeconds(15))
				.orTimeout(15, TimeUnit.SECONDS)
				.join();
			Ledger.onArrival(() -> {
				ask.run();
				Ledger.accept("task");
				executor.execute(() -> {
					Ledger.workIntoTheStop(1_000);
					ask.run();
					Ledger.finish("task");
				});
			});
			return template;
		}

	}

	static class HandMadeFactory extends Plain {

		@Bean
		static ConcurrentKafkaListenerContainerFactory<String, String> kafkaListenerContainerFactory(
				ConsumerFactory<String, String> consumers) {
			ConcurrentKafkaListenerContainerFactory<String, String> factory = new ConcurrentKafkaListenerContainerFactory<>();
			factory.setConsumerFactory(consumers);
			return factory;
		}

	}

}
