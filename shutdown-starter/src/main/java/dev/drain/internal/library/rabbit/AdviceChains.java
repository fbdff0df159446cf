package dev.drain.internal.library.rabbit;

import java.util.Optional;
import java.util.stream.Stream;

import org.aopalliance.aop.Advice;

import org.springframework.amqp.rabbit.listener.AbstractMessageListenerContainer;

/**
 * The advice around a container's listener.
 */
final class AdviceChains {

	private AdviceChains() {
	}

	/**
	 * Add advice to a container that is about to start. The gate comes first, or the
	 * application's own advice would take a message that it keeps back for handled.
	 */
	static void add(AbstractMessageListenerContainer container, RabbitGate gate, Advice... last) {
		Advice[] own = RabbitLibrary.ADVICE.of(container, Advice[].class);
		if (own != null && !container.isActive()) {
			container
				.setAdviceChain(Stream.of(new Advice[] { gate }, own, last).flatMap(Stream::of).toArray(Advice[]::new));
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
