package dev.drain.internal.library.axon;

import dev.drain.internal.adapter.Frame;
import dev.drain.internal.adapter.Library;
import dev.drain.internal.adapter.NamedClass;
import dev.drain.internal.adapter.ReflectedMember;

/**
 * What the starter expects of Axon.
 */
final class AxonLibrary extends Library {

	static final NamedClass BEAN = new NamedClass("org.axonframework.spring.config.SpringAxonConfiguration");

	static final Frame HANDLER = new Frame("org.axonframework.eventhandling.AbstractEventProcessor",
			"processInUnitOfWork");

	static final ReflectedMember CONFIGURATION = new ReflectedMember("Configuration getObject()",
			"org.axonframework.spring.config.SpringAxonConfiguration");

	static final ReflectedMember PROCESSING = new ReflectedMember(
			"EventProcessingConfiguration eventProcessingConfiguration()", "org.axonframework.config.Configuration");

	static final ReflectedMember PROCESSORS = new ReflectedMember("Map eventProcessors()",
			"org.axonframework.config.EventProcessingConfiguration");

	static final ReflectedMember ACTIVE_THREADS = new ReflectedMember("int activeProcessorThreads()",
			"org.axonframework.eventhandling.TrackingEventProcessor");

	static final ReflectedMember END_TRACKING = new ReflectedMember("void setShutdownState()",
			"org.axonframework.eventhandling.TrackingEventProcessor");

	static final ReflectedMember CAPACITY = new ReflectedMember("int maxCapacity()",
			"org.axonframework.eventhandling.StreamingEventProcessor");

	static final ReflectedMember SHUT_DOWN = new ReflectedMember("Future shutdownAsync()",
			"org.axonframework.eventhandling.EventProcessor");

	AxonLibrary() {
		super("Axon", BEAN);
		isIn("org.axonframework");
		isTestedWith("axon-spring", "4.13", "4.13");
	}

}
