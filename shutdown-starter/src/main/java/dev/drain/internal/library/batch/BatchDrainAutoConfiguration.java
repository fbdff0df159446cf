package dev.drain.internal.library.batch;

import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.ImportRuntimeHints;
import org.springframework.core.annotation.Order;

import dev.drain.DrainAdapter;
import dev.drain.internal.adapter.AdapterSupport;

/**
 * Has Spring Batch take part in the drain.
 */
@AutoConfiguration
@ConditionalOnClass(name = "org.springframework.batch.core.BatchStatus")
@ImportRuntimeHints(BatchLibrary.class)
class BatchDrainAutoConfiguration {

	@Bean
	@Order
	DrainAdapter drainBatchAdapter(AdapterSupport support) {
		return new BatchLibrary().adapter(() -> new BatchAdapter(support));
	}

}
