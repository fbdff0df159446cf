package dev.drain.internal.workers;

import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;

import org.jspecify.annotations.Nullable;

import org.springframework.amqp.core.AcknowledgeMode;
import org.springframework.amqp.rabbit.listener.AbstractMessageListenerContainer;
import org.springframework.amqp.rabbit.listener.RabbitListenerEndpointRegistry;
import org.springframework.amqp.rabbit.listener.SimpleMessageListenerContainer;
import org.springframework.context.SmartLifecycle;

import dev.drain.internal.policy.Internals;
import dev.drain.internal.policy.Resource;
import dev.drain.internal.policy.ResourceAdapter;

/**
 * RabbitMQ's listener containers. Left to their defaults they work through all that they
 * have prefetched, and cut the message in hand after five seconds.
 */
final class RabbitAdapter implements ResourceAdapter {

	private final Workplace workplace;

	RabbitAdapter(Workplace workplace) {
		this.workplace = workplace;
	}

	@Override
	public @Nullable Resource adapt(String name, Object bean) {
		if (bean instanceof RabbitListenerEndpointRegistry registry) {
			return listeners(name, registry, registry::getListenerContainers);
		}
		return (bean instanceof AbstractMessageListenerContainer container)
				? listeners(name, container, () -> List.of(container)) : null;
	}

	private Resource listeners(String name, SmartLifecycle bean, Supplier<Collection<?>> containers) {
		return new IntakeResource("rabbitListeners", name, bean,
				AbstractMessageListenerContainer.class.getName() + ".executeListener", this.workplace) {
			@Override
			void stop(Runnable callback) {
				containers.get().forEach(RabbitAdapter.this::stopAfterTheMessageInHand);
				super.stop(callback);
			}
		};
	}

	private void stopAfterTheMessageInHand(Object container) {
		if (container instanceof AbstractMessageListenerContainer timed
				&& Objects.equals(Internals.field(timed, "shutdownTimeout", Long.class),
						AbstractMessageListenerContainer.DEFAULT_SHUTDOWN_TIMEOUT)) {
			timed.setShutdownTimeout(Workplace.NO_LIMIT.toMillis());
		}
		// The broker takes back what was prefetched, unless it expects no acknowledgement
		if (container instanceof SimpleMessageListenerContainer simple
				&& simple.getAcknowledgeMode() != AcknowledgeMode.NONE
				&& !this.workplace.isSet("spring.rabbitmq.listener.simple.force-stop")) {
			simple.setForceStop(true);
		}
	}

}
