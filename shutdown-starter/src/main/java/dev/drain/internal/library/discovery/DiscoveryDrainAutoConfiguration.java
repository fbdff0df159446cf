package dev.drain.internal.library.discovery;

import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.ImportRuntimeHints;
import org.springframework.core.annotation.Order;

import dev.drain.DrainAdapter;
import dev.drain.internal.adapter.AdapterSupport;

/**
 * Has Spring Cloud's service registries take part in the drain.
 */
@AutoConfiguration
@ConditionalOnClass(name = "org.springframework.cloud.client.ServiceInstance")
@ImportRuntimeHints(DiscoveryLibrary.class)
class DiscoveryDrainAutoConfiguration {

	@Bean
	@Order
	DrainAdapter drainDiscoveryAdapter(AdapterSupport support, ConfigurableApplicationContext context) {
		return new DiscoveryLibrary().adapter(() -> new DiscoveryAdapter(support, context));
	}

}
