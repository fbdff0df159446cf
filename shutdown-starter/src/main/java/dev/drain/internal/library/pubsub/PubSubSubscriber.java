package dev.drain.internal.library.pubsub;

import java.lang.reflect.Method;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;

import org.jspecify.annotations.Nullable;

import org.springframework.aop.support.AopUtils;

import dev.drain.internal.adapter.AdapterSupport;
import dev.drain.internal.adapter.LibraryDrainable;
import dev.drain.internal.adapter.OwnLimit;

/**
 * A Pub/Sub subscriber that is stopping still handles all that it has fetched, which is
 * up to 1,000 messages. This has it reject those that have not started, so that the
 * server gives them to another instance. Its own {@code NACK_IMMEDIATELY} would reject
 * the messages in progress too.
 */
final class PubSubSubscriber extends LibraryDrainable {

	private static final int ADAPTER_PHASE = Integer.MAX_VALUE / 2;

	PubSubSubscriber(String name, Object bean, AdapterSupport support) {
		super(name, bean, Moment.AFTER_THE_REQUESTS, ADAPTER_PHASE,
				PubSubLibrary.ADAPTER.isInstance(bean) ? PubSubLibrary.HANDLER : null, support);
	}

	@Override
	protected void stop() throws Exception {
		List<?> connections = connections();
		boolean hadMessages = hasMessages(connections);
		Duration limit = ownLimit();
		OwnLimit own = new OwnLimit(limit.toMillis());
		// Before the stop, whose own tasks would pass for other work
		hasOtherWorkEnded(PubSubLibrary.DELIVERY);
		connections.forEach(this::stop);
		if (PubSubLibrary.SUBSCRIBER.isInstance(this.bean)) {
			PubSubLibrary.STOP.call(this.bean);
		}
		super.stop();
		own.await(() -> !hasMessages(connections), () -> limit.isZero() ? hadMessages : hasMessages(connections));
		own.assertNothingWasCut("The subscriber", "SubscriberShutdownSettings");
	}

	private void stop(Object connection) {
		Object dispatcher = PubSubLibrary.DISPATCHER.require(connection, Object.class);
		PubSubLibrary.RECEIVER.intercept(dispatcher, "receiveMessage", this::receive);
		PubSubLibrary.RECEIVER_WITH_RESPONSE.intercept(dispatcher, "receiveMessage", this::receive);
		// The subscriber stops them one by one, and each stop waits for its messages. The
		// others would go on fetching meanwhile, and get the rejected messages back.
		this.support.spawn("drain-stop-pubsub", () -> PubSubLibrary.STOP.call(connection));
	}

	private static boolean hasMessages(List<?> connections) {
		return connections.stream()
			.map(PubSubLibrary.DISPATCHER::of)
			.anyMatch((dispatcher) -> PubSubLibrary.PENDING.of(dispatcher) instanceof Map<?, ?> pending
					&& !pending.isEmpty());
	}

	/**
	 * Return how long the subscriber's own stop waits before it rejects the messages in
	 * progress.
	 */
	private Duration ownLimit() {
		if ("NACK_IMMEDIATELY".equals(String.valueOf(PubSubLibrary.SHUTDOWN_MODE.of(settings())))) {
			return Duration.ZERO;
		}
		Duration timeout = PubSubLibrary.SHUTDOWN_TIMEOUT.of(settings(), Duration.class);
		// It keeps the last second for sending the rejections
		return (timeout == null || timeout.isNegative()) ? OwnLimit.LIFTED
				: Duration.ofMillis(Math.max(timeout.toMillis() - 1000, 0));
	}

	@Override
	public Duration configuredDrainWait() {
		return ownLimit().equals(OwnLimit.LIFTED) ? Duration.ZERO : ownLimit();
	}

	private @Nullable Object settings() {
		return PubSubLibrary.SHUTDOWN_SETTINGS.of(subscriber());
	}

	// Other work may be waiting for a message that has been fetched
	private @Nullable Object receive(Object receiver, Method method, Object[] arguments) throws Throwable {
		if (!hasOtherWorkEnded(PubSubLibrary.DELIVERY)) {
			return AopUtils.invokeJoinpointUsingReflection(receiver, method, arguments);
		}
		return (PubSubLibrary.REJECT.isIn(arguments[1]) ? PubSubLibrary.REJECT : PubSubLibrary.REJECT_WITH_RESPONSE)
			.call(arguments[1]);
	}

	// The adapter's stop does not wait for the subscriber, which sends the last acks
	@Override
	public int remaining() {
		return "STOPPING".equals(String.valueOf(PubSubLibrary.STATE.of(subscriber()))) ? 1 : 0;
	}

	// The bean is a subscriber, or a channel adapter that has one once it is started
	private @Nullable Object subscriber() {
		return PubSubLibrary.SUBSCRIBER.isInstance(this.bean) ? this.bean
				: PubSubLibrary.ADAPTERS_SUBSCRIBER.of(this.bean);
	}

	private List<?> connections() {
		List<?> connections = Objects.requireNonNullElse(PubSubLibrary.CONNECTIONS.of(subscriber(), List.class),
				List.of());
		synchronized (connections) {
			return List.copyOf(connections);
		}
	}

}
