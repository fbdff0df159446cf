package dev.drain.internal.integration;

import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

import org.jspecify.annotations.Nullable;

import org.springframework.aop.support.AopUtils;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.integration.channel.AbstractMessageChannel;
import org.springframework.integration.channel.ExecutorChannelInterceptorAware;
import org.springframework.integration.channel.QueueChannel;
import org.springframework.integration.endpoint.AbstractEndpoint;
import org.springframework.integration.endpoint.AbstractPollingEndpoint;
import org.springframework.integration.endpoint.MessageProducerSupport;
import org.springframework.integration.endpoint.PollingConsumer;
import org.springframework.integration.endpoint.SourcePollingChannelAdapter;
import org.springframework.integration.store.MessageGroupQueue;
import org.springframework.messaging.Message;
import org.springframework.messaging.MessageChannel;
import org.springframework.messaging.MessageHandler;
import org.springframework.messaging.support.ExecutorChannelInterceptor;

import dev.drain.DrainAdapter;
import dev.drain.DrainBacklog;
import dev.drain.Drainable;
import dev.drain.internal.engine.Engine;
import dev.drain.internal.support.Internals;
import dev.drain.internal.support.Poll;

/**
 * Spring Integration, which would drop what its channels hold. What brings messages in is
 * stopped, and the rest runs until the channels are empty.
 */
public final class IntegrationFlowsAdapter implements DrainAdapter, ExecutorChannelInterceptor {

	private static final String NAME = "integrationFlows";

	/**
	 * The sources in Spring Integration's modules. Those in its core call the
	 * application, which may be handing on what requests have left in memory.
	 */
	private static final Pattern OUTSIDE = Pattern
		.compile("org\\.springframework\\.integration\\.(?!config|dsl|endpoint).*");

	/**
	 * The inbound adapters that bring the events and replies of other work.
	 */
	private static final Pattern SERVING = Pattern.compile("org\\.springframework\\.integration\\.(event|ip)\\..*");

	/**
	 * Each thread, once for every message that it is handling.
	 */
	private final Queue<Thread> handling = new ConcurrentLinkedQueue<>();

	private final AtomicBoolean found = new AtomicBoolean();

	private final Engine engine;

	private final ListableBeanFactory beanFactory;

	public IntegrationFlowsAdapter(Engine engine, ListableBeanFactory beanFactory) {
		this.engine = engine;
		this.beanFactory = beanFactory;
	}

	@Override
	public @Nullable Drainable adapt(String name, Object bean) {
		if (bean instanceof ExecutorChannelInterceptorAware channel && !channel.getInterceptors().contains(this)) {
			channel.addInterceptor(this);
		}
		// One member stands for all flows. Any of their beans may be lazy, so it is the
		// first.
		return (bean instanceof AbstractMessageChannel && !this.found.getAndSet(true)) ? new Flows() : null;
	}

	@Override
	public Message<?> beforeHandle(Message<?> message, MessageChannel channel, MessageHandler handler) {
		this.handling.add(Thread.currentThread());
		return message;
	}

	@Override
	public void afterMessageHandled(Message<?> message, MessageChannel channel, MessageHandler handler,
			@Nullable Exception ex) {
		this.handling.remove(Thread.currentThread());
	}

	private static @Nullable QueueChannel queueInMemory(AbstractEndpoint endpoint) {
		return (endpoint instanceof PollingConsumer consumer
				&& consumer.getInputChannel() instanceof QueueChannel channel
				&& !(Internals.CHANNEL_QUEUE.of(channel) instanceof MessageGroupQueue)) ? channel : null;
	}

	private final class Flows extends LibraryWork {

		/**
		 * Read as the drain begins, since beans cannot be looked up to its end.
		 */
		private volatile @Nullable List<AbstractEndpoint> atTheSignal;

		Flows() {
			super(NAME, SourcePollingChannelAdapter.class.getName() + ".handleMessage",
					IntegrationFlowsAdapter.this.engine);
		}

		@Override
		public String drainName(String beanName) {
			return NAME;
		}

		private List<AbstractEndpoint> endpoints() {
			return Objects.requireNonNullElseGet(this.atTheSignal,
					() -> List.copyOf(IntegrationFlowsAdapter.this.beanFactory
						.getBeansOfType(AbstractEndpoint.class, false, false)
						.values()));
		}

		private Stream<QueueChannel> queues() {
			return endpoints().stream()
				.filter(AbstractEndpoint::isRunning)
				.map(IntegrationFlowsAdapter::queueInMemory)
				.filter(Objects::nonNull)
				.distinct();
		}

		@Override
		public boolean needsPeriodicTasks() {
			return queues().findAny().isPresent();
		}

		// To stop a poller would interrupt the message that it has in hand
		@Override
		public void stopIntake() {
			this.atTheSignal = endpoints();
			for (AbstractEndpoint endpoint : endpoints()) {
				if (endpoint instanceof SourcePollingChannelAdapter poller
						&& OUTSIDE.matcher(AopUtils.getTargetClass(poller.getMessageSource()).getName()).matches()) {
					poller.setMaxMessagesPerPoll(0);
				}
			}
		}

		@Override
		public void drain(Duration timeLeft) throws InterruptedException {
			for (AbstractEndpoint endpoint : endpoints()) {
				if (endpoint instanceof AbstractPollingEndpoint poller && queueInMemory(poller) == null) {
					poller.setMaxMessagesPerPoll(0);
				}
				else if (endpoint instanceof MessageProducerSupport
						&& !SERVING.matcher(endpoint.getClass().getName()).matches()) {
					endpoint.stop();
				}
			}
			awaitWorking();
			while (remaining() > 0) {
				Poll.whileTrue(() -> remaining() > 0);
				// An executor's next message shows only once its thread has begun on it
				Thread.sleep(20);
			}
		}

		@Override
		public boolean needsDraining(int left) {
			return remaining() > 0;
		}

		@Override
		public int remaining() {
			return queues().mapToInt(QueueChannel::getQueueSize).sum() + handlers().size();
		}

		private List<Thread> handlers() {
			return IntegrationFlowsAdapter.this.handling.stream()
				.filter((thread) -> !engine().callers().include(thread))
				.distinct()
				.toList();
		}

		@Override
		public DrainBacklog drainBacklog() {
			List<Thread> working = Stream.concat(working().stream(), handlers().stream()).distinct().toList();
			String queued = queues().filter((queue) -> queue.getQueueSize() > 0)
				.map((queue) -> ", " + queue.getQueueSize() + " in " + queue.getComponentName())
				.collect(Collectors.joining());
			return new DrainBacklog(Math.max(remaining(), 1), "has " + working.size() + " in hand" + queued, working);
		}

		@Override
		public void onDrainGivenUp(boolean dropWork) {
			if (dropWork) {
				queues().forEach(QueueChannel::clear);
				engine().callers().interruptOthers(drainBacklog().threads());
			}
		}

	}

}
