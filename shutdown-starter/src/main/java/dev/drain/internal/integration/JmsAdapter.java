package dev.drain.internal.integration;

import org.jspecify.annotations.Nullable;

import org.springframework.context.SmartLifecycle;
import org.springframework.jms.config.JmsListenerEndpointRegistry;
import org.springframework.jms.listener.MessageListenerContainer;

import dev.drain.DrainAdapter;
import dev.drain.Drainable;
import dev.drain.internal.engine.Engine;

/**
 * JMS listener containers, which finish the message in hand by themselves.
 */
public final class JmsAdapter implements DrainAdapter {

	private final Engine engine;

	public JmsAdapter(Engine engine) {
		this.engine = engine;
	}

	@Override
	public @Nullable Drainable adapt(String name, Object bean) {
		if (bean instanceof JmsListenerEndpointRegistry || bean instanceof MessageListenerContainer) {
			return new Intake("jmsListeners", (SmartLifecycle) bean, SmartLifecycle.DEFAULT_PHASE,
					"org.springframework.jms.listener.AbstractMessageListenerContainer.doExecuteListener", this.engine);
		}
		return null;
	}

}
