package dev.drain.internal.web;

import org.jspecify.annotations.Nullable;

import org.springframework.util.ClassUtils;

import dev.drain.internal.policy.Internals;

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
		Object server = Internals.call(context, "getWebServer", Object.class);
		return server != null && server.getClass().getName().contains(".netty.");
	}

	/**
	 * Return the means to drain a context's server ahead of Spring Boot.
	 * @return the connections, or {@code null} if Spring Boot's way is the only one
	 */
	static @Nullable Connections connectionsOf(Object context) {
		Object server = Internals.call(context, "getWebServer", Object.class);
		if (server == null) {
			return null;
		}
		Object tomcat = Internals.call(server, "getTomcat", Object.class);
		if (tomcat != null) {
			return TomcatConnections.of(tomcat);
		}
		Object jetty = Internals.call(server, "getServer", Object.class);
		return (jetty != null && server.getClass().getName().contains(".jetty.")) ? JettyConnections.of(jetty) : null;
	}

}
