package dev.drain.autoconfigure;

import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.ImportRuntimeHints;

import dev.drain.ProcessWrapper;
import dev.drain.internal.context.MemberDetector;
import dev.drain.internal.executors.ExecutorBeans;

/**
 * The beans that a drain and a dry run share.
 */
@Configuration(proxyBeanMethods = false)
@Conditional(OnDrainEnabledCondition.class)
@Import({ SteeringConfiguration.class, DryRunConfiguration.class, DrainWebConfiguration.class,
		DrainLibrariesConfiguration.class })
@ImportRuntimeHints(DrainRuntimeHints.class)
class DrainConfiguration {

	static final String RUNTIME = "drainRuntime";

	static final String LAST_PUBLICATION = "drainLastPublication";

	static final String DETECTOR = "drainMemberDetector";

	static final String EXECUTORS = "drainExecutorBeans";

	/**
	 * Installs the signal handlers before any ordinary bean is created. A process that
	 * the application declares is such a bean itself, and has to take its turn.
	 */
	@Bean
	static BeanFactoryPostProcessor drainEarlyStart() {
		return (beanFactory) -> {
			if (beanFactory.isTypeMatch(RUNTIME, DryRunRuntime.class)
					|| beanFactory.getBeanNamesForType(ProcessWrapper.class, false, false).length == 0) {
				beanFactory.getBean(RUNTIME);
			}
		};
	}

	@Bean(DETECTOR)
	static MemberDetector drainMemberDetector(ConfigurableApplicationContext context) {
		return new MemberDetector(context.getBeanFactory());
	}

	@Bean(EXECUTORS)
	static ExecutorBeans drainExecutorBeans(ConfigurableApplicationContext context) {
		return new ExecutorBeans(context.getBeanFactory());
	}

}
