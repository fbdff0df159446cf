package dev.drain.libraries.rabbit;

import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

import org.springframework.amqp.core.Message;
import org.springframework.amqp.core.MessageListener;
import org.springframework.amqp.core.Queue;
import org.springframework.amqp.rabbit.config.SimpleRabbitListenerContainerFactory;
import org.springframework.amqp.rabbit.config.SimpleRabbitListenerEndpoint;
import org.springframework.amqp.rabbit.connection.ConnectionFactory;
import org.springframework.amqp.rabbit.core.RabbitTemplate;
import org.springframework.amqp.rabbit.listener.RabbitListenerEndpointRegistry;
import org.springframework.amqp.rabbit.listener.SimpleMessageListenerContainer;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.ApplicationRunner;
import org.springframework.context.annotation.Bean;
import org.springframework.integration.amqp.channel.PointToPointSubscribableAmqpChannel;
import org.springframework.integration.amqp.inbound.AmqpInboundChannelAdapter;
import org.springframework.integration.amqp.inbound.AmqpInboundGateway;
import org.springframework.integration.annotation.ServiceActivator;
import org.springframework.integration.channel.DirectChannel;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;

import dev.drain.stores.Client;
import dev.drain.testing.Ledger;

/**
 * The applications of {@link RabbitIT} that have no annotated listener.
 */
final class RabbitApplications {

	private RabbitApplications() {
	}

	abstract static class Endpoint {

		@Bean
		static Queue queue(@Value("${trial}") String name) {
			return new Queue(name);
		}

		static SimpleMessageListenerContainer container(ConnectionFactory connections, Queue queue) {
			SimpleMessageListenerContainer container = new SimpleMessageListenerContainer(connections);
			container.setQueues(queue);
			return container;
		}

	}

	static class AddedLater extends Endpoint {

		@Bean
		ApplicationRunner add(RabbitListenerEndpointRegistry registry, SimpleRabbitListenerContainerFactory factory,
				Queue queue) {
			SimpleRabbitListenerEndpoint endpoint = new SimpleRabbitListenerEndpoint();
			endpoint.setId("later");
			endpoint.setQueues(queue);
			endpoint.setMessageListener(new MessageListener() {

				@Override
				public void onMessage(Message message) {
				}

				@Override
				public boolean isAsyncReplies() {
					return true;
				}

			});
			return (args) -> registry.registerListenerContainer(endpoint, factory, true);
		}

	}

	static class InboundAdapter extends Endpoint {

		@Bean
		static DirectChannel in() {
			return new DirectChannel();
		}

		@Bean
		static AmqpInboundChannelAdapter adapter(ConnectionFactory connections, Queue queue,
				@Value("${phase:}") Optional<Integer> phase) {
			AmqpInboundChannelAdapter adapter = new AmqpInboundChannelAdapter(container(connections, queue));
			adapter.setOutputChannelName("in");
			phase.ifPresent(adapter::setPhase);
			return adapter;
		}

	}

	static class InboundGateway extends Endpoint {

		@Bean
		static DirectChannel in() {
			return new DirectChannel();
		}

		@Bean
		static AmqpInboundGateway gateway(ConnectionFactory connections, Queue queue) {
			AmqpInboundGateway gateway = new AmqpInboundGateway(container(connections, queue));
			gateway.setRequestChannelName("in");
			gateway.setReplyTimeout(0);
			return gateway;
		}

	}

	static class BackedChannel extends Endpoint {

		@Bean
		static PointToPointSubscribableAmqpChannel in(RabbitTemplate rabbit, Queue queue) {
			PointToPointSubscribableAmqpChannel channel = new PointToPointSubscribableAmqpChannel(queue.getName(),
					container(rabbit.getConnectionFactory(), queue), rabbit);
			channel.setQueueName(queue.getName());
			return channel;
		}

	}

	static class SlowHandler {

		SlowHandler(Client client, @Value("${trial}") String queue) {
			Ledger.onArrival(() -> client.write(queue, "slow"));
		}

		// It outlasts the container's default limit of five seconds
		@ServiceActivator(inputChannel = "in")
		public void on(String message) {
			Ledger.job(message, 6_500).run();
		}

	}

	/**
	 * A task that waits for its own message to come back.
	 */
	static class Echo {

		private final BlockingQueue<String> received = new LinkedBlockingQueue<>();

		@Bean
		static ThreadPoolTaskExecutor tasks() {
			return new ThreadPoolTaskExecutor();
		}

		@Bean
		ApplicationRunner ask(Client client, ThreadPoolTaskExecutor tasks, @Value("${trial}") String queue) {
			return (args) -> Ledger.onArrival(() -> {
				Ledger.accept("task");
				tasks.submit(() -> {
					Ledger.workIntoTheStop(1_500);
					client.write(queue, "task");
					Ledger.finish(this.received.poll(5, TimeUnit.SECONDS));
					return true;
				});
			});
		}

		@ServiceActivator(inputChannel = "in")
		public void on(String message) {
			this.received.add(message);
		}

	}

}
