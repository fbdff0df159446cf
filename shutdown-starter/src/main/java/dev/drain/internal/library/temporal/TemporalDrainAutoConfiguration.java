package dev.drain.internal.library.temporal;

import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.ImportRuntimeHints;
import org.springframework.core.annotation.Order;

import dev.drain.DrainAdapter;
import dev.drain.internal.adapter.AdapterSupport;

/**
 * Has Temporal take part in the drain.
 */
@AutoConfiguration
@ConditionalOnClass(name = "io.temporal.workflow.WorkflowInterface")
@ImportRuntimeHints(TemporalLibrary.class)
class TemporalDrainAutoConfiguration {

	@Bean
	@Order
	DrainAdapter drainTemporalAdapter(AdapterSupport support) {
		return new TemporalLibrary().adapter(() -> new TemporalAdapter(support));
	}

}
