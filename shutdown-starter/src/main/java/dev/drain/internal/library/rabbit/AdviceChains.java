package dev.drain.internal.library.rabbit;

import java.util.Optional;
import java.util.stream.Stream;

import org.aopalliance.aop.Advice;

import org.springframework.amqp.rabbit.listener.AbstractMessageListenerContainer;
import org.springframework.util.ObjectUtils;

/**
 * The advice around a container's listener.
 */
final class AdviceChains {

	private AdviceChains() {
	}

	/**
	 * Add advice to a container that is about to start.
	 */
	static void add(AbstractMessageListenerContainer container, Advice advice) {
		Advice[] chain = RabbitLibrary.ADVICE.of(container, Advice[].class);
		if (chain != null && !container.isActive()) {
			container.setAdviceChain(ObjectUtils.addObjectToArray(chain, advice));
			// So that it reads the chain again as it starts
			container.shutdown();
		}
	}

	static <A extends Advice> Optional<A> find(AbstractMessageListenerContainer container, Class<A> type) {
		return Stream.ofNullable(RabbitLibrary.ADVICE.of(container, Advice[].class))
			.flatMap(Stream::of)
			.filter(type::isInstance)
			.map(type::cast)
			.findFirst();
	}

}
