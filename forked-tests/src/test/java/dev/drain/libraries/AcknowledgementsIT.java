package dev.drain.libraries;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.stream.Stream;

import com.rabbitmq.client.Channel;
import org.aopalliance.intercept.MethodInterceptor;
import org.apache.activemq.artemis.api.jms.ActiveMQJMSConstants;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

import org.springframework.amqp.core.AcknowledgeMode;
import org.springframework.amqp.rabbit.annotation.Queue;
import org.springframework.amqp.rabbit.annotation.RabbitListener;
import org.springframework.amqp.rabbit.config.SimpleRabbitListenerContainerFactory;
import org.springframework.amqp.rabbit.connection.ConnectionFactory;
import org.springframework.amqp.support.AmqpHeaders;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.cloud.stream.function.StreamBridge;
import org.springframework.context.annotation.Bean;
import org.springframework.context.support.DefaultLifecycleProcessor;
import org.springframework.integration.amqp.dsl.Amqp;
import org.springframework.integration.dsl.IntegrationFlow;
import org.springframework.jms.annotation.JmsListener;
import org.springframework.jms.config.DefaultJmsListenerContainerFactory;
import org.springframework.jms.connection.SingleConnectionFactory;
import org.springframework.kafka.annotation.KafkaListener;
import org.springframework.kafka.config.KafkaListenerEndpointRegistry;
import org.springframework.kafka.support.Acknowledgment;
import org.springframework.messaging.Message;
import org.springframework.messaging.MessageHeaders;
import org.springframework.messaging.handler.annotation.Header;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;
import org.springframework.util.StringUtils;
import org.springframework.util.function.ThrowingSupplier;

import dev.drain.stores.Client;
import dev.drain.stores.Store;
import dev.drain.testing.Fixtures;
import dev.drain.testing.ForkedApp;
import dev.drain.testing.Ledger;
import dev.drain.testing.Slow;
import dev.drain.testing.Stack;
import dev.drain.testing.Trial;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * A listener hands its messages to tasks, which acknowledge them. A second instance shows
 * what the broker delivers again.
 */
class AcknowledgementsIT {

	private static final int HANDED_ON = 16;

	@AutoClose
	private static final Servers servers = new Servers();

	static Stream<Arguments> listeners() {
		String stream = "spring.cloud.stream.%s.bindings.jobs-in-0.consumer.%s";
		return Stream.of(Arguments.of(Store.KAFKA, Kafka.class, "spring.kafka.listener.ack-mode=manual"), Arguments.of(
				Store.KAFKA, Kafka.class,
				"spring.kafka.listener.ack-mode=manual_immediate,spring.kafka.listener.async-acks=true,pool=private"),
				Arguments.of(Store.KAFKA, ResumedKafka.class, "spring.kafka.listener.ack-mode=manual"),
				Arguments.of(Store.RABBIT, Rabbit.class, "spring.rabbitmq.listener.simple.acknowledge-mode=manual"),
				Arguments.of(Store.RABBIT, Rabbit.class,
						"spring.rabbitmq.listener.type=direct,spring.rabbitmq.listener.direct.acknowledge-mode=manual,pool=private"),
				Arguments.of(Store.RABBIT, RabbitEndpoint.class, ""), Arguments.of(Store.ARTEMIS, Jms.class, ""),
				Arguments.of(Store.KAFKA, Binding.class, stream.formatted("kafka", "ack-mode=manual")),
				Arguments.of(Store.RABBIT, Binding.class, stream.formatted("rabbit", "acknowledge-mode=manual,")
						+ stream.formatted("rabbit", "prefetch=50")));
	}

	@ParameterizedTest
	@MethodSource("listeners")
	void noNewMessageIsTakenAndNoneIsRepeated(Store store, Class<?> listener, String properties) throws Exception {
		ForkedApp.Builder builder = fork(store, listener)
			.properties(StringUtils.commaDelimitedListToStringArray(properties));
		try (ForkedApp first = builder.properties("jobs=" + HANDED_ON, "millis=3000").start()) {
			first.open(Ledger.ARRIVAL).awaitEvents("handed on", HANDED_ON).sigterm().awaitOutput("draining");
			Fixtures.work(1_000);
			first.open("late").awaitEvent("submitted late").assertExit(0);
			assertThat(first.eventsStartingWith("finished ")).hasSize(HANDED_ON).doesNotContain("late");
		}
		try (ForkedApp second = builder.properties("jobs=0", "millis=0").start()) {
			second.awaitEvent("accepted late").sigterm().assertExit(0);
			assertThat(second.eventsStartingWith("accepted ")).containsExactly("late");
		}
	}

	@Test
	@Slow
	void consumerThatCannotStayForTheTasksIsUnconfirmed() throws Exception {
		for (ForkedApp.Builder builder : List.of(fork(Store.ARTEMIS, Jms.class).properties("cached=true"),
				fork(Store.KAFKA, Kafka.class).sources(OwnProcessor.class)
					.properties("spring.kafka.listener.ack-mode=manual"))) {
			try (ForkedApp app = builder.properties("jobs=2", "millis=3000").start()) {
				assertThat(app.open(Ledger.ARRIVAL).awaitEvents("handed on", 2).sigterm().assertExit(143).output())
					.contains("Cannot vouch for the acknowledgements of");
			}
		}
	}

	@Test
	@Slow
	void kafkaConsumerThatSleepsBetweenPollsDoesNotHoldUpTheStop() throws Exception {
		try (ForkedApp app = fork(Store.KAFKA, Kafka.class)
			.properties("spring.kafka.listener.ack-mode=manual", "spring.kafka.listener.idle-between-polls=60s",
					"millis=0")
			.start()) {
			assertThat(app.awaitOutput("partitions assigned").sigterm().assertExit(0).signalToExit())
				.isLessThan(Duration.ofSeconds(12));
		}
	}

	@Test
	void rabbitMessagesThatArriveMeanwhileGoToAnotherInstanceAndReachNoAdvice() throws Exception {
		ForkedApp.Builder builder = fork(Store.RABBIT, Rabbit.class).sources(OwnAdvice.class)
			.properties("spring.rabbitmq.listener.simple.acknowledge-mode=manual");
		try (ForkedApp first = builder.properties("jobs=1", "millis=600000").start()) {
			first.open(Ledger.ARRIVAL).awaitEvent("handed on");
			try (ForkedApp second = builder.properties("jobs=10", "millis=0").start()) {
				first.sigterm().awaitOutput("Still draining workers");
				second.open(Ledger.ARRIVAL).awaitEvents("handed on", 10);
				assertThat(first.output()).doesNotContain("Gave up");
				assertThat(first.events()).containsOnlyOnce("advised");
			}
		}
	}

	private static ForkedApp.Builder fork(Store store, Class<?> listener) {
		if (listener == Binding.class) {
			return ((store == Store.KAFKA) ? Library.STREAM_KAFKA : Library.STREAM_RABBIT).fork(servers)
				.withoutSources()
				.sources(listener);
		}
		ForkedApp.Builder builder = store.fork(servers.of(store), listener).properties("trial=" + Trial.uniqueName());
		return (listener == RabbitEndpoint.class) ? builder.with(Stack.INTEGRATION, Stack.INTEGRATION_BROKERS)
				: builder;
	}

	abstract static class Listener extends Jobs {

		private final ExecutorService privatePool = Executors.newCachedThreadPool();

		@Autowired
		private ObjectProvider<Client> client;

		@Autowired
		private ThreadPoolTaskExecutor tasks;

		@Value("${pool:bean}")
		private String pool;

		@Value("${millis}")
		private long millis;

		@Bean
		static ThreadPoolTaskExecutor tasks() {
			ThreadPoolTaskExecutor tasks = new ThreadPoolTaskExecutor();
			tasks.setCorePoolSize(HANDED_ON);
			return tasks;
		}

		void handOn(String id, Fixtures.Action acknowledge) {
			Ledger.accept(id);
			(this.pool.equals("private") ? this.privatePool : (Executor) this.tasks).execute(() -> {
				Ledger.workIntoTheStop(this.millis);
				ThrowingSupplier.of(() -> {
					acknowledge.run();
					return true;
				}).get();
				Ledger.finish(id);
			});
			Fixtures.event("handed on");
		}

		@Override
		protected void submit(String id) {
			this.client.getObject().write(this.trial, id);
		}

	}

	static class Kafka extends Listener {

		@KafkaListener(topics = "${trial}", groupId = "${trial}")
		void on(String id, Acknowledgment acknowledgment) {
			handOn(id, acknowledgment::acknowledge);
		}

	}

	/**
	 * Its tasks resume the container, as those do that have paused it while they were
	 * busy.
	 */
	static class ResumedKafka extends Listener {

		@Autowired
		private KafkaListenerEndpointRegistry registry;

		@KafkaListener(topics = "${trial}", groupId = "${trial}")
		void on(String id, Acknowledgment acknowledgment) {
			handOn(id, () -> {
				this.registry.getListenerContainers().forEach((container) -> container.resume());
				Fixtures.work(1_000);
				acknowledgment.acknowledge();
			});
		}

	}

	static class Rabbit extends Listener {

		@RabbitListener(queuesToDeclare = @Queue("${trial}"))
		void on(String id, Channel channel, @Header(AmqpHeaders.DELIVERY_TAG) long tag) {
			handOn(id, () -> channel.basicAck(tag, false));
		}

	}

	static class RabbitEndpoint extends Listener {

		@Bean
		org.springframework.amqp.core.Queue queue() {
			return new org.springframework.amqp.core.Queue(this.trial);
		}

		@Bean
		IntegrationFlow flow(ConnectionFactory connections) {
			return IntegrationFlow
				.from(Amqp.inboundAdapter(connections, this.trial)
					.configureContainer((container) -> container.acknowledgeMode(AcknowledgeMode.MANUAL)))
				.handle((message) -> handOn((String) message.getPayload(), () -> acknowledge(message)))
				.get();
		}

	}

	static class Jms extends Listener {

		@Bean
		static DefaultJmsListenerContainerFactory jmsListenerContainerFactory(jakarta.jms.ConnectionFactory connections,
				@Value("${cached:false}") boolean cached) {
			DefaultJmsListenerContainerFactory factory = new DefaultJmsListenerContainerFactory();
			factory.setConnectionFactory((connections instanceof SingleConnectionFactory cache && !cached)
					? cache.getTargetConnectionFactory() : connections);
			factory.setSessionAcknowledgeMode(ActiveMQJMSConstants.INDIVIDUAL_ACKNOWLEDGE);
			factory.setAcknowledgeAfterListener(false);
			return factory;
		}

		@JmsListener(destination = "${trial}")
		void on(String id, jakarta.jms.Message message) {
			handOn(id, message::acknowledge);
		}

	}

	static class Binding extends Listener {

		@Autowired
		private ObjectProvider<StreamBridge> bridge;

		@Bean
		Consumer<Message<String>> jobs() {
			return (message) -> handOn(message.getPayload(), () -> acknowledge(message));
		}

		@Override
		protected void submit(String id) {
			this.bridge.getObject().send(this.trial, id);
		}

	}

	static class OwnProcessor {

		@Bean
		DefaultLifecycleProcessor lifecycleProcessor() {
			return new DefaultLifecycleProcessor();
		}

	}

	static class OwnAdvice {

		OwnAdvice(SimpleRabbitListenerContainerFactory factory) {
			factory.setAdviceChain((MethodInterceptor) (call) -> {
				Fixtures.event("advised");
				return call.proceed();
			});
		}

	}

	static void acknowledge(Message<?> message) throws IOException {
		MessageHeaders headers = message.getHeaders();
		if (headers.containsKey("kafka_acknowledgment")) {
			((Acknowledgment) headers.get("kafka_acknowledgment")).acknowledge();
		}
		else {
			((Channel) headers.get(AmqpHeaders.CHANNEL)).basicAck((Long) headers.get(AmqpHeaders.DELIVERY_TAG), false);
		}
	}

}
