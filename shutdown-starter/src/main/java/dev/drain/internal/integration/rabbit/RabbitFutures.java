package dev.drain.internal.integration.rabbit;

import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

import com.rabbitmq.client.Channel;
import org.aopalliance.aop.Advice;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;

import org.springframework.amqp.core.Message;
import org.springframework.amqp.core.MessageListener;
import org.springframework.amqp.rabbit.listener.AbstractMessageListenerContainer;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.util.ObjectUtils;

import dev.drain.internal.support.Internals;

/**
 * The open messages of a listener that returns futures. Its container would close the
 * channel under them. Nothing but the acknowledgement tells that one is done, so the
 * listener is given a channel that reports those.
 */
final class RabbitFutures implements MethodInterceptor {

	private static final Set<String> SETTLING = Set.of("basicAck", "basicNack", "basicReject");

	private final Set<Delivery> open = ConcurrentHashMap.newKeySet();

	private volatile boolean stopping;

	/**
	 * Add this to the advice of a container that needs it, and is about to start.
	 */
	void watch(AbstractMessageListenerContainer container) {
		MessageListener listener = container.getMessageListener();
		Advice[] chain = Internals.RABBIT_ADVICE.of(container, Advice[].class);
		if (listener != null && listener.isAsyncReplies() && !container.isActive() && chain != null
				&& !ObjectUtils.containsElement(chain, this)) {
			container.setAdviceChain(ObjectUtils.addObjectToArray(chain, this));
			// So that it reads the chain again as it starts
			container.shutdown();
		}
	}

	/**
	 * Keep further messages from the listener. They stay unacknowledged, and so go back
	 * to their queue when the channel closes.
	 */
	void takeNoMore() {
		this.stopping = true;
	}

	boolean hasOpen() {
		this.open.removeIf((delivery) -> !delivery.isOpen());
		return !this.open.isEmpty();
	}

	@Override
	public @Nullable Object invoke(MethodInvocation invocation) throws Throwable {
		Object[] arguments = invocation.getArguments();
		if (arguments.length != 2 || !(arguments[0] instanceof Channel channel)) {
			return invocation.proceed();
		}
		List<Delivery> deliveries = ((arguments[1] instanceof List<?> batch) ? batch : List.of(arguments[1])).stream()
			.map((message) -> new Delivery(channel, ((Message) message).getMessageProperties().getDeliveryTag()))
			.toList();
		// In this order, the stop sees the message or the message sees the stop
		this.open.addAll(deliveries);
		if (this.stopping) {
			deliveries.forEach(this.open::remove);
			return null;
		}
		arguments[0] = reporting(channel);
		try {
			return invocation.proceed();
		}
		catch (Throwable ex) {
			// The container settles those itself
			deliveries.forEach(this.open::remove);
			throw ex;
		}
		finally {
			// For whatever advice retries
			arguments[0] = channel;
		}

	}

	private Channel reporting(Channel channel) {
		ProxyFactory proxy = new ProxyFactory(channel);
		proxy.addAdvice((MethodInterceptor) (call) -> {
			try {
				return call.proceed();
			}
			finally {
				if (SETTLING.contains(call.getMethod().getName())) {
					settled(channel, call);
				}
			}
		});
		return (Channel) proxy.getProxy();
	}

	private void settled(Channel channel, MethodInvocation call) {
		long tag = (Long) Objects.requireNonNull(call.getArguments()[0]);
		this.open.remove(new Delivery(channel, tag));
		if (!call.getMethod().getName().equals("basicReject") && Boolean.TRUE.equals(call.getArguments()[1])) {
			this.open.removeIf((delivery) -> delivery.channel() == channel && (tag == 0 || delivery.tag() < tag));
		}
	}

	private record Delivery(Channel channel, long tag) {

		boolean isOpen() {
			return this.channel.isOpen();
		}

	}

}
