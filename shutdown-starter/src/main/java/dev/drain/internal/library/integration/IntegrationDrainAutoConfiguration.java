package dev.drain.internal.library.integration;

import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.ImportRuntimeHints;
import org.springframework.core.annotation.Order;

import dev.drain.DrainAdapter;
import dev.drain.internal.adapter.AdapterSupport;
import dev.drain.internal.adapter.ConditionalOnSteering;

/**
 * Has Spring Integration take part in the drain.
 */
@AutoConfiguration
@ConditionalOnClass(name = "org.springframework.integration.annotation.ServiceActivator")
@ImportRuntimeHints(IntegrationLibrary.class)
class IntegrationDrainAutoConfiguration {

	@Bean
	@Order
	DrainAdapter drainIntegrationFlowsAdapter(AdapterSupport support, ApplicationContext context) {
		return new IntegrationLibrary().adapter(() -> new IntegrationFlowsAdapter(support, context,
				context.getBean("drainIntegrationMessages", IntegrationMessages.class)));
	}

	// It changes the flows, so it is left out where the adapter is
	@Bean
	@ConditionalOnSteering
	static BeanPostProcessor drainIntegrationMessages() {
		return new IntegrationLibrary().findMismatch().isEmpty() ? new IntegrationMessages() : new BeanPostProcessor() {
		};
	}

}
