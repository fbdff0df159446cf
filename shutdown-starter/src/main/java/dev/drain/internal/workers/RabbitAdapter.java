package dev.drain.internal.workers;

import java.time.Duration;
import java.util.Collection;
import java.util.ConcurrentModificationException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.function.Supplier;
import java.util.stream.Stream;

import org.jspecify.annotations.Nullable;

import org.springframework.amqp.rabbit.AsyncRabbitTemplate;
import org.springframework.amqp.rabbit.core.RabbitTemplate;
import org.springframework.amqp.rabbit.listener.AbstractMessageListenerContainer;
import org.springframework.amqp.rabbit.listener.DirectMessageListenerContainer;
import org.springframework.amqp.rabbit.listener.RabbitListenerEndpointRegistry;
import org.springframework.amqp.rabbit.listener.SimpleMessageListenerContainer;
import org.springframework.context.SmartLifecycle;

import dev.drain.internal.policy.Internals;
import dev.drain.internal.policy.Resource;
import dev.drain.internal.policy.ResourceAdapter;
import dev.drain.internal.policy.Stacks;

/**
 * RabbitMQ's listener containers. They finish the message in hand and give back what they
 * have prefetched. But left to their defaults they cut that message after five seconds,
 * and do not wait for a listener that returns a future.
 */
final class RabbitAdapter implements ResourceAdapter {

	private static final String LISTENER = AbstractMessageListenerContainer.class.getName() + ".executeListener";

	private final Workplace workplace;

	private final Map<Object, RabbitFutures> futures = new ConcurrentHashMap<>();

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
		return new IntakeResource("rabbitListeners", name, bean, SmartLifecycle.DEFAULT_PHASE, LISTENER,
				this.workplace) {

			@Override
			public void beforeStart() {
				known(containers).forEach((container) -> RabbitAdapter.this.futures
					.computeIfAbsent(container, (key) -> new RabbitFutures())
					.watch(container));
			}

			@Override
			public Duration configuredWait() {
				return longestOwnLimit(known(containers).stream().map(RabbitAdapter::shutdownTimeoutOf),
						AbstractMessageListenerContainer.DEFAULT_SHUTDOWN_TIMEOUT);
			}

			@Override
			public boolean servesReplies() {
				return bean instanceof AbstractMessageListenerContainer container
						&& (container.getMessageListener() instanceof RabbitTemplate
								|| container.getMessageListener() instanceof AsyncRabbitTemplate);
			}

			@Override
			void stop() throws Exception {
				stopEach(known(containers), RabbitAdapter.this::stop);
				super.stop();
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

	private static List<AbstractMessageListenerContainer> known(Supplier<Collection<?>> containers) {
		return containers.get()
			.stream()
			.filter(AbstractMessageListenerContainer.class::isInstance)
			.map(AbstractMessageListenerContainer.class::cast)
			.toList();
	}

	private void stop(AbstractMessageListenerContainer container) throws InterruptedException {
		RabbitFutures futures = Objects.requireNonNullElseGet(this.futures.get(container), RabbitFutures::new);
		long timeout = liftShutdownTimeout(container);
		List<Thread> consumers = threadsOf(container).toList();
		OwnLimit forFutures = new OwnLimit(timeout);
		futures.takeNoMore();
		forFutures.await(() -> !futures.hasOpen(), futures::hasOpen);
		OwnLimit forListeners = new OwnLimit(timeout);
		CountDownLatch stopped = new CountDownLatch(1);
		container.stop(stopped::countDown);
		if (timeout < Workplace.NO_LIMIT.toMillis()) {
			// An idle consumer takes a second to stop, unless it is a direct one
			forListeners.await(() -> stopped.getCount() == 0, () -> container instanceof DirectMessageListenerContainer
					|| consumers.stream().anyMatch((thread) -> Stacks.isInside(thread, LISTENER)));
		}
		forFutures.assertNothingWasCut(container.getListenerId());
		forListeners.assertNothingWasCut(container.getListenerId());
		stopped.await();
	}

	private static long shutdownTimeoutOf(AbstractMessageListenerContainer container) {
		return Objects.requireNonNullElse(Internals.field(container, "shutdownTimeout", Long.class),
				Workplace.NO_LIMIT.toMillis());
	}

	private static long liftShutdownTimeout(AbstractMessageListenerContainer container) {
		long timeout = shutdownTimeoutOf(container);
		if (timeout != AbstractMessageListenerContainer.DEFAULT_SHUTDOWN_TIMEOUT) {
			return timeout;
		}
		container.setShutdownTimeout(Workplace.NO_LIMIT.toMillis());
		return Workplace.NO_LIMIT.toMillis();
	}

}
