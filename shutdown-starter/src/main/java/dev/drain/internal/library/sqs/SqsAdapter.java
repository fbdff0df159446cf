package dev.drain.internal.library.sqs;

import java.time.Duration;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

import io.awspring.cloud.sqs.listener.AbstractMessageListenerContainer;
import io.awspring.cloud.sqs.listener.MessageListenerContainer;
import io.awspring.cloud.sqs.listener.MessageListenerContainerRegistry;
import org.jspecify.annotations.Nullable;

import org.springframework.context.SmartLifecycle;

import dev.drain.DrainAdapter;
import dev.drain.Drainable;
import dev.drain.internal.adapter.AdapterSupport;
import dev.drain.internal.adapter.ConsumerThread;
import dev.drain.internal.adapter.ListenerIntake;

/**
 * The SQS listener containers of Spring Cloud AWS. Left alone they hold the port open as
 * they stop, cut a message after 20 seconds, and drop their last acknowledgements.
 */
final class SqsAdapter implements DrainAdapter {

	private final Map<Object, SqsMessages<?>> watched = new ConcurrentHashMap<>();

	private final AdapterSupport support;

	SqsAdapter(AdapterSupport support) {
		this.support = support;
	}

	@Override
	public @Nullable Drainable adapt(String name, Object bean) {
		if (!(bean instanceof MessageListenerContainerRegistry || bean instanceof MessageListenerContainer)) {
			return null;
		}
		return new ListenerIntake("sqsListeners", (SmartLifecycle) bean, MessageListenerContainer.DEFAULT_PHASE,
				this.support) {

			@Override
			protected void stop() throws Exception {
				for (Object candidate : containersOf(bean)) {
					if (candidate instanceof MessageListenerContainer<?> container && container.isRunning()
							&& !SqsAdapter.this.watched.containsKey(container)) {
						reportUnseen(
								"the messages of the SQS listener " + container.getId()
										+ ", which was added after start-up",
								"Declare it with @SqsListener, or as a bean");
					}
				}
				stopEach(messagesOf(bean), SqsMessages::stop);
				super.stop();
			}

			@Override
			protected Stream<ConsumerThread> consumerThreads() {
				return messagesOf(bean).stream()
					.flatMap((messages) -> messages.threads().stream())
					.distinct()
					.map((thread) -> new ConsumerThread(thread, SqsLibrary.LISTENER));
			}

			@Override
			public int remaining() {
				return messagesOf(bean).stream().mapToInt(SqsMessages::inProgress).sum();
			}

			@Override
			public Duration configuredDrainWait() {
				return messagesOf(bean).stream()
					.map(SqsMessages::configuredWait)
					.max(Comparator.naturalOrder())
					.orElse(Duration.ZERO);
			}

		};
	}

	@Override
	public void beforeStart(Object bean) {
		for (Object candidate : containersOf(bean)) {
			if (candidate instanceof AbstractMessageListenerContainer<?, ?, ?> container && !container.isRunning()) {
				this.watched.computeIfAbsent(container, (key) -> SqsMessages.watch(container, this.support));
			}
		}
	}

	private List<SqsMessages<?>> messagesOf(Object bean) {
		return containersOf(bean).stream().<SqsMessages<?>>map(this.watched::get).filter(Objects::nonNull).toList();
	}

	private static Collection<?> containersOf(Object bean) {
		return (bean instanceof MessageListenerContainerRegistry registry) ? registry.getListenerContainers()
				: List.of(bean);
	}

}
