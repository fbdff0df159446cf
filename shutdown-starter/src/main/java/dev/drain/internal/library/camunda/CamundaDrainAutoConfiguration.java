package dev.drain.internal.library.camunda;

import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.ImportRuntimeHints;
import org.springframework.core.annotation.Order;

import dev.drain.DrainAdapter;
import dev.drain.internal.adapter.AdapterSupport;

/**
 * Has Camunda 7 take part in the drain.
 */
@AutoConfiguration
@ConditionalOnClass(name = "org.camunda.bpm.engine.ProcessEngine")
@ImportRuntimeHints(CamundaLibrary.class)
class CamundaDrainAutoConfiguration {

	@Bean
	@Order
	DrainAdapter drainCamundaAdapter(AdapterSupport support) {
		return new CamundaLibrary().adapter(() -> (name, bean) -> CamundaLibrary.EXECUTOR.isInstance(bean)
				? new CamundaJobs(name, bean, support) : null);
	}

}
