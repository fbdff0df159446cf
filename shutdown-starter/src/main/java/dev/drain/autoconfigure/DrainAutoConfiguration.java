package dev.drain.autoconfigure;

import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.condition.SearchStrategy;
import org.springframework.boot.autoconfigure.context.LifecycleAutoConfiguration;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;

import dev.drain.Drain;

/**
 * Auto-configuration for the drain.
 */
@AutoConfiguration(before = LifecycleAutoConfiguration.class)
@Import(DrainConfiguration.class)
public final class DrainAutoConfiguration {

	@Bean
	@ConditionalOnMissingBean(search = SearchStrategy.CURRENT)
	Drain disabledDrain() {
		return new DisabledDrain();
	}

}
