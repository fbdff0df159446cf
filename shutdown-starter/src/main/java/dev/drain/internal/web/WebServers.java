package dev.drain.internal.web;

import org.jspecify.annotations.Nullable;

import org.springframework.util.ClassUtils;

import dev.drain.internal.support.Internals;
import dev.drain.internal.web.jetty.JettyConnections;
import dev.drain.internal.web.tomcat.TomcatConnections;

/**
 * Reaches the embedded server, whose types moved between Spring Boot 3.5 and 4.
 */
public final class WebServers {

	private WebServers() {
	}

	public static boolean isEmbeddedIn(Object context) {
		return ClassUtils.hasMethod(context.getClass(), "getWebServer");
	}

	public static boolean isNetty(Object context) {
		Object server = Internals.WEB_SERVER.of(context);
		return server != null && server.getClass().getName().contains(".netty.");
	}

	/**
	 * Return the means to drain a context's server ahead of Spring Boot.
	 * @return the connections, or {@code null} if Spring Boot's way is the only one
	 */
	static @Nullable Connections connectionsOf(Object context) {
		Object server = Internals.WEB_SERVER.of(context);

		Object tomcat = Internals.TOMCAT.of(server);
		if (tomcat != null) {
			return TomcatConnections.of(tomcat);
		}
		Object jetty = Internals.JETTY.of(server);
		return (jetty != null) ? JettyConnections.of(jetty) : null;
	}

}
