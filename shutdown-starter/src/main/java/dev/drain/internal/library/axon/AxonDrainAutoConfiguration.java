package dev.drain.internal.library.axon;

import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.ImportRuntimeHints;
import org.springframework.core.annotation.Order;

import dev.drain.DrainAdapter;
import dev.drain.internal.adapter.AdapterSupport;

/**
 * Has Axon take part in the drain.
 */
@AutoConfiguration
@ConditionalOnClass(name = "org.axonframework.common.AxonException")
@ImportRuntimeHints(AxonLibrary.class)
class AxonDrainAutoConfiguration {

	@Bean
	@Order
	DrainAdapter drainAxonAdapter(AdapterSupport support) {
		return new AxonLibrary().adapter(() -> (name, bean) -> AxonLibrary.BEAN.isInstance(bean)
				? new AxonProcessors(name, bean, support) : null);
	}

}
