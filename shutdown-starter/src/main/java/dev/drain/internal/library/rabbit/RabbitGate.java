package dev.drain.internal.library.rabbit;

import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.ShutdownSignalException;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;

import org.springframework.amqp.rabbit.listener.AbstractMessageListenerContainer;
import org.springframework.amqp.rabbit.listener.SimpleMessageListenerContainer;

/**
 * Keeps further messages from a listener, and gives them back to their queue. A container
 * has no way to pause that would leave its channel open for acknowledgements.
 */
final class RabbitGate implements MethodInterceptor {

	/**
	 * The delivery that each thread has begun. A producer's batch is one delivery, but
	 * reaches the listener in several calls.
	 */
	private static final ThreadLocal<@Nullable Delivery> current = new ThreadLocal<>();

	private final AtomicInteger inListener = new AtomicInteger();

	private final Set<Delivery> rejected = ConcurrentHashMap.newKeySet();

	private final Set<String> cancelled = ConcurrentHashMap.newKeySet();

	private final boolean canCancel;

	private volatile boolean closed;

	// A direct container closes the channel of a consumer that is cancelled
	RabbitGate(AbstractMessageListenerContainer container) {
		this.canCancel = container instanceof SimpleMessageListenerContainer;
	}

	void close() {
		this.closed = true;
	}

	boolean isListenerRunning() {
		return this.inListener.get() > 0;
	}

	@Override
	public @Nullable Object invoke(MethodInvocation invocation) throws Throwable {
		Object[] arguments = invocation.getArguments();
		if (arguments.length != 2 || !(arguments[0] instanceof Channel channel) || List.of().equals(arguments[1])) {
			return invocation.proceed();
		}
		List<Delivery> deliveries = Delivery.in(arguments[1]);
		// In this order, the drain sees the message or the message sees the closed gate
		this.inListener.incrementAndGet();
		try {
			boolean begun = deliveries.get(0).equals(current.get());
			if (this.closed && !begun) {
				giveBack(deliveries, channel);
				return null;
			}
			current.set(deliveries.get(0));
			return invocation.proceed();
		}
		finally {
			this.inListener.decrementAndGet();
		}
	}

	// Otherwise they go back as the channel closes. Rejecting without the cancel would
	// only bring them again.
	private void giveBack(List<Delivery> deliveries, Channel channel) {
		try {
			for (Delivery delivery : deliveries) {
				if (this.canCancel && delivery.consumer() != null) {
					if (this.cancelled.add(delivery.consumer())) {
						channel.basicCancel(delivery.consumer());
					}
					if (this.rejected.add(delivery)) {
						channel.basicReject(delivery.tag(), true);
					}
				}
			}
		}
		catch (IOException | ShutdownSignalException ex) {
			// The channel has closed, so the broker has taken them back
		}
	}

}
