package dev.drain.internal.web.tomcat;

import dev.drain.internal.adapter.Library;
import dev.drain.internal.adapter.ReflectedMember;

/**
 * What the starter expects of Tomcat.
 */
public final class TomcatInternals extends Library {

	private static final String WEB_SOCKETS = "org.apache.tomcat.websocket.server.WsSci";

	public static final ReflectedMember SERVER = new ReflectedMember("Tomcat getTomcat()",
			"org.springframework.boot.tomcat.TomcatWebServer",
			"org.springframework.boot.web.embedded.tomcat.TomcatWebServer");

	public static final ReflectedMember PROTOCOL = new ReflectedMember("String getProtocol()",
			"org.apache.catalina.connector.RequestFacade");

	public static final ReflectedMember ENDPOINT = new ReflectedMember("AbstractEndpoint getEndpoint()",
			"org.apache.coyote.AbstractProtocol");

	public static final ReflectedMember PROCESSORS = new ReflectedMember("Collection processors",
			"org.apache.coyote.RequestGroupInfo");

	public static final ReflectedMember STREAMS = new ReflectedMember("AtomicInteger activeRemoteStreamCount",
			"org.apache.coyote.http2.Http2UpgradeHandler");

	public static final ReflectedMember LOCK = new ReflectedMember("Lock lock",
			"org.apache.tomcat.util.net.SocketWrapperBase");

	public static final ReflectedMember KEEP_ALIVE = new ReflectedMember("int keepAliveLeft",
			"org.apache.tomcat.util.net.SocketWrapperBase");

	public static final ReflectedMember LAST_WRITE = new ReflectedMember("long getLastWrite()",
			"org.apache.tomcat.util.net.NioEndpoint$NioSocketWrapper");

	public static final ReflectedMember WRITE_LOCK = new ReflectedMember("Object writeLock",
			"org.apache.tomcat.util.net.NioEndpoint$NioSocketWrapper");

	public static final ReflectedMember WRITE_OPERATION = new ReflectedMember("OperationState writeOperation",
			"org.apache.tomcat.util.net.SocketWrapperBase");

	public static final ReflectedMember WS_REMOTE = new ReflectedMember("WsRemoteEndpointImplBase wsRemoteEndpoint",
			"org.apache.tomcat.websocket.WsSession")
		.onlyWith(WEB_SOCKETS);

	public static final ReflectedMember WS_PROPERTIES = new ReflectedMember("Map userProperties",
			"org.apache.tomcat.websocket.WsSession")
		.onlyWith(WEB_SOCKETS);

	public static final ReflectedMember WS_CLOSED = new ReflectedMember("boolean isClosed()",
			"org.apache.tomcat.websocket.WsSession")
		.onlyWith(WEB_SOCKETS);

	public static final ReflectedMember WS_CLOSE = new ReflectedMember("void close()",
			"org.apache.tomcat.websocket.WsRemoteEndpointImplBase")
		.onlyWith(WEB_SOCKETS);

	public static final ReflectedMember WS_SOCKET = new ReflectedMember("SocketWrapperBase socketWrapper",
			"org.apache.tomcat.websocket.server.WsRemoteEndpointImplServer")
		.onlyWith(WEB_SOCKETS);

	public TomcatInternals() {
		super("Tomcat");
	}

}
