package dev.drain.internal.web.servlet;

import java.util.Map;
import java.util.Objects;

import org.jspecify.annotations.Nullable;

import dev.drain.internal.web.ConnectionDeadlines;
import dev.drain.internal.web.jetty.JettyConnections;
import dev.drain.internal.web.jetty.JettyInternals;
import dev.drain.internal.web.tomcat.TomcatInternals;
import dev.drain.internal.web.tomcat.TomcatWrites;

/**
 * What the WebSocket API does not offer, from inside Tomcat and Jetty. On another
 * container a client that does not read is merely no longer waited for.
 */
final class ContainerSocket {

	private final Object session;

	private final @Nullable Object tomcat;

	private final @Nullable Object jetty;

	ContainerSocket(Object session) {
		this.session = session;
		this.tomcat = TomcatInternals.WS_REMOTE.of(session);
		this.jetty = JettyInternals.WS_CORE.of(session);
	}

	/**
	 * Return a number that changes whenever the client has taken more bytes.
	 */
	long writeMark() {
		Long mark = (this.tomcat != null) ? TomcatInternals.LAST_WRITE.of(tomcatSocket(), Long.class)
				: JettyInternals.WS_BYTES.of(JettyInternals.WS_CONNECTION.of(this.jetty), Long.class);
		return Objects.requireNonNullElse(mark, 0L);
	}

	boolean isWriteBlocked() {
		if (this.tomcat != null) {
			return TomcatWrites.isBlocked(tomcatSocket());
		}
		return this.jetty != null && JettyConnections.isWriteBlocked(JettyInternals.WS_CONNECTION.of(this.jetty));
	}

	private @Nullable Object tomcatSocket() {
		return TomcatInternals.WS_SOCKET.of(this.tomcat);
	}

	/**
	 * Tomcat allows close code 1001 just 50 ms to be sent, which one garbage collection
	 * can use up. When the time is over it closes the socket and leaves a sender blocked,
	 * so {@link #cut()} has to come first.
	 */
	@SuppressWarnings("unchecked")
	void allowTimeToClose() {
		Map<String, Object> properties = (this.tomcat != null)
				? TomcatInternals.WS_PROPERTIES.of(this.session, Map.class) : null;
		if (properties != null) {
			properties.putIfAbsent("org.apache.tomcat.websocket.ABNORMAL_SESSION_CLOSE_SEND_TIMEOUT",
					ConnectionDeadlines.CLOSE_TIMEOUT.multipliedBy(2).toMillis());
		}
	}

	/**
	 * Tomcat tells the application of the close before the client has answered it.
	 */
	boolean awaitsClosingHandshake() {
		return this.tomcat != null && Boolean.FALSE.equals(TomcatInternals.WS_CLOSED.of(this.session, Boolean.class));
	}

	/**
	 * Close the connection without a handshake, and fail the sends that are blocked.
	 */
	void cut() {
		JettyInternals.WS_ABORT.of(this.jetty);
		if (this.tomcat != null) {
			TomcatWrites.fail(tomcatSocket());
			TomcatInternals.WS_CLOSE.of(this.tomcat);
		}
	}

}
