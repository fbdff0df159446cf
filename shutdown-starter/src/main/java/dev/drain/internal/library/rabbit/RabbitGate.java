package dev.drain.internal.library.rabbit;

import java.util.concurrent.atomic.AtomicInteger;

import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;

import org.springframework.amqp.core.MessageListener;
import org.springframework.amqp.rabbit.listener.AbstractMessageListenerContainer;

import dev.drain.internal.adapter.AdapterSupport;

/**
 * Keeps further messages from a listener whose messages are acknowledged by hand. They
 * stay unacknowledged, and so go back to their queue when the channel closes. A container
 * has no way to pause that would leave its channel open.
 */
final class RabbitGate implements MethodInterceptor {

	private final AtomicInteger inListener = new AtomicInteger();

	private volatile boolean closed;

	static boolean isNeededBy(AbstractMessageListenerContainer container) {
		MessageListener listener = container.getMessageListener();
		return container.getAcknowledgeMode().isManual() && (listener == null || !listener.isAsyncReplies());
	}

	/**
	 * Let no more messages through, and wait until the listener has returned.
	 */
	void close(AdapterSupport support) throws InterruptedException {
		this.closed = true;
		support.awaitWhile(() -> this.inListener.get() > 0);
	}

	@Override
	public @Nullable Object invoke(MethodInvocation invocation) throws Throwable {
		// In this order, the drain sees the message or the message sees the closed gate
		this.inListener.incrementAndGet();
		try {
			return this.closed ? null : invocation.proceed();
		}
		finally {
			this.inListener.decrementAndGet();
		}
	}

}
