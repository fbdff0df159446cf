package dev.drain.internal.library.rabbit;

import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.ImportRuntimeHints;
import org.springframework.core.annotation.Order;

import dev.drain.DrainAdapter;
import dev.drain.internal.adapter.AdapterSupport;

/**
 * Has RabbitMQ take part in the drain.
 */
@AutoConfiguration
@ConditionalOnClass(name = "org.springframework.amqp.rabbit.annotation.RabbitListener")
@ImportRuntimeHints(RabbitLibrary.class)
class RabbitDrainAutoConfiguration {

	@Bean
	@Order
	DrainAdapter drainRabbitAdapter(AdapterSupport support) {
		return new RabbitLibrary().adapter(() -> new RabbitAdapter(support));
	}

}
