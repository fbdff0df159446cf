package dev.drain.libraries;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import jakarta.jms.ConnectionFactory;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

import org.springframework.amqp.rabbit.annotation.Queue;
import org.springframework.amqp.rabbit.annotation.RabbitListener;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.ApplicationRunner;
import org.springframework.context.annotation.Bean;
import org.springframework.integration.dsl.IntegrationFlow;
import org.springframework.integration.jms.dsl.Jms;
import org.springframework.jms.annotation.JmsListener;
import org.springframework.kafka.annotation.KafkaListener;

import dev.drain.Drain;
import dev.drain.stores.Client;
import dev.drain.stores.ServerProcess;
import dev.drain.stores.Store;
import dev.drain.testing.BesidePlainBoot;
import dev.drain.testing.Fixtures;
import dev.drain.testing.ForkedApp;
import dev.drain.testing.Http;
import dev.drain.testing.Ledger;
import dev.drain.testing.Slow;
import dev.drain.testing.Stack;
import dev.drain.testing.Trial;

import static dev.drain.testing.Fixtures.event;
import static dev.drain.testing.Fixtures.passGate;
import static org.assertj.core.api.Assertions.assertThat;

/**
 * Listeners finish the message in progress and take no other, on real brokers.
 */
class ListenersIT {

	private static final int BACKLOG = 60;

	static Stream<Arguments> brokers() {
		return Stream.of(Arguments.of(Store.KAFKA, Kafka.class, "kafkaListeners"),
				Arguments.of(Store.RABBIT, Rabbit.class, "rabbitListeners"),
				Arguments.of(Store.ARTEMIS, Artemis.class, "jmsListeners"));
	}

	@ParameterizedTest
	@MethodSource("brokers")
	void messageInProgressIsFinishedAndTheBacklogIsLeft(Store store, Class<?> listener, String name) throws Exception {
		try (ServerProcess server = store.start()) {
			fillBacklog(store, server);
			ForkedApp.Builder builder = store.fork(server, listener).with(Stack.TOMCAT);
			try (ForkedApp app = builder.start()) {
				app.awaitEvent("at message").sigterm();
				Awaitility.await().atMost(Fixtures.TIMEOUT).until(() -> !Http.isOpen(app.port()));
				app.awaitOutput("Still draining workers after 5").awaitOutput(name + " has 1 in progress");
				// Beyond the five seconds that RabbitMQ's container allows
				Fixtures.work(1_000);
				app.open("message").assertExit(0);
				assertThat(app.events()).filteredOn((event) -> event.startsWith("got")).containsExactly("got 0");
				assertThat(app.events()).containsSubsequence("at message", name + " has 1")
					.containsOnlyOnce(name + " has 1");
			}
			try (ForkedApp next = builder.properties("drain.timeout=4s").start()) {
				long started = System.nanoTime();
				next.awaitEvent("got 1");
				// Kafka would wait 45 s for an instance that had not left its group
				assertThat(Duration.ofNanos(System.nanoTime() - started)).isLessThan(Duration.ofSeconds(25));
				assertThat(next.awaitEvent("at message").sigterm().assertExit(1).output())
					.contains("Gave up on " + name + " (workers)", "Fixtures.passGate");
			}
			assertOnlyTheFirstIsHandled(store, server);
		}
	}

	@Test
	void asynchronousKafkaListenerFinishesBeforeItsStoresClose() throws Exception {
		try (ServerProcess server = Store.KAFKA.start()) {
			try (ForkedApp app = Store.KAFKA.fork(server, AsyncKafka.class).start()) {
				app.awaitEvent("at message")
					.sigterm()
					.awaitOutput("Still draining workers")
					.open("message")
					.assertExit(0);
			}
			assertThat(Store.KAFKA.read(server, "out", "in")).containsExactly("out 0");
		}
	}

	@Test
	@Slow
	void directRabbitContainerGivesBackWhatItHasPrefetched() throws Exception {
		try (ServerProcess server = Store.RABBIT.start()) {
			fillBacklog(Store.RABBIT, server);
			try (ForkedApp app = Store.RABBIT.fork(server, Rabbit.class, IdleRabbit.class)
				.properties("spring.rabbitmq.listener.type=direct")
				.start()) {
				app.awaitEvent("at message")
					.sigterm()
					.awaitOutput("Still draining workers")
					.open("message")
					.assertExit(0);
			}
			assertOnlyTheFirstIsHandled(Store.RABBIT, server);
		}
	}

	@ParameterizedTest
	@ValueSource(classes = { JmsInboundAdapter.class, JmsInboundGateway.class })
	@Slow
	void jmsEndpointOfIntegrationFinishesItsMessage(Class<?> endpoint) throws Exception {
		try (ServerProcess server = Store.ARTEMIS.start()) {
			Trial trial = BesidePlainBoot.stop(
					Store.ARTEMIS.fork(server, endpoint).with(Stack.INTEGRATION, Stack.INTEGRATION_BROKERS),
					(run) -> run.sigtermAt("accepted slow"));
			assertThat(trial.assertExit(0).finished()).containsExactly("slow");
		}
	}

	@Test
	@Slow
	void listenerThatCallsExitIsNotAwaited() throws Exception {
		try (ServerProcess server = Store.ARTEMIS.start();
				ForkedApp app = Store.ARTEMIS.fork(server, Exiting.class).start()) {
			assertThat(app.open(Ledger.ARRIVAL).assertExit(0).output()).doesNotContain("Gave up");
		}
	}

	private static void fillBacklog(Store store, ServerProcess server) throws Exception {
		try (ForkedApp app = store.fork(server, Backlog.class).start()) {
			app.sigterm().assertExit(0);
		}
	}

	private static void assertOnlyTheFirstIsHandled(Store store, ServerProcess server) throws Exception {
		assertThat(store.read(server, "out", "in")).containsExactlyInAnyOrderElementsOf(
				Stream.concat(Stream.of("out 0"), IntStream.range(1, BACKLOG).mapToObj((i) -> "in " + i)).toList());
	}

	@Test
	@Slow
	void brokersOwnStopSettingStands() throws Exception {
		try (ServerProcess server = Store.KAFKA.start()) {
			fillBacklog(Store.KAFKA, server);
			try (ForkedApp app = Store.KAFKA.fork(server, Kafka.class)
				.properties("spring.kafka.listener.immediate-stop=false")
				.start()) {
				app.awaitEvent("at message")
					.sigterm()
					.awaitOutput("Still draining workers")
					.open("message")
					.assertExit(0);
				assertThat(app.events()).contains("got " + (BACKLOG - 1));
			}
		}
	}

	static class Backlog {

		@Bean
		ApplicationRunner fill(Client client) {
			return (args) -> IntStream.range(0, BACKLOG).forEach((i) -> client.write("in", String.valueOf(i)));
		}

	}

	abstract static class Listener {

		@Autowired
		Client client;

		@Autowired
		Drain drain;

		void handle(String message) {
			noteWork();
			event("got " + message);
			passGate("message");
			noteWork();
			this.client.write("out", message);
		}

		private void noteWork() {
			this.drain.snapshot()
				.work()
				.stream()
				.filter((work) -> work.remaining() > 0)
				.forEach((work) -> event(work.resource() + " has " + work.remaining()));
		}

	}

	static class Kafka extends Listener {

		@KafkaListener(topics = "in", groupId = "listeners")
		void on(String message) {
			handle(message);
		}

	}

	static class AsyncKafka extends Listener {

		@Bean
		ApplicationRunner fill() {
			return (args) -> this.client.write("in", "0");
		}

		@KafkaListener(topics = "in", groupId = "listeners")
		CompletableFuture<Void> on(String message) {
			return CompletableFuture.runAsync(() -> handle(message), (action) -> Fixtures.daemon("async", action::run));
		}

	}

	static class Rabbit extends Listener {

		@RabbitListener(queues = "in")
		void on(String message) {
			handle(message);
		}

	}

	static class IdleRabbit {

		@RabbitListener(queuesToDeclare = @Queue("idle"))
		void on(String message) {
			event("got " + message);
		}

	}

	static class Artemis extends Listener {

		@JmsListener(destination = "in")
		void on(String message) {
			handle(message);
		}

	}

	static class Exiting {

		Exiting(Client client) {
			Ledger.onArrival(() -> client.write("in", "exit"));
		}

		@JmsListener(destination = "in")
		void on(String message) {
			System.exit(0);
		}

	}

	abstract static class JmsEndpoint {

		@Value("${trial}")
		String queue;

		@Bean
		ApplicationRunner send(Client client) {
			return (args) -> Ledger.onArrival(() -> client.write(this.queue, "slow"));
		}

		// The endpoint's own stop interrupts it after one second
		static void handle(Object message) {
			Ledger.job(message, 3_000).run();
		}

	}

	static class JmsInboundAdapter extends JmsEndpoint {

		@Bean
		IntegrationFlow flow(ConnectionFactory connections) {
			return IntegrationFlow.from(Jms.messageDrivenChannelAdapter(connections).destination(this.queue))
				.handle((message) -> handle(message.getPayload()))
				.get();
		}

	}

	static class JmsInboundGateway extends JmsEndpoint {

		@Bean
		IntegrationFlow flow(ConnectionFactory connections) {
			return IntegrationFlow.from(Jms.inboundGateway(connections).requestDestination(this.queue).replyTimeout(0))
				.handle((message) -> handle(message.getPayload()))
				.get();
		}

	}

}
