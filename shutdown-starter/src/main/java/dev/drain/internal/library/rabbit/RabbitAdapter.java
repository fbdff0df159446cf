package dev.drain.internal.library.rabbit;

import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CountDownLatch;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

import org.jspecify.annotations.Nullable;

import org.springframework.amqp.core.MessageListener;
import org.springframework.amqp.rabbit.AsyncRabbitTemplate;
import org.springframework.amqp.rabbit.core.RabbitTemplate;
import org.springframework.amqp.rabbit.listener.AbstractMessageListenerContainer;
import org.springframework.amqp.rabbit.listener.DirectMessageListenerContainer;
import org.springframework.amqp.rabbit.listener.RabbitListenerEndpointRegistry;
import org.springframework.context.SmartLifecycle;

import dev.drain.DrainGroup;
import dev.drain.Drainable;
import dev.drain.internal.adapter.AdapterSupport;
import dev.drain.internal.adapter.ConsumerThread;
import dev.drain.internal.adapter.ListenerAdapter;
import dev.drain.internal.adapter.ListenerIntake;
import dev.drain.internal.adapter.OwnLimit;

/**
 * RabbitMQ's listener containers. They finish the message in progress and give back what
 * they have prefetched. But left to their defaults they cut that message after five
 * seconds, and do not wait for a listener that returns a future.
 */
final class RabbitAdapter implements ListenerAdapter {

	private final AdapterSupport support;

	RabbitAdapter(AdapterSupport support) {
		this.support = support;
	}

	@Override
	public @Nullable Drainable adapt(String name, Object bean) {
		return (bean instanceof RabbitListenerEndpointRegistry || bean instanceof AbstractMessageListenerContainer)
				? listeners((SmartLifecycle) bean) : null;
	}

	@Override
	public void beforeStart(Object bean) {
		for (AbstractMessageListenerContainer container : containersOf(bean)) {
			if (RabbitFutures.isMissingFrom(container)) {
				AdviceChains.add(container, new RabbitGate(container), new RabbitFutures());
			}
			else if (isAcknowledgedByHand(container) && !hasGate(container)) {
				AdviceChains.add(container, new RabbitGate(container));
			}
		}
	}

	private static boolean isAcknowledgedByHand(AbstractMessageListenerContainer container) {
		MessageListener listener = container.getMessageListener();
		return container.getAcknowledgeMode().isManual() && (listener == null || !listener.isAsyncReplies());
	}

	private static RabbitGate closeGate(AbstractMessageListenerContainer container) {
		RabbitGate gate = AdviceChains.find(container, RabbitGate.class).orElseGet(() -> new RabbitGate(container));
		gate.close();
		return gate;
	}

	private static boolean hasGate(AbstractMessageListenerContainer container) {
		return AdviceChains.find(container, RabbitGate.class).isPresent();
	}

	private Drainable listeners(SmartLifecycle bean) {
		return new ListenerIntake("rabbitListeners", bean, SmartLifecycle.DEFAULT_PHASE, this.support) {

			@Override
			public Duration configuredDrainWait() {
				return OwnLimit.longest(containersOf(bean).stream().map(RabbitAdapter::shutdownTimeoutOf),
						AbstractMessageListenerContainer.DEFAULT_SHUTDOWN_TIMEOUT);
			}

			@Override
			public DrainGroup group() {
				// It brings the replies that other work waits for
				Object listener = (bean instanceof AbstractMessageListenerContainer container)
						? container.getMessageListener() : null;
				return (listener instanceof RabbitTemplate || listener instanceof AsyncRabbitTemplate)
						? DrainGroup.STORES : DrainGroup.WORKERS;
			}

			@Override
			protected boolean pause() {
				containersOf(bean).forEach(this::reportIfAddedLater);
				return pauseOrStopEach(containersOf(bean),
						(container) -> isAcknowledgedByHand(container) && hasGate(container),
						(container) -> this.support.awaitWhile(closeGate(container)::isListenerRunning),
						RabbitAdapter.this::stop);
			}

			@Override
			protected void stop() throws Exception {
				containersOf(bean).forEach(this::reportIfAddedLater);
				stopEach(containersOf(bean), RabbitAdapter.this::stop);
				super.stop();
			}

			private void reportIfAddedLater(AbstractMessageListenerContainer container) {
				boolean futures = RabbitFutures.isMissingFrom(container);
				boolean acknowledgements = isAcknowledgedByHand(container) && !hasGate(container)
						&& isOtherWorkRunning();
				if (container.isActive() && (futures || acknowledgements)) {
					reportUnseen(
							"the " + (futures ? "futures" : "acknowledgements") + " of the RabbitMQ listener "
									+ container.getListenerId() + ", which was added after start-up",
							"Declare it with @RabbitListener, or as a bean");
				}
			}

			@Override
			protected Stream<ConsumerThread> consumerThreads() {
				return containersOf(bean).stream().flatMap(RabbitAdapter::threadsOf);
			}
		};
	}

	// A direct container listens on the threads of the client
	private static Stream<ConsumerThread> threadsOf(Object container) {
		return ConsumerThread.in(container, RabbitLibrary.CONSUMERS, RabbitLibrary.THREAD, RabbitLibrary.LISTENER);
	}

	private static List<AbstractMessageListenerContainer> containersOf(Object bean) {
		Collection<?> containers = (bean instanceof RabbitListenerEndpointRegistry registry)
				? registry.getListenerContainers() : List.of(bean);
		return containers.stream()
			.filter(AbstractMessageListenerContainer.class::isInstance)
			.map(AbstractMessageListenerContainer.class::cast)
			.toList();
	}

	private void stop(AbstractMessageListenerContainer container) throws InterruptedException {
		RabbitFutures futures = AdviceChains.find(container, RabbitFutures.class).orElseGet(RabbitFutures::new);
		long timeout = liftShutdownTimeout(container);
		List<ConsumerThread> consumers = threadsOf(container).toList();
		OwnLimit forFutures = new OwnLimit(timeout);
		RabbitGate gate = closeGate(container);
		BooleanSupplier busy = () -> gate.isListenerRunning() || futures.hasOpen();
		forFutures.await(() -> !busy.getAsBoolean(), busy);
		OwnLimit forListeners = new OwnLimit(timeout);
		CountDownLatch stopped = new CountDownLatch(1);
		container.stop(stopped::countDown);
		if (timeout < OwnLimit.LIFTED.toMillis()) {
			// An idle consumer takes a second to stop, unless it is a direct one
			forListeners.await(() -> stopped.getCount() == 0, () -> container instanceof DirectMessageListenerContainer
					|| consumers.stream().anyMatch(ConsumerThread::isBusy));
		}
		String owner = "The container " + container.getListenerId();
		forFutures.assertNothingWasCut(owner, "shutdownTimeout");
		forListeners.assertNothingWasCut(owner, "shutdownTimeout");
		stopped.await();
	}

	private static long shutdownTimeoutOf(AbstractMessageListenerContainer container) {
		return Objects.requireNonNullElse(RabbitLibrary.TIMEOUT.of(container, Long.class), OwnLimit.LIFTED.toMillis());
	}

	private static long liftShutdownTimeout(AbstractMessageListenerContainer container) {
		long timeout = shutdownTimeoutOf(container);
		if (timeout != AbstractMessageListenerContainer.DEFAULT_SHUTDOWN_TIMEOUT) {
			return timeout;
		}
		container.setShutdownTimeout(OwnLimit.LIFTED.toMillis());
		return OwnLimit.LIFTED.toMillis();
	}

}
