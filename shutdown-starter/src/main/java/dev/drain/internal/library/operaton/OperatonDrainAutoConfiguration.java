package dev.drain.internal.library.operaton;

import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.ImportRuntimeHints;
import org.springframework.core.annotation.Order;

import dev.drain.DrainAdapter;
import dev.drain.internal.adapter.AdapterSupport;

/**
 * Has Operaton take part in the drain.
 */
@AutoConfiguration
@ConditionalOnClass(name = "org.operaton.bpm.engine.ProcessEngine")
@ImportRuntimeHints(OperatonLibrary.class)
class OperatonDrainAutoConfiguration {

	@Bean
	@Order
	DrainAdapter drainOperatonAdapter(AdapterSupport support) {
		return new OperatonLibrary().adapter(() -> (name, bean) -> OperatonLibrary.EXECUTOR.isInstance(bean)
				? new OperatonJobs(name, bean, support) : null);
	}

}
