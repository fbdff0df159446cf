package dev.drain.internal.library.axon;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;

import dev.drain.internal.adapter.AdapterSupport;
import dev.drain.internal.adapter.LibraryDrainable;

/**
 * Stops Axon's streaming processors after the batch in progress. A tracking processor's
 * own stop interrupts its handler after 5 s, and the default error handler then skips the
 * event.
 */
final class AxonProcessors extends LibraryDrainable {

	AxonProcessors(String name, Object bean, AdapterSupport support) {
		super(name, bean, Moment.AFTER_THE_WORKERS, AxonLibrary.HANDLER, support);
	}

	@Override
	protected void stop() throws Exception {
		Object processing = AxonLibrary.PROCESSING.require(AxonLibrary.CONFIGURATION.require(this.bean, Object.class),
				Object.class);
		List<Object> tracking = new ArrayList<>();
		List<Future<?>> stops = new ArrayList<>();
		for (Object processor : AxonLibrary.PROCESSORS.require(processing, Map.class).values()) {
			if (AxonLibrary.END_TRACKING.isIn(processor)) {
				AxonLibrary.END_TRACKING.call(processor);
				tracking.add(processor);
			}
			// Only a streaming processor has a capacity
			else if (AxonLibrary.CAPACITY.isIn(processor)) {
				stops.add(AxonLibrary.SHUT_DOWN.require(processor, Future.class));
			}
		}
		this.support.awaitWhile(() -> tracking.stream()
			.anyMatch((processor) -> AxonLibrary.ACTIVE_THREADS.require(processor, Integer.class) > 0));
		for (Future<?> stop : stops) {
			stop.get();
		}
		super.stop();
	}

}
