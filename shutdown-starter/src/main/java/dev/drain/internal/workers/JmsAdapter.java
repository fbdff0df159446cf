package dev.drain.internal.workers;

import org.jspecify.annotations.Nullable;

import org.springframework.context.SmartLifecycle;
import org.springframework.jms.config.JmsListenerEndpointRegistry;
import org.springframework.jms.listener.MessageListenerContainer;

import dev.drain.internal.policy.Resource;
import dev.drain.internal.policy.ResourceAdapter;

/**
 * JMS listener containers, which finish the message in hand by themselves.
 */
final class JmsAdapter implements ResourceAdapter {

	private final Workplace workplace;

	JmsAdapter(Workplace workplace) {
		this.workplace = workplace;
	}

	@Override
	public @Nullable Resource adapt(String name, Object bean) {
		if (bean instanceof JmsListenerEndpointRegistry || bean instanceof MessageListenerContainer) {
			return new IntakeResource("jmsListeners", name, (SmartLifecycle) bean, SmartLifecycle.DEFAULT_PHASE,
					"org.springframework.jms.listener.AbstractMessageListenerContainer.doExecuteListener",
					this.workplace);
		}
		return null;
	}

}
