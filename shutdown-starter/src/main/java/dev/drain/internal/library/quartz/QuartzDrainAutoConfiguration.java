package dev.drain.internal.library.quartz;

import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.ImportRuntimeHints;
import org.springframework.core.annotation.Order;

import dev.drain.DrainAdapter;
import dev.drain.internal.adapter.AdapterSupport;

/**
 * Has Quartz take part in the drain.
 */
@AutoConfiguration
@ConditionalOnClass(name = { "org.quartz.Job", "org.springframework.scheduling.quartz.QuartzJobBean" })
@ImportRuntimeHints(QuartzLibrary.class)
class QuartzDrainAutoConfiguration {

	@Bean
	@Order
	DrainAdapter drainQuartzAdapter(AdapterSupport support) {
		return new QuartzLibrary().adapter(() -> new QuartzAdapter(support));
	}

}
