package dev.drain.internal.library.integration;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

import org.aopalliance.aop.Advice;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;

import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.context.Lifecycle;
import org.springframework.integration.channel.ExecutorChannelInterceptorAware;
import org.springframework.integration.config.SourcePollingChannelAdapterFactoryBean;
import org.springframework.integration.endpoint.SourcePollingChannelAdapter;
import org.springframework.messaging.Message;
import org.springframework.messaging.MessageChannel;
import org.springframework.messaging.MessageHandler;
import org.springframework.messaging.support.ExecutorChannelInterceptor;

/**
 * Counts the messages that Spring Integration's pollers and asynchronous channels have in
 * progress. As a post-processor it also sees the flows that are registered at run time,
 * which have no bean definitions and are offered to no adapter.
 */
final class IntegrationMessages implements BeanPostProcessor, ExecutorChannelInterceptor {

	/**
	 * How many messages each thread is handling. A nested channel makes it more than one.
	 */
	private final Map<Thread, Integer> handling = new ConcurrentHashMap<>();

	/**
	 * The threads that are polling a source, or handling what it has returned.
	 */
	private final Set<Thread> polling = ConcurrentHashMap.newKeySet();

	private final MethodInterceptor pollAdvice = this::aroundPoll;

	private final AtomicInteger endpointsSeen = new AtomicInteger();

	@Override
	public Object postProcessAfterInitialization(Object bean, String name) {
		watch(bean);
		if (bean instanceof Lifecycle) {
			this.endpointsSeen.incrementAndGet();
		}
		return bean;
	}

	void watch(Object bean) {
		if (bean instanceof ExecutorChannelInterceptorAware channel && !channel.getInterceptors().contains(this)) {
			channel.addInterceptor(this);
		}
		Object endpoint = (bean instanceof SourcePollingChannelAdapterFactoryBean factory) ? factory.getObject() : bean;
		if (endpoint instanceof SourcePollingChannelAdapter poller) {
			addAdvice(poller);
		}
	}

	private void addAdvice(SourcePollingChannelAdapter poller) {
		List<?> own = IntegrationLibrary.POLLER_ADVICE.isNullIn(poller) ? List.of()
				: IntegrationLibrary.POLLER_ADVICE.of(poller, List.class);
		if (own != null && !own.contains(this.pollAdvice)) {
			// First, so that it covers the commit of a transactional poller
			List<Advice> chain = new ArrayList<>(List.of(this.pollAdvice));
			own.forEach((advice) -> chain.add((Advice) advice));
			poller.setAdviceChain(chain);
		}
	}

	private @Nullable Object aroundPoll(MethodInvocation poll) throws Throwable {
		this.polling.add(Thread.currentThread());
		try {
			return poll.proceed();
		}
		finally {
			this.polling.remove(Thread.currentThread());
		}
	}

	@Override
	public Message<?> beforeHandle(Message<?> message, MessageChannel channel, MessageHandler handler) {
		this.handling.merge(Thread.currentThread(), 1, Integer::sum);
		return message;
	}

	@Override
	public void afterMessageHandled(Message<?> message, MessageChannel channel, MessageHandler handler,
			@Nullable Exception ex) {
		this.handling.computeIfPresent(Thread.currentThread(), (thread, count) -> (count > 1) ? count - 1 : null);
	}

	/**
	 * Return a number that changes whenever an endpoint may have been added.
	 */
	int endpointsVersion() {
		return this.endpointsSeen.get();
	}

	Stream<Thread> handlingThreads() {
		return this.handling.keySet().stream();
	}

	// A source may block in receive() until its poller is stopped
	Stream<Thread> busyPollers() {
		return this.polling.stream().filter((thread) -> !IntegrationLibrary.RECEIVING.isOnTheStackOf(thread));
	}

}
