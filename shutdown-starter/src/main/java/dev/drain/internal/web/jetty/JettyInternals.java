package dev.drain.internal.web.jetty;

import dev.drain.internal.adapter.Library;
import dev.drain.internal.adapter.ReflectedMember;

/**
 * What the starter expects of Jetty.
 */
public final class JettyInternals extends Library {

	private static final String HTTP2 = "org.eclipse.jetty.http2.api.Session";

	private static final String WEB_SOCKETS = "org.eclipse.jetty.websocket.core.CoreSession";

	public static final ReflectedMember SERVER = new ReflectedMember("Server getServer()",
			"org.springframework.boot.jetty.JettyWebServer",
			"org.springframework.boot.web.embedded.jetty.JettyWebServer");

	public static final ReflectedMember WRITE_FAILED = new ReflectedMember("boolean isFailed()",
			"org.eclipse.jetty.io.WriteFlusher");

	public static final ReflectedMember SESSION = new ReflectedMember("HTTP2Session getSession()",
			"org.eclipse.jetty.http2.HTTP2Connection")
		.onlyWith(HTTP2);

	public static final ReflectedMember STREAMS = new ReflectedMember("Collection getStreams()",
			"org.eclipse.jetty.http2.HTTP2Session")
		.onlyWith(HTTP2);

	public static final ReflectedMember WS_CORE = new ReflectedMember("CoreSession getCoreSession()",
			"org.eclipse.jetty.websocket.common.WebSocketSession")
		.onlyWith("org.eclipse.jetty.websocket.common.JettyWebSocketFrameHandler");

	public static final ReflectedMember WS_ABORT = new ReflectedMember("void abort()",
			"org.eclipse.jetty.websocket.core.WebSocketCoreSession")
		.onlyWith(WEB_SOCKETS);

	public static final ReflectedMember WS_CONNECTION = new ReflectedMember("WebSocketConnection getConnection()",
			"org.eclipse.jetty.websocket.core.WebSocketCoreSession")
		.onlyWith(WEB_SOCKETS);

	public static final ReflectedMember WS_BYTES = new ReflectedMember("long getBytesOut()",
			"org.eclipse.jetty.websocket.core.WebSocketConnection")
		.onlyWith(WEB_SOCKETS);

	public JettyInternals() {
		super("Jetty");
	}

}
