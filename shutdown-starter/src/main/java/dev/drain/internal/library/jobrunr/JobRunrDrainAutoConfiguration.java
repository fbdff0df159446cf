package dev.drain.internal.library.jobrunr;

import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.ImportRuntimeHints;
import org.springframework.core.annotation.Order;

import dev.drain.DrainAdapter;
import dev.drain.internal.adapter.AdapterSupport;

/**
 * Has JobRunr take part in the drain.
 */
@AutoConfiguration
@ConditionalOnClass(name = "org.jobrunr.jobs.annotations.Job")
@ImportRuntimeHints(JobRunrLibrary.class)
class JobRunrDrainAutoConfiguration {

	@Bean
	@Order
	DrainAdapter drainJobRunrAdapter(AdapterSupport support) {
		return new JobRunrLibrary().adapter(() -> new JobRunrAdapter(support));
	}

}
