package dev.drain.internal.library.flowable;

import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.ImportRuntimeHints;
import org.springframework.core.annotation.Order;

import dev.drain.DrainAdapter;
import dev.drain.internal.adapter.AdapterSupport;

/**
 * Has Flowable take part in the drain.
 */
@AutoConfiguration
@ConditionalOnClass(name = "org.flowable.job.service.JobService")
@ImportRuntimeHints(FlowableLibrary.class)
class FlowableDrainAutoConfiguration {

	@Bean
	@Order
	DrainAdapter drainFlowableAdapter(AdapterSupport support) {
		return new FlowableLibrary().adapter(() -> (name, bean) -> FlowableLibrary.EXECUTOR.isInstance(bean)
				? new FlowableJobs(name, bean, support) : null);
	}

}
