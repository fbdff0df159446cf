package dev.drain.internal.library.dubbo;

import java.util.Map;

import org.springframework.beans.factory.support.BeanDefinitionRegistryPostProcessor;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.ImportRuntimeHints;
import org.springframework.core.annotation.Order;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.MapPropertySource;

import dev.drain.DrainAdapter;
import dev.drain.internal.adapter.AdapterSupport;
import dev.drain.internal.adapter.ConditionalOnSteering;

/**
 * Has Dubbo take part in the drain.
 */
@AutoConfiguration
@ConditionalOnClass(name = "org.apache.dubbo.config.annotation.DubboService")
@ImportRuntimeHints(DubboLibrary.class)
class DubboDrainAutoConfiguration {

	@Bean
	@Order
	DrainAdapter drainDubboAdapter(AdapterSupport support) {
		return new DubboLibrary().adapter(() -> new DubboAdapter(support));
	}

	/**
	 * Keeps Dubbo from closing its references on the closed event, unless the user has
	 * decided that. It runs after each {@code @PropertySource} is loaded, and before
	 * Dubbo reads its properties.
	 */
	@Bean
	@ConditionalOnSteering
	static BeanDefinitionRegistryPostProcessor drainDubboDefaults(ConfigurableEnvironment environment) {
		return (registry) -> {
			boolean set = Binder.get(environment)
				.bind("dubbo.module.keep-running-on-spring-closed", String.class)
				.isBound();
			if (!set && new DubboLibrary().findMismatch().isEmpty()) {
				environment.getPropertySources()
					.addLast(new MapPropertySource("drainDubboDefaults",
							Map.of("dubbo.module.keepRunningOnSpringClosed", "true")));
			}
		};
	}

}
