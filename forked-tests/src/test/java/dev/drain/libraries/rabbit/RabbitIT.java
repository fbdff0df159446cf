package dev.drain.libraries.rabbit;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

import org.springframework.amqp.core.Queue;
import org.springframework.amqp.rabbit.AsyncRabbitTemplate;
import org.springframework.amqp.rabbit.annotation.RabbitListener;
import org.springframework.amqp.rabbit.connection.ConnectionFactory;
import org.springframework.amqp.rabbit.core.RabbitTemplate;
import org.springframework.amqp.rabbit.listener.AbstractMessageListenerContainer;
import org.springframework.amqp.rabbit.listener.RabbitListenerEndpointRegistry;
import org.springframework.amqp.rabbit.listener.SimpleMessageListenerContainer;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.ApplicationRunner;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.context.annotation.Bean;
import org.springframework.util.ObjectUtils;

import dev.drain.libraries.rabbit.RabbitApplications.AddedLater;
import dev.drain.libraries.rabbit.RabbitApplications.BackedChannel;
import dev.drain.libraries.rabbit.RabbitApplications.Echo;
import dev.drain.libraries.rabbit.RabbitApplications.InboundAdapter;
import dev.drain.libraries.rabbit.RabbitApplications.InboundGateway;
import dev.drain.libraries.rabbit.RabbitApplications.SlowHandler;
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
 * Every message is acknowledged or goes back to its queue, and replies still arrive.
 */
class RabbitIT {

	@AutoClose
	private static ServerProcess server;

	@BeforeAll
	static void start() throws Exception {
		server = Store.RABBIT.start();
	}

	@ParameterizedTest
	@ValueSource(strings = { "simple", "direct" })
	void futuresAreAcknowledged(String type) throws Exception {
		List<String> left = new ArrayList<>();
		Trial trial = BesidePlainBoot.stop(fork(Futures.class).properties("spring.rabbitmq.listener.type=" + type,
				"spring.rabbitmq.listener." + type + ".prefetch=3"), (run) -> {
					run.app().awaitEvent("arrived").awaitEvents("in progress", 3).sigterm().awaitExit();
					left.clear();
					left.addAll(leftIn(run.name()));
					run.givenBack(left);
				});
		assertThat(trial.assertExit(0).finished()).containsExactly("0", "1", "2");
		assertThat(left).hasSize(Backlog.SIZE - 3).doesNotContainAnyElementsOf(trial.finished());
	}

	@ParameterizedTest
	@CsvSource({ "simple, Plain", "direct, Plain", "simple, Futures" })
	void shutdownTimeoutThatCutsAMessageStandsAndExitsOne(String type, String listener) throws Exception {
		BesidePlainBoot
			.stop(fork(listener.equals("Plain") ? Plain.class : Futures.class, Impatient.class)
				.properties("spring.rabbitmq.listener.type=" + type, "millis=600000"),
					(trial) -> trial.sigtermAt("in progress"))
			.assertExit(1)
			.assertFasterThan(Duration.ofSeconds(20));
	}

	@Test
	void timeoutGrowsToFitALongShutdownTimeout() throws Exception {
		try (ForkedApp app = Store.RABBIT.fork(server, Asking.class)
			.properties("trial=patient", "phase=0", "limit=90000")
			.start()) {
			assertThat(app.output()).contains("timeout 100s");
		}
	}

	@Test
	@Slow
	void shortShutdownTimeoutIsNoFailureWhenIdle() throws Exception {
		BesidePlainBoot
			.stop(Store.RABBIT.fork(server, Idle.class, Impatient.class), (trial) -> trial.sigtermAt("ready"))
			.assertExit(0);
	}

	@ParameterizedTest
	@CsvSource({ "0, false", "2147483647, false", "2147483647, true" })
	void taskThatAwaitsAReplyIsAnswered(int phase, boolean async) throws Exception {
		BesidePlainBoot.stop(Store.RABBIT.fork(server, Asking.class).properties("phase=" + phase, "async=" + async))
			.assertExit(0);
	}

	@ParameterizedTest
	@ValueSource(classes = { InboundAdapter.class, InboundGateway.class, BackedChannel.class })
	@Slow
	void integrationEndpointWhoseContainerIsNoBeanFinishesItsMessage(Class<?> endpoint) throws Exception {
		Trial trial = BesidePlainBoot.stop(forkIntegration(endpoint, SlowHandler.class),
				(run) -> run.sigtermAt("accepted slow"));
		assertThat(trial.assertExit(0).finished()).containsExactly("slow");
	}

	@Test
	@Slow
	void integrationEndpointInALoweredPhaseServesTheTasks() throws Exception {
		Trial trial = BesidePlainBoot.stop(forkIntegration(InboundAdapter.class, Echo.class).properties("phase=0"));
		assertThat(trial.assertExit(0).finished()).containsExactly("task");
	}

	@Test
	void futuresOfAContainerThatIsAddedLaterAreUnconfirmed() throws Exception {
		try (ForkedApp app = Store.RABBIT.fork(server, AddedLater.class).properties("trial=later").start()) {
			assertThat(app.sigterm().assertExit(143).output()).contains("the futures of the RabbitMQ listener later");
		}
	}

	private static ForkedApp.Builder forkIntegration(Class<?>... sources) {
		return Store.RABBIT.fork(server, sources).with(Stack.INTEGRATION, Stack.INTEGRATION_BROKERS);
	}

	private static ForkedApp.Builder fork(Class<?>... sources) {
		return Store.RABBIT.fork(server, ObjectUtils.addObjectToArray(sources, Backlog.class));
	}

	private static List<String> leftIn(String queue) throws Exception {
		return Store.RABBIT.read(server, queue).stream().map((entry) -> entry.split(" ")[1]).toList();
	}

	static class Backlog {

		static final int SIZE = 10;

		Backlog(RabbitTemplate rabbit, @Value("${trial}") String queue) {
			Ledger.onArrival(() -> rabbit.invoke((operations) -> {
				for (int i = 0; i < SIZE; i++) {
					Ledger.accept(i);
					operations.convertAndSend(queue, String.valueOf(i));
				}
				// A round trip, so that the broker has delivered them
				return operations.execute((channel) -> channel.queueDeclarePassive(queue));
			}));
		}

		@Bean
		static Queue queue(@Value("${trial}") String name) {
			return new Queue(name);
		}

	}

	static class Plain {

		@Value("${millis:200}")
		private long millis;

		@RabbitListener(queues = "${trial}")
		void on(String message) {
			Fixtures.event("in progress");
			Ledger.workIntoTheStop(this.millis);
			Ledger.finish(message);
		}

	}

	static class Futures {

		@Value("${millis:2000}")
		private long millis;

		@RabbitListener(queues = "${trial}")
		CompletableFuture<Void> on(String message) {
			Fixtures.event("in progress");
			return CompletableFuture.runAsync(Ledger.job(message, this.millis),
					(action) -> Fixtures.daemon("future", action::run));
		}

	}

	static class Idle {

		@RabbitListener(queuesToDeclare = @org.springframework.amqp.rabbit.annotation.Queue("${trial}"))
		void on(String message) {
			Ledger.accept(message);
		}

	}

	static class Impatient {

		@Bean
		ApplicationRunner shorten(RabbitListenerEndpointRegistry registry) {
			return (args) -> {
				for (Object container : registry.getListenerContainers().toArray()) {
					((AbstractMessageListenerContainer) container).setShutdownTimeout(200);
				}
			};
		}

	}

	/**
	 * It asks on the queue that it listens to, so each question is its own reply.
	 */
	static class Asking {

		@Bean
		static Queue queue(@Value("${trial}") String name) {
			return new Queue(name);
		}

		@Bean
		static SimpleMessageListenerContainer replies(ConnectionFactory connections, RabbitTemplate rabbit, Queue queue,
				@Value("${phase}") int phase, @Value("${limit:5000}") long limit) {
			SimpleMessageListenerContainer container = new SimpleMessageListenerContainer(connections);
			container.setQueues(queue);
			container.setPhase(phase);
			container.setShutdownTimeout(limit);
			container.setMessageListener(rabbit);
			rabbit.setReplyAddress(queue.getName());
			return container;
		}

		@Bean
		@ConditionalOnProperty("async")
		static AsyncRabbitTemplate async(RabbitTemplate rabbit, SimpleMessageListenerContainer replies) {
			return new AsyncRabbitTemplate(rabbit, replies);
		}

		@Bean
		static ApplicationRunner ask(RabbitTemplate rabbit, Optional<AsyncRabbitTemplate> async, Queue queue,
				@Qualifier("applicationTaskExecutor") Executor executor) {
			Runnable task = () -> {
				Ledger.workIntoTheStop(2_000);
				Ledger.finish(Objects.requireNonNull(
						async.isPresent() ? async.get().convertSendAndReceive(queue.getName(), "task").join()
								: rabbit.convertSendAndReceive(queue.getName(), "task")));
			};
			return (args) -> Ledger.onArrival(() -> {
				Ledger.accept("task");
				executor.execute(task);
			});
		}

	}

}
