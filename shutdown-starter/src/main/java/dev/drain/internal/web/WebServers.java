package dev.drain.internal.web;

import java.util.Optional;

import org.jspecify.annotations.Nullable;

import org.springframework.util.ClassUtils;

import dev.drain.internal.adapter.Library;
import dev.drain.internal.engine.Internals;
import dev.drain.internal.web.jetty.JettyConnections;
import dev.drain.internal.web.jetty.JettyInternals;
import dev.drain.internal.web.netty.NettyInternals;
import dev.drain.internal.web.tomcat.TomcatConnections;
import dev.drain.internal.web.tomcat.TomcatInternals;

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
		return is("netty", context);
	}

	private static boolean is(String kind, Object context) {
		Object server = Internals.WEB_SERVER.of(context);
		return server != null && server.getClass().getName().contains("." + kind + ".");
	}

	/**
	 * Return what the starter expects of a context's server.
	 * @param context the context
	 * @return the expectations, unless it is a server that Spring Boot alone drains
	 */
	public static Optional<Library> internalsOf(Object context) {
		if (is("tomcat", context)) {
			return Optional.of(new TomcatInternals());
		}
		if (is("jetty", context)) {
			return Optional.of(new JettyInternals());
		}
		return isNetty(context) ? Optional.of(new NettyInternals()) : Optional.empty();
	}

	/**
	 * Return the means to drain a context's server ahead of Spring Boot.
	 * @return the connections, or {@code null} if Spring Boot's way is the only one
	 */
	static @Nullable Connections connectionsOf(Object context) {
		Object server = Internals.WEB_SERVER.of(context);

		Object tomcat = TomcatInternals.SERVER.of(server);
		if (tomcat != null) {
			return TomcatConnections.of(tomcat);
		}
		Object jetty = JettyInternals.SERVER.of(server);
		return (jetty != null) ? JettyConnections.of(jetty) : null;
	}

}
