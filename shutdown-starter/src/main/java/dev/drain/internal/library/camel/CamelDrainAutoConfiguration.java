package dev.drain.internal.library.camel;

import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.ImportRuntimeHints;
import org.springframework.core.annotation.Order;

import dev.drain.DrainAdapter;

/**
 * Has Camel take part in the drain.
 */
@AutoConfiguration
@ConditionalOnClass(name = "org.apache.camel.CamelException")
@ImportRuntimeHints(CamelLibrary.class)
class CamelDrainAutoConfiguration {

	@Bean
	@Order
	DrainAdapter drainCamelAdapter() {
		return new CamelLibrary().adapter(() -> new CamelAdapter());
	}

}
