package dev.drain.internal.integration;

import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;

import org.jspecify.annotations.Nullable;

import org.springframework.context.SmartLifecycle;
import org.springframework.jms.config.JmsListenerEndpointRegistry;
import org.springframework.jms.listener.AbstractMessageListenerContainer;
import org.springframework.jms.listener.MessageListenerContainer;

import dev.drain.DrainAdapter;
import dev.drain.Drainable;
import dev.drain.internal.support.Internals;

/**
 * JMS listener containers, which finish the message in progress by themselves.
 */
public final class JmsAdapter implements DrainAdapter {

	private static final String LISTENER = AbstractMessageListenerContainer.class.getName() + ".doExecuteListener";

	private final AdapterSupport support;

	public JmsAdapter(AdapterSupport support) {
		this.support = support;
	}

	@Override
	public @Nullable Drainable adapt(String name, Object bean) {
		if (!(bean instanceof JmsListenerEndpointRegistry || bean instanceof MessageListenerContainer)) {
			return null;
		}
		return new ListenerIntake("jmsListeners", (SmartLifecycle) bean, SmartLifecycle.DEFAULT_PHASE, this.support) {

			@Override
			protected Stream<ConsumerThread> consumerThreads() {
				return containersOf(bean).stream()
					.flatMap((container) -> ConsumerThread.in(container, Internals.JMS_CONSUMERS, Internals.JMS_THREAD,
							LISTENER));
			}

		};
	}

	private static Collection<?> containersOf(Object bean) {
		return (bean instanceof JmsListenerEndpointRegistry registry) ? registry.getListenerContainers()
				: List.of(bean);
	}

}
