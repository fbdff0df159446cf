package dev.drain.internal.library.jms;

import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;

import org.jspecify.annotations.Nullable;

import org.springframework.context.SmartLifecycle;
import org.springframework.jms.config.JmsListenerEndpointRegistry;
import org.springframework.jms.listener.AbstractMessageListenerContainer;
import org.springframework.jms.listener.DefaultMessageListenerContainer;
import org.springframework.jms.listener.MessageListenerContainer;
import org.springframework.util.ObjectUtils;

import dev.drain.DrainAdapter;
import dev.drain.Drainable;
import dev.drain.internal.adapter.AdapterSupport;
import dev.drain.internal.adapter.ConsumerThread;
import dev.drain.internal.adapter.ListenerIntake;
import dev.drain.internal.adapter.OwnLimit;

/**
 * JMS listener containers, which finish the message in progress by themselves.
 */
final class JmsAdapter implements DrainAdapter {

	private final AdapterSupport support;

	JmsAdapter(AdapterSupport support) {
		this.support = support;
	}

	@Override
	public @Nullable Drainable adapt(String name, Object bean) {
		if (!(bean instanceof JmsListenerEndpointRegistry || bean instanceof MessageListenerContainer)) {
			return null;
		}
		return new ListenerIntake("jmsListeners", (SmartLifecycle) bean, SmartLifecycle.DEFAULT_PHASE, this.support) {

			@Override
			protected boolean pause() throws InterruptedException {
				if (containersOf(bean).stream()
					.anyMatch((container) -> isAcknowledgedByHand(container) && !canPause(container))
						&& isOtherWorkRunning()) {
					reportUnseen(
							"the acknowledgements of a JMS listener whose session closes before the tasks have finished",
							"Give its container the provider's own ConnectionFactory, with no cache or pool around it");
				}
				boolean paused = pauseOrStopEach(containersOf(bean),
						(container) -> isAcknowledgedByHand(container) && canPause(container),
						JmsLibrary.STOP_DELIVERY::call,
						(container) -> Drainable.stopping(container).drain(OwnLimit.NONE));
				if (paused) {
					awaitListeners();
				}
				return paused;
			}

			@Override
			protected Stream<ConsumerThread> consumerThreads() {
				return containersOf(bean).stream()
					.flatMap((container) -> ConsumerThread.in(container, JmsLibrary.CONSUMERS, JmsLibrary.THREAD,
							JmsLibrary.LISTENER));
			}

		};
	}

	private static boolean isAcknowledgedByHand(MessageListenerContainer container) {
		return container instanceof AbstractMessageListenerContainer known && !known.isSessionTransacted()
				&& !known.isAcknowledgeAfterListener();
	}

	// It takes a connection of its own. A cache or a pool does not pass a stop on while
	// others use the connection.
	private static boolean canPause(MessageListenerContainer container) {
		String factory = ObjectUtils.nullSafeClassName(JmsLibrary.CONNECTION_FACTORY.of(container));
		return !factory.matches("org\\.springframework\\..*|.*Pool.*")
				&& !(container instanceof DefaultMessageListenerContainer polling
						&& polling.getCacheLevel() < DefaultMessageListenerContainer.CACHE_CONSUMER);
	}

	private static Collection<MessageListenerContainer> containersOf(Object bean) {
		return (bean instanceof JmsListenerEndpointRegistry registry) ? registry.getListenerContainers()
				: List.of((MessageListenerContainer) bean);
	}

}
