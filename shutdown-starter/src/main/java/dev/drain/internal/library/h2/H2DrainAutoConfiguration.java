package dev.drain.internal.library.h2;

import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.ImportRuntimeHints;
import org.springframework.core.annotation.Order;

import dev.drain.DrainAdapter;
import dev.drain.internal.adapter.AdapterSupport;

/**
 * Has H2 take part in the drain.
 */
@AutoConfiguration
@ConditionalOnClass(name = "org.h2.Driver")
@ImportRuntimeHints(H2Library.class)
class H2DrainAutoConfiguration {

	@Bean
	@Order
	DrainAdapter drainH2Adapter(AdapterSupport support) {
		return new H2Library().adapter(() -> {
			// The destroy callbacks may still write to a database that this hook would
			// close
			support.postponeHook(() -> H2Library.HOOK.ofItsClass(Thread.class));
			return (name, bean) -> null;
		});
	}

}
