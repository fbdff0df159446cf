package dev.drain.internal.web.servlet;

import java.util.Map;
import java.util.Objects;

import org.jspecify.annotations.Nullable;

import dev.drain.internal.support.Internals;
import dev.drain.internal.web.Patience;

/**
 * What the WebSocket API does not offer, from inside Tomcat and Jetty. On another
 * container a wedged client is merely no longer waited for.
 */
final class ContainerSocket {

	private final Object session;

	private final @Nullable Object tomcat;

	private final @Nullable Object jetty;

	ContainerSocket(Object session) {
		this.session = session;
		this.tomcat = Internals.TOMCAT_WS_REMOTE.of(session);
		this.jetty = Internals.JETTY_WS_CORE.of(session);
	}

	/**
	 * Return a number that changes whenever the client has taken more bytes.
	 */
	long writeMark() {
		Long mark = (this.tomcat != null)
				? Internals.TOMCAT_LAST_WRITE.of(Internals.TOMCAT_WS_SOCKET.of(this.tomcat), Long.class)
				: Internals.JETTY_WS_BYTES.of(Internals.JETTY_WS_CONNECTION.of(this.jetty), Long.class);
		return Objects.requireNonNullElse(mark, 0L);
	}

	/**
	 * Tomcat allows close code 1001 just 50 ms to be sent, which one garbage collection
	 * can use up.
	 */
	@SuppressWarnings("unchecked")
	void allowTimeToClose() {
		Map<String, Object> properties = (this.tomcat != null)
				? Internals.TOMCAT_WS_PROPERTIES.of(this.session, Map.class) : null;
		if (properties != null) {
			properties.putIfAbsent("org.apache.tomcat.websocket.ABNORMAL_SESSION_CLOSE_SEND_TIMEOUT",
					Patience.GOODBYE.toMillis());
		}
	}

	/**
	 * Tomcat tells the application of the close before the client has answered it.
	 */
	boolean awaitsClosingHandshake() {
		return this.tomcat != null && Boolean.FALSE.equals(Internals.TOMCAT_WS_CLOSED.of(this.session, Boolean.class));
	}

	/**
	 * Close the connection without a handshake.
	 * @param sender a thread that is stuck sending on it
	 */
	void cut(@Nullable Thread sender) {
		Internals.JETTY_WS_ABORT.of(this.jetty);
		if (this.tomcat != null) {
			Internals.TOMCAT_WS_CLOSE.of(this.tomcat);
			// It would sit out its send timeout
			if (sender != null) {
				sender.interrupt();
			}
		}
	}

}
