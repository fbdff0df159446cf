package dev.drain.internal.library.xxljob;

import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.ImportRuntimeHints;
import org.springframework.core.annotation.Order;

import dev.drain.DrainAdapter;
import dev.drain.internal.adapter.AdapterSupport;

/**
 * Has XXL-Job take part in the drain.
 */
@AutoConfiguration
@ConditionalOnClass(name = "com.xxl.job.core.handler.annotation.XxlJob")
@ImportRuntimeHints(XxlJobLibrary.class)
class XxlJobDrainAutoConfiguration {

	@Bean
	@Order
	DrainAdapter drainXxlJobAdapter(AdapterSupport support) {
		return new XxlJobLibrary().adapter(() -> (name, bean) -> XxlJobLibrary.EXECUTOR.isInstance(bean)
				? new XxlJobs(name, bean, support) : null);
	}

}
