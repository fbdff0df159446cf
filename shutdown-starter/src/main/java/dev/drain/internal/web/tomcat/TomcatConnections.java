package dev.drain.internal.web.tomcat;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.Lock;
import java.util.stream.Stream;

import org.apache.catalina.Container;
import org.apache.catalina.Service;
import org.apache.catalina.connector.Connector;
import org.apache.catalina.core.StandardContext;
import org.apache.catalina.startup.Tomcat;
import org.apache.coyote.Constants;
import org.apache.coyote.Processor;
import org.apache.coyote.RequestInfo;
import org.apache.tomcat.util.net.AbstractEndpoint;
import org.apache.tomcat.util.net.NioEndpoint.NioSocketWrapper;
import org.apache.tomcat.util.net.SocketWrapperBase;
import org.jspecify.annotations.Nullable;

import dev.drain.internal.web.Connections;

/**
 * Tomcat's connections. Spring Boot pauses the connector, which drops the requests that
 * are waiting for a thread, and leaves idle connections open until the end.
 */
public final class TomcatConnections implements Connections {

	private static final int STEADY_POLLS = 10;

	private final Tomcat tomcat;

	private final List<AbstractEndpoint<?, ?>> endpoints = new ArrayList<>();

	private final Map<AbstractEndpoint<?, ?>, Integer> keepAliveAtFirst = new HashMap<>();

	private int lastBusy;

	private int pollsWithSameCounts;

	private TomcatConnections(Tomcat tomcat) {
		this.tomcat = tomcat;
		for (Service service : tomcat.getServer().findServices()) {
			for (Connector connector : service.findConnectors()) {
				AbstractEndpoint<?, ?> endpoint = TomcatInternals.ENDPOINT.of(connector.getProtocolHandler(),
						AbstractEndpoint.class);
				if (endpoint != null) {
					this.endpoints.add(endpoint);
					this.keepAliveAtFirst.put(endpoint, endpoint.getMaxKeepAliveRequests());
				}
			}
		}
	}

	public static @Nullable Connections of(Object tomcat) {
		TomcatConnections connections = new TomcatConnections((Tomcat) tomcat);
		return connections.endpoints.isEmpty() ? null : connections;
	}

	@Override
	public void closePort() {
		for (AbstractEndpoint<?, ?> endpoint : this.endpoints) {
			endpoint.closeServerSocketGraceful();
		}
	}

	@Override
	public int closeIdle() {
		int busy = 0;
		for (AbstractEndpoint<?, ?> endpoint : this.endpoints) {
			for (SocketWrapperBase<?> socket : endpoint.getConnections()) {
				busy += isBusyElseClose(endpoint, socket) ? 1 : 0;
			}
		}
		if (busy == 0) {
			return 0;
		}
		// Every request passes through that stage, so only a lasting count is believed
		long discarding = this.endpoints.stream().mapToLong(TomcatConnections::discardingInput).sum();
		this.pollsWithSameCounts = (busy == this.lastBusy && discarding > 0) ? this.pollsWithSameCounts + 1 : 0;
		this.lastBusy = busy;
		return (this.pollsWithSameCounts > STEADY_POLLS) ? busy - (int) discarding : busy;
	}

	private boolean isBusyElseClose(AbstractEndpoint<?, ?> endpoint, SocketWrapperBase<?> socket) {
		// A thread holds this lock from reading a request to flushing its answer
		// (the getter's type differs between Tomcat 10 and 11)
		Lock lock = TomcatInternals.LOCK.of(socket, Lock.class);
		if (lock == null) {
			return false;
		}
		if (!lock.tryLock()) {
			return true;
		}
		try {
			if (socket.isClosed()) {
				return false;
			}
			Processor processor = (Processor) socket.getCurrentProcessor();
			if (processor != null && processor.isUpgrade()) {
				return hasHttp2Streams(processor);
			}
			if ((processor != null && processor.isAsync()) || isAboutToBeUsed(endpoint, socket, processor != null)) {
				return true;
			}
			// With a processor, half a request has come. It may go on, but is not
			// awaited.
			if (processor == null) {
				socket.close();
			}
			return false;
		}
		finally {
			lock.unlock();
		}
	}

	private static boolean hasHttp2Streams(Processor processor) {
		AtomicInteger streams = TomcatInternals.STREAMS.of(processor.getUpgradeToken().getHttpUpgradeHandler(),
				AtomicInteger.class);
		return streams != null && streams.get() > 0;
	}

	/**
	 * Count the threads whose answer is out, and that only read the rest of a body which
	 * nobody wanted.
	 */
	private static long discardingInput(AbstractEndpoint<?, ?> endpoint) {
		Object requests = endpoint.getHandler().getGlobal();
		synchronized (requests) {
			return Stream.ofNullable((List<?>) TomcatInternals.PROCESSORS.of(requests, List.class))
				.flatMap(List::stream)
				.filter((request) -> request instanceof RequestInfo info && info.getStage() == Constants.STAGE_ENDINPUT)
				.count();
		}
	}

	private boolean isAboutToBeUsed(AbstractEndpoint<?, ?> endpoint, SocketWrapperBase<?> socket, boolean halfRead) {
		if (!(socket instanceof NioSocketWrapper nio)) {
			return false;
		}
		if (nio.getSendfileData() != null || Connections.hasUnreadBytes(nio.getSocket().getIOChannel())) {
			return true;
		}
		long quiet = System.currentTimeMillis() - Math.max(nio.getLastRead(), nio.getLastWrite());
		// Tomcat counts this down from the maximum with each request
		boolean unused = Objects.equals(TomcatInternals.KEEP_ALIVE.of(nio, Integer.class),
				this.keepAliveAtFirst.get(endpoint));
		return !halfRead && quiet >= 0 && quiet < (unused ? FIRST_REQUEST : NEXT_REQUEST).toMillis();
	}

	@Override
	public void stopWaiting() {
		this.endpoints.forEach((endpoint) -> endpoint.setExecutorTerminationTimeoutMillis(0));
		releaseSenders();
		for (Container application : this.tomcat.getHost().findChildren()) {
			if (application instanceof StandardContext context) {
				// A servlet waits a twentieth of this at a time, and zero is for ever
				context.setUnloadDelay(20);
				for (Container servlet : context.findChildren()) {
					// StandardWrapper copies unloadDelay only in setParent()
					servlet.setParent(context);
				}
			}
		}
	}

	private void releaseSenders() {
		for (AbstractEndpoint<?, ?> endpoint : this.endpoints) {
			endpoint.getConnections()
				.stream()
				.filter((socket) -> !(socket.getCurrentProcessor() instanceof Processor processor
						&& processor.isUpgrade()))
				.filter(TomcatWrites::isBlocked)
				.forEach(TomcatWrites::fail);
		}
	}

}
