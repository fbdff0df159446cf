package dev.drain.autoconfigure;

import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

import dev.drain.internal.adapter.AdapterSupport;

/**
 * Imports the auto-configuration of each library, from the {@code .imports} file that is
 * named after this class. They are not in Spring Boot's own list, so that importing
 * {@link DrainAutoConfiguration} by hand brings them too.
 */
@Configuration(proxyBeanMethods = false)
@ImportAutoConfiguration
class DrainLibrariesConfiguration {

	@Bean
	AdapterSupport drainAdapterSupport(ContextRuntime runtime) {
		return runtime.adapterSupport();
	}

}
