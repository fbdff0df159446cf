package dev.drain.autoconfigure;

import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.config.DestructionAwareBeanPostProcessor;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Condition;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Lazy;
import org.springframework.context.annotation.Role;
import org.springframework.core.type.AnnotatedTypeMetadata;
import org.springframework.scheduling.concurrent.ExecutorConfigurationSupport;

import dev.drain.internal.adapter.OnSteeringCondition;
import dev.drain.internal.context.PhaseCallback;
import dev.drain.internal.context.Phases;

/**
 * The beans of a dry run.
 */
@Configuration(proxyBeanMethods = false)
@Conditional(DryRunConfiguration.OnDryRun.class)
class DryRunConfiguration {

	@Bean(DrainConfiguration.RUNTIME)
	@Lazy(false)
	@Role(BeanDefinition.ROLE_INFRASTRUCTURE)
	static DryRunRuntime drainRuntime(ConfigurableApplicationContext context) {
		return new DryRunRuntime(context);
	}

	@Bean
	PhaseCallback drainAfterRequests(DryRunRuntime runtime) {
		return new PhaseCallback(Phases.WEB_SERVER_DRAIN - 1, runtime.dryRun()::afterRequests);
	}

	@Bean
	PhaseCallback drainLastPhase(DryRunRuntime runtime) {
		return new PhaseCallback(Integer.MIN_VALUE, runtime.dryRun()::beforeDestroyCallbacks);
	}

	@Bean
	static DestructionAwareBeanPostProcessor drainExecutorDestruction(DryRunRuntime runtime) {
		return new DestructionAwareBeanPostProcessor() {

			// These have a destroy callback anyway, so Spring's order stays as it is
			@Override
			public boolean requiresDestruction(Object bean) {
				return bean instanceof ExecutorConfigurationSupport;
			}

			@Override
			public void postProcessBeforeDestruction(Object bean, String name) {
				runtime.dryRun().beforeDestroying(name, bean);
			}

		};
	}

	static final class OnDryRun implements Condition {

		@Override
		public boolean matches(ConditionContext context, AnnotatedTypeMetadata metadata) {
			return OnSteeringCondition.isDryRun(context.getEnvironment());
		}

	}

}
