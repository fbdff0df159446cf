package dev.drain.internal.workers;

import java.util.Collection;
import java.util.ConcurrentModificationException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import java.util.stream.Stream;

import org.jspecify.annotations.Nullable;

import org.springframework.amqp.core.AcknowledgeMode;
import org.springframework.amqp.rabbit.listener.AbstractMessageListenerContainer;
import org.springframework.amqp.rabbit.listener.DirectMessageListenerContainer;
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
			void stop(Runnable callback) throws InterruptedException {
				containers.get().forEach(RabbitAdapter.this::stopAfterTheMessageInHand);
				super.stop(callback);
				containers.get().forEach(RabbitAdapter.this::returnWhatADirectOneHasPrefetched);
			}

			@Override
			Stream<Thread> consumerThreads() {
				return containers.get().stream().flatMap(RabbitAdapter::threadsOf);
			}
		};
	}

	// A direct container listens on the threads of the client
	private static Stream<Thread> threadsOf(Object container) {
		Set<?> consumers = (container instanceof SimpleMessageListenerContainer)
				? Internals.field(container, "consumers", Set.class) : null;
		try {
			return Stream.of((consumers != null) ? consumers.toArray() : new Object[0])
				.filter(Objects::nonNull)
				.map((consumer) -> Internals.field(consumer, "thread", Thread.class))
				.filter(Objects::nonNull);
		}
		catch (ConcurrentModificationException | IndexOutOfBoundsException ex) {
			// The set is read without its lock, which a frozen broker can hold up
			return threadsOf(container);
		}
	}

	private void stopAfterTheMessageInHand(Object container) {
		if (container instanceof AbstractMessageListenerContainer timed
				&& Objects.equals(Internals.field(timed, "shutdownTimeout", Long.class),
						AbstractMessageListenerContainer.DEFAULT_SHUTDOWN_TIMEOUT)) {
			timed.setShutdownTimeout(Workplace.NO_LIMIT.toMillis());
		}
		if (container instanceof SimpleMessageListenerContainer simple && mayReturnMessages(simple, "simple")) {
			simple.setForceStop(true);
		}
	}

	/**
	 * With {@code forceStop} it would wait for ever for a consumer that is idle. So it
	 * cancels its consumers as usual, and only then is told to close each channel after
	 * the message in hand.
	 */
	private void returnWhatADirectOneHasPrefetched(Object container) {
		if (container instanceof DirectMessageListenerContainer direct && mayReturnMessages(direct, "direct")) {
			Optional.ofNullable(Internals.field(direct, "stopNow", AtomicBoolean.class))
				.ifPresent((stopNow) -> stopNow.set(true));
		}
	}

	// The broker takes back what was prefetched, unless it expects no acknowledgement
	private boolean mayReturnMessages(AbstractMessageListenerContainer container, String type) {
		return container.getAcknowledgeMode() != AcknowledgeMode.NONE
				&& !this.workplace.isSet("spring.rabbitmq.listener." + type + ".force-stop");
	}

}
