package dev.drain.internal.library.jms;

import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.ImportRuntimeHints;
import org.springframework.core.annotation.Order;

import dev.drain.DrainAdapter;
import dev.drain.internal.adapter.AdapterSupport;

/**
 * Has JMS take part in the drain.
 */
@AutoConfiguration
@ConditionalOnClass(name = { "org.springframework.jms.annotation.JmsListener", "jakarta.jms.Message" })
@ImportRuntimeHints(JmsLibrary.class)
class JmsDrainAutoConfiguration {

	@Bean
	@Order
	DrainAdapter drainJmsAdapter(AdapterSupport support) {
		return new JmsLibrary().adapter(() -> new JmsAdapter(support));
	}

}
