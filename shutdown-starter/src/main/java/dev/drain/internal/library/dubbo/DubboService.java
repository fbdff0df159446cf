package dev.drain.internal.library.dubbo;

import java.util.List;
import java.util.Map;
import java.util.Objects;

import dev.drain.internal.adapter.AdapterSupport;
import dev.drain.internal.adapter.LibraryDrainable;

/**
 * Withdraws a service. It first does what Dubbo's shutdown hook does at the signal on
 * plain Spring Boot, since hooks now start later: tells the clients to prefer other
 * instances, and starts the one clock that all of Dubbo's waits share. Both affect the
 * whole JVM.
 * <p>
 * It also keeps the service exported within the JVM, since a call, a request or a task in
 * progress may use it.
 */
final class DubboService extends LibraryDrainable {

	DubboService(String name, Object bean, AdapterSupport support) {
		super(name, bean, Moment.WITH_THE_INTAKE, DubboLibrary.HANDLER, support);
	}

	@Override
	protected void stop() {
		if (this.support.isProcessEnding()) {
			prepare(this.bean);
		}
		// This leaves the connections open for the answers
		DubboLibrary.UNEXPORT.call(this.bean);
	}

	private static void prepare(Object service) {
		Object application = DubboLibrary.APPLICATION.require(service, Object.class);
		int wait = (Integer) Objects.requireNonNull(DubboLibrary.WAIT.call(null, application));
		DubboLibrary.SET_DEADLINE.call(null, System.currentTimeMillis() + wait);
		if (DubboLibrary.SERVERS.call(null,
				DubboLibrary.FRAMEWORK.require(application, Object.class)) instanceof List<?> servers) {
			servers.forEach(DubboLibrary.READ_ONLY::call);
		}
		// unexport() ends only the exporters that are listed here
		for (Object exporters : DubboLibrary.EXPORTERS.require(service, Map.class).values()) {
			((List<?>) exporters).removeIf((exporter) -> "injvm"
				.equals(DubboLibrary.PROTOCOL.call(DubboLibrary.URL.call(DubboLibrary.INVOKER.call(exporter)))));
		}
	}

}
