package dev.drain.internal.library.stream;

import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.ImportRuntimeHints;
import org.springframework.core.annotation.Order;

import dev.drain.DrainAdapter;
import dev.drain.internal.adapter.AdapterSupport;
import dev.drain.internal.adapter.ConditionalOnSteering;

/**
 * Has Spring Cloud Stream take part in the drain.
 */
@AutoConfiguration
@ConditionalOnClass(name = "org.springframework.cloud.stream.function.StreamBridge")
@ImportRuntimeHints(CloudStreamLibrary.class)
class CloudStreamDrainAutoConfiguration {

	@Bean
	@Order
	DrainAdapter drainCloudStreamAdapter(AdapterSupport support, ApplicationContext context) {
		return new CloudStreamLibrary().adapter(() -> new CloudStreamAdapter(support, context));
	}

	@Configuration(proxyBeanMethods = false)
	@ConditionalOnClass(name = CloudStreamLibrary.BINDER_LISTENER)
	@ConditionalOnSteering
	static class BinderConfiguration {

		@Bean
		BinderContainers drainBinderContainers(AdapterSupport support, ObjectProvider<DrainAdapter> adapters) {
			return new BinderContainers(support, adapters);
		}

	}

}
