package dev.drain.internal.web.netty;

import dev.drain.internal.adapter.Library;
import dev.drain.internal.adapter.ReflectedMember;

/**
 * What the starter expects of Spring's support for Reactor Netty.
 */
public final class NettyInternals extends Library {

	static final ReflectedMember QUIET_PERIOD = new ReflectedMember("Duration shutdownQuietPeriod",
			"org.springframework.http.client.ReactorResourceFactory");

	static final ReflectedMember SESSION_DELEGATE = new ReflectedMember("Object getDelegate()",
			"org.springframework.web.reactive.socket.adapter.AbstractWebSocketSession")
		.onlyWith("org.springframework.web.reactive.socket.WebSocketHandler");

	public NettyInternals() {
		super("Reactor Netty");
	}

}
