package dev.drain.internal.web.servlet;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;

import org.jspecify.annotations.Nullable;

import org.springframework.beans.factory.BeanFactory;
import org.springframework.messaging.Message;
import org.springframework.messaging.MessageChannel;
import org.springframework.messaging.MessageHandler;
import org.springframework.messaging.simp.SimpMessageHeaderAccessor;
import org.springframework.messaging.support.ExecutorChannelInterceptor;
import org.springframework.messaging.support.ExecutorSubscribableChannel;

/**
 * Counts each session's STOMP messages that are on their way in or out. They are handled
 * on other threads than the WebSocket's, which is idle meanwhile.
 */
public final class StompMessages implements ExecutorChannelInterceptor {

	private final Map<String, Integer> pending = new ConcurrentHashMap<>();

	/**
	 * Count on the channels that a context has.
	 * @param beanFactory the context's beans
	 * @return whether a session has pending messages, by its id
	 */
	public static Predicate<String> countIn(BeanFactory beanFactory) {
		StompMessages messages = new StompMessages();
		for (String name : List.of("clientInboundChannel", "clientOutboundChannel")) {
			if (beanFactory.containsBean(name)
					&& beanFactory.getBean(name) instanceof ExecutorSubscribableChannel channel) {
				// First, so that it is notified of what another interceptor refuses
				channel.addInterceptor(0, messages);
			}
		}
		return messages.pending::containsKey;
	}

	@Override
	public Message<?> preSend(Message<?> message, MessageChannel channel) {
		count(message, subscribersOf(channel));
		return message;
	}

	@Override
	public void afterSendCompletion(Message<?> message, MessageChannel channel, boolean sent, @Nullable Exception ex) {
		if (!sent) {
			count(message, -subscribersOf(channel));
		}
	}

	@Override
	public void afterMessageHandled(Message<?> message, MessageChannel channel, MessageHandler handler,
			@Nullable Exception ex) {
		count(message, -1);
	}

	private static int subscribersOf(MessageChannel channel) {
		return ((ExecutorSubscribableChannel) channel).getSubscribers().size();
	}

	private void count(Message<?> message, int change) {
		String session = SimpMessageHeaderAccessor.getSessionId(message.getHeaders());
		if (session != null) {
			this.pending.compute(session, (key, before) -> {
				int after = Objects.requireNonNullElse(before, 0) + change;
				return (after > 0) ? after : null;
			});
		}
	}

}
