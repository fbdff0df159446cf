package dev.drain.autoconfigure;

import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.boot.actuate.autoconfigure.endpoint.condition.ConditionalOnAvailableEndpoint;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.condition.SearchStrategy;
import org.springframework.boot.autoconfigure.context.LifecycleProperties;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Lazy;
import org.springframework.context.annotation.Role;
import org.springframework.context.support.AbstractApplicationContext;
import org.springframework.context.support.DefaultLifecycleProcessor;
import org.springframework.core.annotation.Order;

import dev.drain.Drain;
import dev.drain.DrainAdapter;
import dev.drain.ProcessWrapper;
import dev.drain.internal.adapter.ConditionalOnSteering;
import dev.drain.internal.context.DrainCoordinator;
import dev.drain.internal.context.DrainLifecycleProcessor;
import dev.drain.internal.context.ManagementContextEvent;
import dev.drain.internal.context.PhaseCallback;
import dev.drain.internal.engine.DefaultDrain;
import dev.drain.internal.executors.DestroyMethods;
import dev.drain.internal.observe.DrainEndpoint;
import dev.drain.internal.observe.LastPublication;
import dev.drain.internal.process.ManagedProcess;
import dev.drain.internal.web.netty.QuietPeriod;

/**
 * The beans that take charge of a stop.
 */
@Configuration(proxyBeanMethods = false)
@ConditionalOnSteering
class SteeringConfiguration {

	@Bean
	static DestroyMethods drainDestroyMethods(ConfigurableApplicationContext context) {
		return new DestroyMethods(context.getBeanFactory());
	}

	@Bean(DrainConfiguration.RUNTIME)
	@Lazy(false)
	@Role(BeanDefinition.ROLE_INFRASTRUCTURE)
	static DrainRuntime drainRuntime(ConfigurableApplicationContext context) {
		String[] declared = context.getBeanNamesForType(ProcessWrapper.class, false, false);
		return new DrainRuntime(context,
				(declared.length > 0) ? (ManagedProcess) context.getBean(ProcessWrapper.class) : null);
	}

	@Bean
	@Order
	DrainAdapter drainExecutorAdapter(DrainRuntime runtime) {
		return runtime.shared().executorAdapter();
	}

	@Bean
	Drain applicationDrain(DrainRuntime runtime) {
		SharedRuntime shared = runtime.shared();
		return new DefaultDrain(shared.deadlines(), shared.progress(), shared.members(), runtime.holds());
	}

	@Bean(AbstractApplicationContext.LIFECYCLE_PROCESSOR_BEAN_NAME)
	@ConditionalOnMissingBean(name = AbstractApplicationContext.LIFECYCLE_PROCESSOR_BEAN_NAME,
			search = SearchStrategy.CURRENT)
	DefaultLifecycleProcessor drainLifecycleProcessor(DrainRuntime runtime,
			ObjectProvider<LifecycleProperties> properties) {
		DrainLifecycleProcessor processor = new DrainLifecycleProcessor(runtime.coordinator(),
				runtime.shared().beans());
		properties.ifAvailable(
				(lifecycle) -> processor.setTimeoutPerShutdownPhase(lifecycle.getTimeoutPerShutdownPhase().toMillis()));
		return processor;
	}

	@Bean(DrainCoordinator.BEAN_NAME)
	DrainCoordinator drainCoordinator(DrainRuntime runtime) {
		return runtime.coordinator();
	}

	@Bean
	PhaseCallback drainWorkersPhase(DrainRuntime runtime) {
		return runtime.coordinator().workersPhase();
	}

	@Bean
	PhaseCallback drainLastPhase(DrainRuntime runtime) {
		return runtime.coordinator().lastPhase();
	}

	@Bean
	ManagementContextEvent drainManagementContextEvent(ConfigurableApplicationContext context, DrainRuntime runtime) {
		ManagementContextEvent event = new ManagementContextEvent(context);
		runtime.shared().observers().add(event);
		return event;
	}

	@Bean(DrainConfiguration.LAST_PUBLICATION)
	LastPublication drainLastPublication(ConfigurableApplicationContext context, DrainRuntime runtime) {
		LastPublication publication = new LastPublication(context, runtime.waits(), runtime.shared().deadlines());
		runtime.shared().observers().add(publication);
		return publication;
	}

	@Configuration(proxyBeanMethods = false)
	@ConditionalOnClass(name = { "org.springframework.http.client.ReactorResourceFactory",
			"reactor.netty.resources.LoopResources" })
	static class ReactorNettyConfiguration {

		@Bean
		QuietPeriod drainQuietPeriod(ConfigurableApplicationContext context, DrainRuntime runtime) {
			SharedRuntime shared = runtime.shared();
			return new QuietPeriod(context, shared.deadlines(), shared.progress(), shared::hasManagementPortOnNetty);
		}

	}

	@Configuration(proxyBeanMethods = false)
	@ConditionalOnClass(
			name = "org.springframework.boot.actuate.autoconfigure.endpoint.condition.ConditionalOnAvailableEndpoint")
	static class EndpointConfiguration {

		// By a name that an endpoint of the application's own would not have
		@Bean("dev.drain.endpoint")
		@ConditionalOnAvailableEndpoint
		@Conditional(OnFreeEndpointIdCondition.class)
		DrainEndpoint drainEndpoint(DrainRuntime runtime) {
			return runtime.endpoint();
		}

	}

}
