package dev.drain.internal.web;

import java.util.Map;
import java.util.Objects;

import org.jspecify.annotations.Nullable;

import dev.drain.internal.policy.Internals;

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
		this.tomcat = Internals.field(session, "wsRemoteEndpoint", Object.class);
		this.jetty = (this.tomcat != null) ? null : Internals.call(session, "getCoreSession", Object.class);
	}

	/**
	 * Return a number that changes whenever the client has taken more bytes.
	 */
	long writeMark() {
		Long mark = null;
		if (this.tomcat != null) {
			mark = call(Internals.field(this.tomcat, "socketWrapper", Object.class), "getLastWrite");
		}
		else if (this.jetty != null) {
			mark = call(Internals.call(this.jetty, "getConnection", Object.class), "getBytesOut");
		}
		return Objects.requireNonNullElse(mark, 0L);
	}

	private static @Nullable Long call(@Nullable Object target, String method) {
		return (target != null) ? Internals.call(target, method, Long.class) : null;
	}

	/**
	 * Tomcat allows close code 1001 just 50 ms to be sent, which one garbage collection
	 * can use up.
	 */
	@SuppressWarnings("unchecked")
	void allowTimeToClose() {
		Map<String, Object> properties = (this.tomcat != null)
				? Internals.field(this.session, "userProperties", Map.class) : null;
		if (properties != null) {
			properties.putIfAbsent("org.apache.tomcat.websocket.ABNORMAL_SESSION_CLOSE_SEND_TIMEOUT",
					Patience.GOODBYE.toMillis());
		}
	}

	/**
	 * Tomcat tells the application of the close before the client has answered it.
	 */
	boolean awaitsClosingHandshake() {
		return this.tomcat != null && Boolean.FALSE.equals(Internals.call(this.session, "isClosed", Boolean.class));
	}

	/**
	 * Close the connection without a handshake.
	 * @param sender a thread that is stuck sending on it
	 */
	void cut(@Nullable Thread sender) {
		if (this.jetty != null) {
			Internals.call(this.jetty, "abort", Void.class);
		}
		if (this.tomcat != null) {
			Internals.call(this.tomcat, "close", Void.class);
			// It would sit out its send timeout
			if (sender != null) {
				sender.interrupt();
			}
		}
	}

}
