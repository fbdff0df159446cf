package dev.drain.internal.integration;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

import dev.drain.internal.support.Internals;
import dev.drain.internal.support.Poll;

/**
 * What the rows of the {@link LibraryTable} do ahead of a stop, where a
 * {@link MemberPath} cannot say it.
 */
final class Preparations {

	private Preparations() {
	}

	/**
	 * RocketMQ's stop works on fetched messages for a time, and then drops the rest and
	 * interrupts the listeners. This does the same but for the interrupt. The committed
	 * offset never passes a dropped message.
	 */
	static void finishRocketMqMessages(Object container, AdapterSupport support) throws Exception {
		Object consumer = Internals.ROCKETMQ_CONSUMER.require(container, Object.class);
		Object client = Internals.ROCKETMQ_CLIENT.require(consumer, Object.class);
		Object service = Internals.ROCKETMQ_SERVICE.call(client);
		if (service == null) {
			// The consumer never started
			return;
		}
		Internals field = Internals.ROCKETMQ_ORDERLY_POOL.member().isIn(service) ? Internals.ROCKETMQ_ORDERLY_POOL
				: Internals.ROCKETMQ_CONCURRENT_POOL;
		ThreadPoolExecutor pool = field.require(service, ThreadPoolExecutor.class);
		pool.shutdown();
		pool.awaitTermination(Internals.ROCKETMQ_WAIT.require(consumer, Long.class), TimeUnit.MILLISECONDS);
		pool.getQueue().clear();
		Map<?, ?> queues = Internals.ROCKETMQ_QUEUES.require(Internals.ROCKETMQ_REBALANCE.require(client, Object.class),
				Map.class);
		do {
			// An orderly listener goes on while this local flag is set. The lock on the
			// broker is held until the stop.
			queues.values().forEach((queue) -> Internals.ROCKETMQ_SET_LOCKED.call(queue, false));
		}
		while (!pool.awaitTermination(100, TimeUnit.MILLISECONDS));
	}

	/**
	 * Do what Dubbo's shutdown hook does at the signal on plain Spring Boot, since hooks
	 * now start later: tell the clients to prefer other instances, and start the one
	 * clock that all of Dubbo's waits share. Both affect the whole JVM.
	 */
	static void beginDubboShutdown(Object service, AdapterSupport support) {
		if (!support.isProcessEnding()) {
			return;
		}
		Object application = Internals.DUBBO_APPLICATION.require(service, Object.class);
		int wait = (Integer) Objects.requireNonNull(Internals.DUBBO_WAIT.call(null, application));
		Internals.DUBBO_SET_DEADLINE.call(null, System.currentTimeMillis() + wait);
		Object framework = Internals.DUBBO_FRAMEWORK.require(application, Object.class);
		if (Internals.DUBBO_SERVERS.call(null, framework) instanceof List<?> servers) {
			servers.forEach(Internals.DUBBO_READ_ONLY::call);
		}
		keepServingThisJvm(service);
	}

	// A call, a request or a task in progress may use the application's own services
	private static void keepServingThisJvm(Object service) {
		for (Object exporters : Internals.DUBBO_EXPORTERS.require(service, Map.class).values()) {
			((List<?>) exporters).removeIf((exporter) -> "injvm"
				.equals(Internals.DUBBO_PROTOCOL.of(Internals.DUBBO_URL.of(Internals.DUBBO_INVOKER.of(exporter)))));
		}
	}

	/**
	 * Stop Axon's streaming processors after the batch in progress. A tracking
	 * processor's own stop interrupts its handler after 5 s, and the default error
	 * handler then skips the event.
	 */
	static void stopAxonProcessors(Object configuration, AdapterSupport support) throws Exception {
		Object processing = Internals.AXON_PROCESSING.call(Internals.AXON_CONFIGURATION.call(configuration));
		Map<?, ?> processors = Internals.AXON_PROCESSORS.require(Objects.requireNonNull(processing), Map.class);
		List<Object> tracking = new ArrayList<>();
		List<Future<?>> stops = new ArrayList<>();
		for (Object processor : processors.values()) {
			if (Internals.AXON_ACTIVE_THREADS.member().isIn(processor)) {
				Internals.AXON_END_TRACKING.call(processor);
				tracking.add(processor);
			}
			// Only a streaming processor has a capacity
			else if (Internals.AXON_CAPACITY.member().isIn(processor)) {
				stops.add(Internals.AXON_SHUT_DOWN.require(processor, Future.class));
			}
		}
		Poll.whileTrue(() -> tracking.stream()
			.anyMatch((processor) -> Internals.AXON_ACTIVE_THREADS.require(processor, Integer.class) > 0));
		for (Future<?> stop : stops) {
			stop.get();
		}
	}

}
