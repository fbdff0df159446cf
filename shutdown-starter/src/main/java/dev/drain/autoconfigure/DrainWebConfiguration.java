package dev.drain.autoconfigure;

import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication.Type;
import org.springframework.boot.web.servlet.FilterRegistrationBean;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Condition;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Lazy;
import org.springframework.core.Ordered;
import org.springframework.core.type.AnnotatedTypeMetadata;

import dev.drain.internal.web.EmbeddedServer;
import dev.drain.internal.web.RequestTrackingFilter;
import dev.drain.internal.web.Requests;
import dev.drain.internal.web.WebServers;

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
	Requests drainRequests(DrainRuntime runtime, EmbeddedServer server) {
		return new Requests(runtime.process(), runtime.progress(), runtime.callers(), server);
	}

	@Configuration(proxyBeanMethods = false)
	@ConditionalOnWebApplication(type = Type.SERVLET)
	static class ServletConfiguration {

		@Bean
		FilterRegistrationBean<RequestTrackingFilter> drainRequestTrackingFilter(Requests requests) {
			FilterRegistrationBean<RequestTrackingFilter> registration = new FilterRegistrationBean<>(
					new RequestTrackingFilter(requests));
			registration.setOrder(Ordered.HIGHEST_PRECEDENCE);
			return registration;
		}

	}

	static final class OnEmbeddedServer implements Condition {

		@Override
		public boolean matches(ConditionContext context, AnnotatedTypeMetadata metadata) {
			return WebServers.isEmbeddedIn(context.getResourceLoader());
		}

	}

}
