package dev.drain.autoconfigure;

import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.boot.actuate.autoconfigure.web.ManagementContextConfiguration;
import org.springframework.boot.actuate.autoconfigure.web.ManagementContextType;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.boot.web.servlet.FilterRegistrationBean;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

import dev.drain.internal.web.EmbeddedServer;
import dev.drain.internal.web.ManagementRequests;
import dev.drain.internal.web.Requests;
import dev.drain.internal.web.reactive.TrackingHttpHandler;
import dev.drain.internal.web.servlet.RequestTrackingFilter;

/**
 * Tracks the requests of a separate management port, in that port's own context.
 */
@ManagementContextConfiguration(value = ManagementContextType.CHILD, proxyBeanMethods = false)
@ConditionalOnBean(DrainRuntime.class)
class DrainManagementConfiguration {

	private static Requests track(DrainRuntime runtime, ConfigurableApplicationContext context) {
		Requests requests = runtime.shared().requests(runtime.callers(), new EmbeddedServer(context));
		runtime.shared().members().add(null, new ManagementRequests(requests));
		return requests;
	}

	@Configuration(proxyBeanMethods = false)
	@ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.SERVLET)
	static class ServletConfiguration {

		@Bean
		FilterRegistrationBean<RequestTrackingFilter> drainManagementFilter(DrainRuntime runtime,
				ConfigurableApplicationContext context) {
			return RequestTrackingFilter.registration(track(runtime, context));
		}

	}

	@Configuration(proxyBeanMethods = false)
	@ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.REACTIVE)
	static class ReactiveConfiguration {

		@Bean
		static BeanPostProcessor drainManagementPostProcessor(ConfigurableApplicationContext context) {
			return TrackingHttpHandler.installer(() -> track(context.getBean(DrainRuntime.class), context));
		}

	}

}
