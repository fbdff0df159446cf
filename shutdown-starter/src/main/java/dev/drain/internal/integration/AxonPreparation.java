package dev.drain.internal.integration;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;

import dev.drain.internal.support.Poll;
import dev.drain.internal.support.ReflectedMember;

/**
 * Stops Axon's streaming processors after the batch in progress. A tracking processor's
 * own stop interrupts its handler after 5 s, and the default error handler then skips the
 * event.
 */
final class AxonPreparation implements Preparation {

	private static final ReflectedMember CONFIGURATION = new ReflectedMember("Configuration getObject()",
			"org.axonframework.spring.config.SpringAxonConfiguration");

	private static final ReflectedMember PROCESSING = new ReflectedMember(
			"EventProcessingConfiguration eventProcessingConfiguration()", "org.axonframework.config.Configuration");

	private static final ReflectedMember PROCESSORS = new ReflectedMember("Map eventProcessors()",
			"org.axonframework.config.EventProcessingConfiguration");

	private static final ReflectedMember ACTIVE_THREADS = new ReflectedMember("int activeProcessorThreads()",
			"org.axonframework.eventhandling.TrackingEventProcessor");

	private static final ReflectedMember END_TRACKING = new ReflectedMember("void setShutdownState()",
			"org.axonframework.eventhandling.TrackingEventProcessor");

	private static final ReflectedMember CAPACITY = new ReflectedMember("int maxCapacity()",
			"org.axonframework.eventhandling.StreamingEventProcessor");

	private static final ReflectedMember SHUT_DOWN = new ReflectedMember("Future shutdownAsync()",
			"org.axonframework.eventhandling.EventProcessor");

	@Override
	public List<ReflectedMember> members() {
		return List.of(CONFIGURATION, PROCESSING, PROCESSORS, ACTIVE_THREADS, END_TRACKING, CAPACITY, SHUT_DOWN);
	}

	@Override
	public void run(Object bean, AdapterSupport support) throws InterruptedException, ExecutionException {
		Object processing = PROCESSING.require(CONFIGURATION.require(bean, Object.class), Object.class);
		List<Object> tracking = new ArrayList<>();
		List<Future<?>> stops = new ArrayList<>();
		for (Object processor : PROCESSORS.require(processing, Map.class).values()) {
			if (END_TRACKING.isIn(processor)) {
				END_TRACKING.call(processor);
				tracking.add(processor);
			}
			// Only a streaming processor has a capacity
			else if (CAPACITY.isIn(processor)) {
				stops.add(SHUT_DOWN.require(processor, Future.class));
			}
		}
		Poll.whileTrue(
				() -> tracking.stream().anyMatch((processor) -> ACTIVE_THREADS.require(processor, Integer.class) > 0));
		for (Future<?> stop : stops) {
			stop.get();
		}
	}

}
