package dev.drain.internal.library.rabbit;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

import com.rabbitmq.client.Channel;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;

import org.springframework.amqp.core.MessageListener;
import org.springframework.amqp.rabbit.listener.AbstractMessageListenerContainer;
import org.springframework.aop.framework.ProxyFactory;

/**
 * The open messages of a listener that returns futures. Its container would close the
 * channel under them. Nothing but the acknowledgement tells that one is done, so the
 * listener is given a channel that reports those.
 */
final class RabbitFutures implements MethodInterceptor {

	private static final Set<String> SETTLING = Set.of("basicAck", "basicNack", "basicReject");

	private final Map<Channel, Deliveries> channels = new ConcurrentHashMap<>();

	/**
	 * Return whether a container's listener returns futures that are not watched.
	 */
	static boolean isMissingFrom(AbstractMessageListenerContainer container) {
		MessageListener listener = container.getMessageListener();
		return listener != null && listener.isAsyncReplies()
				&& AdviceChains.find(container, RabbitFutures.class).isEmpty();
	}

	boolean hasOpen() {
		forgetClosedChannels();
		return this.channels.values().stream().anyMatch((deliveries) -> !deliveries.open.isEmpty());
	}

	// The broker has taken their messages back
	private void forgetClosedChannels() {
		this.channels.keySet().removeIf((channel) -> !channel.isOpen());
	}

	@Override
	public @Nullable Object invoke(MethodInvocation invocation) throws Throwable {
		Object[] arguments = invocation.getArguments();
		if (arguments.length != 2 || !(arguments[0] instanceof Channel channel)) {
			return invocation.proceed();
		}
		if (!this.channels.containsKey(channel)) {
			forgetClosedChannels();
		}
		Deliveries deliveries = this.channels.computeIfAbsent(channel, Deliveries::new);
		List<Long> tags = Delivery.in(arguments[1]).stream().map(Delivery::tag).toList();

		deliveries.open.addAll(tags);

		arguments[0] = deliveries.reportingChannel;
		try {
			return invocation.proceed();
		}
		catch (Throwable ex) {
			// The container settles those itself
			tags.forEach(deliveries.open::remove);
			throw ex;
		}
		finally {
			// For whatever advice retries
			arguments[0] = channel;
		}
	}

	/**
	 * The delivery tags of one channel that are not yet settled.
	 */
	private static final class Deliveries {

		private final Set<Long> open = ConcurrentHashMap.newKeySet();

		private final Channel reportingChannel;

		Deliveries(Channel channel) {
			ProxyFactory proxy = new ProxyFactory(channel);
			proxy.addAdvice((MethodInterceptor) this::aroundCall);
			this.reportingChannel = (Channel) proxy.getProxy();
		}

		private @Nullable Object aroundCall(MethodInvocation call) throws Throwable {
			try {
				return call.proceed();
			}
			finally {
				if (SETTLING.contains(call.getMethod().getName())) {
					settled(call);
				}
			}
		}

		private void settled(MethodInvocation call) {
			long tag = (Long) Objects.requireNonNull(call.getArguments()[0]);
			this.open.remove(tag);
			if (!call.getMethod().getName().equals("basicReject") && Boolean.TRUE.equals(call.getArguments()[1])) {
				this.open.removeIf((earlier) -> tag == 0 || earlier < tag);
			}
		}

	}

}
