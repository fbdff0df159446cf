package dev.drain.internal.library.dbscheduler;

import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.ImportRuntimeHints;
import org.springframework.core.annotation.Order;

import dev.drain.DrainAdapter;
import dev.drain.internal.adapter.AdapterSupport;

/**
 * Has db-scheduler take part in the drain.
 */
@AutoConfiguration
@ConditionalOnClass(name = "com.github.kagkarlsson.scheduler.task.Task")
@ImportRuntimeHints(DbSchedulerLibrary.class)
class DbSchedulerDrainAutoConfiguration {

	@Bean
	@Order
	DrainAdapter drainDbSchedulerAdapter(AdapterSupport support) {
		return new DbSchedulerLibrary().adapter(() -> new DbSchedulerAdapter(support));
	}

}
