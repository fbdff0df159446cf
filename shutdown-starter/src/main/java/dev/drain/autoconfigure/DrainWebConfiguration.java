package dev.drain.autoconfigure;

import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.boot.web.servlet.FilterRegistrationBean;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Condition;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Lazy;
import org.springframework.core.env.Environment;
import org.springframework.core.type.AnnotatedTypeMetadata;
import org.springframework.util.function.SingletonSupplier;
import org.springframework.web.reactive.socket.server.support.WebSocketHandlerAdapter;

import dev.drain.internal.adapter.ConditionalOnSteering;
import dev.drain.internal.web.EmbeddedServer;
import dev.drain.internal.web.ListedPaths;
import dev.drain.internal.web.Requests;
import dev.drain.internal.web.Streams;
import dev.drain.internal.web.WebServers;
import dev.drain.internal.web.WebSockets;
import dev.drain.internal.web.netty.GatewaySockets;
import dev.drain.internal.web.netty.ReactiveWebSocketAdapter;
import dev.drain.internal.web.reactive.TrackingHttpHandler;
import dev.drain.internal.web.servlet.RequestTrackingFilter;
import dev.drain.internal.web.servlet.ServletWebSocketAdapter;
import dev.drain.internal.web.servlet.StompMessages;

/**
 * The {@code web} group, for an application with an embedded server.
 */
@Configuration(proxyBeanMethods = false)
@Conditional(DrainWebConfiguration.OnEmbeddedServer.class)
class DrainWebConfiguration {

	@Bean
	EmbeddedServer drainEmbeddedServer(ConfigurableApplicationContext context) {
		return new EmbeddedServer(context);
	}

	@Bean
	@Lazy(false)
	Requests drainRequests(ContextRuntime runtime, EmbeddedServer server) {
		return runtime.track(server);
	}

	// By a provider, here and below, or the requests would wait for their dependents to
	// drain
	@Bean
	@Lazy(false)
	Streams drainStreams(ContextRuntime runtime, ObjectProvider<Requests> requests, Environment environment) {
		SharedRuntime shared = runtime.shared();
		ListedPaths listed = new ListedPaths(environment);
		for (String pattern : shared.settings().subscriptions()) {
			try {
				listed.add(pattern);
			}
			catch (IllegalArgumentException ex) {
				throw new InvalidDrainPropertyException("drain.web.subscriptions",
						"has '" + pattern + "', which is not a path pattern: " + ex.getMessage(),
						"Write it as in a request mapping, such as /events/{user} or /events/**.");
			}
		}
		return new Streams(requests.getObject(), shared::settings, shared.deadlines(), shared.members(),
				shared.findings(), listed, shared.properties().web().streams().timeout());
	}

	@Bean
	@Lazy
	@ConditionalOnSteering
	WebSockets drainWebSockets(DrainRuntime runtime, EmbeddedServer server, ObjectProvider<Requests> requests) {
		SharedRuntime shared = runtime.shared();
		return new WebSockets(shared.process(), shared::settings, shared.deadlines(), shared.members(),
				shared.findings(), runtime.callers(), server, requests.getObject());
	}

	@Configuration(proxyBeanMethods = false)
	@ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.SERVLET)
	static class ServletConfiguration {

		@Bean
		FilterRegistrationBean<RequestTrackingFilter> drainRequestTrackingFilter(Requests requests) {
			return RequestTrackingFilter.registration(requests);
		}

	}

	@Configuration(proxyBeanMethods = false)
	@ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.SERVLET)
	@ConditionalOnClass(name = { "org.springframework.web.socket.WebSocketHandler",
			"org.springframework.web.servlet.DispatcherServlet" })
	@ConditionalOnSteering
	static class ServletWebSocketConfiguration {

		@Bean
		ServletWebSocketAdapter drainWebSocketAdapter(WebSockets webSockets, ConfigurableApplicationContext context) {
			boolean stomp = context.containsBean("clientInboundChannel");
			return new ServletWebSocketAdapter(webSockets, stomp ? StompMessages.countIn(context) : (session) -> false);
		}

	}

	@Configuration(proxyBeanMethods = false)
	@ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.REACTIVE)
	static class ReactiveConfiguration {

		@Bean
		static BeanPostProcessor drainHttpHandlerPostProcessor(ObjectProvider<Requests> requests) {
			return TrackingHttpHandler.installer(requests::getObject);
		}

	}

	@Configuration(proxyBeanMethods = false)
	@ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.REACTIVE)
	@ConditionalOnClass(
			name = { "org.springframework.web.reactive.DispatcherHandler", "reactor.netty.http.server.HttpServer" })
	@ConditionalOnSteering
	static class ReactiveWebSocketConfiguration {

		@Bean
		ReactiveWebSocketAdapter drainWebSocketAdapter(ObjectProvider<WebSocketHandlerAdapter> adapters,
				WebSockets webSockets, DrainRuntime runtime) {
			return new ReactiveWebSocketAdapter(
					SingletonSupplier.of(() -> adapters.orderedStream().findFirst().orElseThrow()), webSockets,
					runtime.shared().process(), runtime.shared()::settings);
		}

		@Bean
		@ConditionalOnClass(name = "org.springframework.cloud.gateway.filter.WebsocketRoutingFilter")
		static GatewaySockets drainGatewaySockets(ConfigurableApplicationContext context) {
			return new GatewaySockets(context.getBeanFactory());
		}

	}

	static final class OnEmbeddedServer implements Condition {

		@Override
		public boolean matches(ConditionContext context, AnnotatedTypeMetadata metadata) {
			return WebServers.isEmbeddedIn(context.getResourceLoader());
		}

	}

}
