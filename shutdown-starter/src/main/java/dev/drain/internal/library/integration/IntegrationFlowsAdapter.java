package dev.drain.internal.library.integration;

import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

import org.jspecify.annotations.Nullable;

import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.context.Lifecycle;
import org.springframework.context.SmartLifecycle;
import org.springframework.integration.channel.AbstractMessageChannel;
import org.springframework.integration.channel.QueueChannel;
import org.springframework.integration.endpoint.AbstractEndpoint;
import org.springframework.integration.endpoint.AbstractPollingEndpoint;
import org.springframework.integration.endpoint.MessageProducerSupport;
import org.springframework.integration.endpoint.PollingConsumer;
import org.springframework.integration.gateway.MessagingGatewaySupport;
import org.springframework.integration.store.MessageGroupQueue;

import dev.drain.DrainAdapter;
import dev.drain.DrainBacklog;
import dev.drain.Drainable;
import dev.drain.internal.adapter.AdapterSupport;
import dev.drain.internal.adapter.ContainerOwner;
import dev.drain.internal.adapter.HeldContainers;
import dev.drain.internal.adapter.LibraryAdapter;

/**
 * Spring Integration, which would drop what its channels hold. What brings messages in is
 * stopped, and the rest runs until the channels are empty.
 */
final class IntegrationFlowsAdapter implements DrainAdapter {

	private static final String NAME = "integrationFlows";

	private static final int INBOUND_ADAPTER_PHASE = Integer.MAX_VALUE / 2;

	private static final int GATEWAY_PHASE = 0;

	/**
	 * The inbound adapters that bring the events and replies of other work.
	 */
	private static final Pattern SERVING = Pattern.compile("org\\.springframework\\.integration\\.(event|ip)\\..*");

	private final AtomicBoolean found = new AtomicBoolean();

	private final AdapterSupport support;

	private final ListableBeanFactory beanFactory;

	private final ObjectProvider<DrainAdapter> adapters;

	private final IntegrationMessages messages;

	private final Flows flows;

	IntegrationFlowsAdapter(AdapterSupport support, ListableBeanFactory beanFactory, IntegrationMessages messages) {
		this.support = support;
		this.beanFactory = beanFactory;
		this.adapters = beanFactory.getBeanProvider(DrainAdapter.class);
		this.messages = messages;
		this.flows = new Flows(new HeldContainers(NAME, this::inboundContainers, this.adapters, support));
	}

	@Override
	public @Nullable Drainable adapt(String name, Object bean) {
		// Again, since the application may have replaced its interceptors or its advice
		this.messages.watch(bean);
		Lifecycle container = BrokerEndpoints.containerOf(bean);
		if (container != null) {
			LibraryAdapter.listenersAmong(this.adapters).forEach((adapter) -> adapter.beforeStart(container));
		}
		if (container != null && bean instanceof SmartLifecycle owner && !hasDefaultPhase(owner)) {
			HeldContainers containers = new HeldContainers(name, () -> List.of(container), this.adapters, this.support);
			return new ContainerOwner(name, owner, containers, this.support);
		}
		// One member stands for all flows. Any of their beans may be lazy, so it is the
		// first.
		return (bean instanceof AbstractMessageChannel && !this.found.getAndSet(true)) ? this.flows : null;
	}

	private static boolean hasDefaultPhase(SmartLifecycle endpoint) {
		return (endpoint instanceof MessageProducerSupport && endpoint.getPhase() == INBOUND_ADAPTER_PHASE)
				|| (endpoint instanceof MessagingGatewaySupport && endpoint.getPhase() == GATEWAY_PHASE);
	}

	private Collection<Lifecycle> inboundContainers() {
		return this.flows.endpoints()
			.stream()
			.filter(IntegrationFlowsAdapter::hasDefaultPhase)
			.map(BrokerEndpoints::containerOf)
			.filter(Objects::nonNull)
			.toList();
	}

	private static @Nullable QueueChannel queueInMemory(AbstractEndpoint endpoint) {
		return (endpoint instanceof PollingConsumer consumer
				&& consumer.getInputChannel() instanceof QueueChannel channel
				&& !(IntegrationLibrary.CHANNEL_QUEUE.of(channel) instanceof MessageGroupQueue)) ? channel : null;
	}

	// One that has an adapter, as Pub/Sub's has, is stopped by that
	private boolean isOtherInboundAdapter(AbstractEndpoint endpoint) {
		return endpoint instanceof MessageProducerSupport && hasDefaultPhase(endpoint)
				&& !SERVING.matcher(endpoint.getClass().getName()).matches()
				&& BrokerEndpoints.containerOf(endpoint) == null
				&& (endpoint instanceof Drainable || !this.support.isAwaited(endpoint.getBeanName()));
	}

	private final class Flows implements Drainable {

		private final HeldContainers containers;

		private volatile List<AbstractEndpoint> endpoints = List.of();

		private volatile int endpointsVersion = -1;

		private volatile boolean draining;

		Flows(HeldContainers containers) {
			this.containers = containers;
		}

		// Beans cannot be looked up to the end of a drain
		private List<AbstractEndpoint> endpoints() {
			if (!this.draining && this.endpointsVersion != IntegrationFlowsAdapter.this.messages.endpointsVersion()) {
				findEndpoints();
			}
			return this.endpoints;
		}

		private void findEndpoints() {
			int version = IntegrationFlowsAdapter.this.messages.endpointsVersion();
			this.endpoints = List
				.copyOf(IntegrationFlowsAdapter.this.beanFactory.getBeansOfType(AbstractEndpoint.class, false, false)
					.values());
			this.endpointsVersion = version;
		}

		private Stream<QueueChannel> queues() {
			return endpoints().stream()
				.filter(AbstractEndpoint::isRunning)
				.map(IntegrationFlowsAdapter::queueInMemory)
				.filter(Objects::nonNull)
				.distinct();
		}

		@Override
		public String drainName(String beanName) {
			return NAME;
		}

		@Override
		public Duration configuredDrainWait() {
			return this.containers.configuredWait();
		}

		@Override
		public boolean needsPeriodicTasks() {
			return queues().findAny().isPresent();
		}

		@Override
		public void stopIntake() {
			findEndpoints();
			this.draining = true;
		}

		@Override
		public void drain(Duration timeLeft) throws InterruptedException {
			for (AbstractEndpoint endpoint : endpoints()) {
				if (endpoint instanceof AbstractPollingEndpoint poller && queueInMemory(poller) == null) {
					// To stop it would interrupt the message in progress
					poller.setMaxMessagesPerPoll(0);
				}
			}
			List<AbstractEndpoint> inbound = endpoints().stream()
				.filter(IntegrationFlowsAdapter.this::isOtherInboundAdapter)
				.toList();
			CountDownLatch stopped = new CountDownLatch(inbound.size());
			inbound.forEach((endpoint) -> endpoint.stop(stopped::countDown));
			try {
				// Spring stops their endpoints later, when there is nothing left to cut
				this.containers.drain();
			}
			finally {
				stopped.await();
				awaitEmptyChannels();
			}
		}

		private void awaitEmptyChannels() throws InterruptedException {
			while (remaining() > 0) {
				IntegrationFlowsAdapter.this.support.awaitWhile(() -> remaining() > 0);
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
			return queues().mapToInt(QueueChannel::getQueueSize).sum() + busyThreads().size();
		}

		// Stacks are read only in a drain, and not for each scrape
		private List<Thread> busyThreads() {
			IntegrationMessages messages = IntegrationFlowsAdapter.this.messages;
			Stream<Thread> inbound = this.draining
					? Stream.concat(messages.busyPollers(), this.containers.busyThreads().stream()) : Stream.empty();
			return Stream.concat(messages.handlingThreads(), inbound)
				.filter((thread) -> !IntegrationFlowsAdapter.this.support.isCaller(thread))
				.distinct()
				.toList();
		}

		@Override
		public DrainBacklog drainBacklog() {
			List<Thread> busy = busyThreads();
			String queued = queues().filter((queue) -> queue.getQueueSize() > 0)
				.map((queue) -> ", " + queue.getQueueSize() + " in " + queue.getComponentName())
				.collect(Collectors.joining());
			return new DrainBacklog(Math.max(remaining(), 1), "has " + busy.size() + " in progress" + queued, busy);
		}

		@Override
		public void onDrainGivenUp(boolean dropWork) {
			if (dropWork) {
				queues().forEach(QueueChannel::clear);
			}
		}

	}

}
