package dev.drain.autoconfigure;

import java.util.Objects;
import java.util.function.Supplier;

import org.jspecify.annotations.Nullable;

import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.support.BeanDefinitionRegistryPostProcessor;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.annotation.Order;

import dev.drain.DrainAdapter;
import dev.drain.internal.integration.AdapterSupport;
import dev.drain.internal.integration.CamelAdapter;
import dev.drain.internal.integration.CloudStreamAdapter;
import dev.drain.internal.integration.DbSchedulerAdapter;
import dev.drain.internal.integration.DiscoveryAdapter;
import dev.drain.internal.integration.GrpcAdapter;
import dev.drain.internal.integration.IntegrationFlowsAdapter;
import dev.drain.internal.integration.IntegrationMessages;
import dev.drain.internal.integration.JmsAdapter;
import dev.drain.internal.integration.JobRunrAdapter;
import dev.drain.internal.integration.LibraryTable;
import dev.drain.internal.integration.QuartzAdapter;
import dev.drain.internal.integration.RedisAdapter;
import dev.drain.internal.integration.TemporalAdapter;
import dev.drain.internal.integration.batch.BatchAdapter;
import dev.drain.internal.integration.kafka.KafkaAdapter;
import dev.drain.internal.integration.kafka.KafkaStreamsAdapter;
import dev.drain.internal.integration.rabbit.RabbitAdapter;
import dev.drain.internal.integration.sqs.SqsAdapter;

/**
 * The starter's own adapters, which come after any of the application's.
 */
@Configuration(proxyBeanMethods = false)
class DrainAdapterConfiguration {

	private static final String INTEGRATION = "org.springframework.integration.channel.QueueChannel";

	private final AdapterSupport support;

	DrainAdapterConfiguration(DrainRuntime runtime) {
		this.support = runtime.adapterSupport();
	}

	@Bean
	@Order
	DrainAdapter drainExecutorAdapter(DrainRuntime runtime) {
		return runtime.executorAdapter();
	}

	@Bean
	@Order
	@ConditionalOnClass(name = "org.springframework.kafka.listener.MessageListenerContainer")
	DrainAdapter drainKafkaAdapter(ApplicationContext context) {
		return ifItLinks(() -> new KafkaAdapter(this.support, context));
	}

	@Bean
	@Order
	@ConditionalOnClass(name = "org.springframework.amqp.rabbit.listener.RabbitListenerEndpointRegistry")
	DrainAdapter drainRabbitAdapter() {
		return ifItLinks(() -> new RabbitAdapter(this.support));
	}

	@Bean
	@Order
	@ConditionalOnClass(name = { "org.springframework.jms.listener.MessageListenerContainer", "jakarta.jms.Message" })
	DrainAdapter drainJmsAdapter() {
		return ifItLinks(() -> new JmsAdapter(this.support));
	}

	@Bean
	@Order
	@ConditionalOnClass(name = { "org.springframework.scheduling.quartz.SchedulerFactoryBean", "org.quartz.Scheduler" })
	DrainAdapter drainQuartzAdapter() {
		return ifItLinks(() -> new QuartzAdapter(this.support));
	}

	@Bean
	@Order
	@ConditionalOnClass(name = "org.springframework.batch.core.job.AbstractJob")
	DrainAdapter drainBatchAdapter(ApplicationContext context) {
		return ifItLinks(() -> new BatchAdapter(this.support, context));
	}

	@Bean
	@Order
	@ConditionalOnClass(name = "org.springframework.grpc.server.lifecycle.GrpcServerLifecycle")
	DrainAdapter drainGrpcAdapter() {
		return ifItLinks(() -> new GrpcAdapter(this.support));
	}

	@Bean
	@Order
	@ConditionalOnClass(name = "org.springframework.cloud.client.serviceregistry.AutoServiceRegistration")
	DrainAdapter drainDiscoveryAdapter() {
		return ifItLinks(() -> new DiscoveryAdapter(this.support));
	}

	@Bean
	@Order
	@ConditionalOnClass(name = "io.awspring.cloud.sqs.listener.MessageListenerContainerRegistry")
	DrainAdapter drainSqsAdapter() {
		return ifItLinks(() -> new SqsAdapter(this.support));
	}

	@Bean
	@Order
	@ConditionalOnClass(name = "org.springframework.data.redis.listener.RedisMessageListenerContainer")
	DrainAdapter drainRedisAdapter() {
		return ifItLinks(() -> new RedisAdapter(this.support));
	}

	@Bean
	@Order
	@ConditionalOnClass(name = { "org.springframework.kafka.config.StreamsBuilderFactoryBean",
			"org.apache.kafka.streams.KafkaStreams" })
	DrainAdapter drainKafkaStreamsAdapter() {
		return ifItLinks(() -> new KafkaStreamsAdapter(this.support));
	}

	@Bean
	@Order
	@ConditionalOnClass(name = "org.apache.camel.CamelContext")
	DrainAdapter drainCamelAdapter() {
		return ifItLinks(() -> new CamelAdapter());
	}

	@Bean
	@Order
	@ConditionalOnClass(name = "org.jobrunr.server.BackgroundJobServer")
	DrainAdapter drainJobRunrAdapter() {
		return ifItLinks(() -> new JobRunrAdapter(this.support));
	}

	@Bean
	@Order
	@ConditionalOnClass(name = "com.github.kagkarlsson.scheduler.Scheduler")
	DrainAdapter drainDbSchedulerAdapter() {
		return ifItLinks(() -> new DbSchedulerAdapter(this.support));
	}

	@Bean
	@Order
	@ConditionalOnClass(name = "io.temporal.worker.WorkerFactory")
	DrainAdapter drainTemporalAdapter() {
		return ifItLinks(() -> new TemporalAdapter(this.support));
	}

	@Bean
	@Order
	@ConditionalOnClass(name = INTEGRATION)
	DrainAdapter drainIntegrationFlowsAdapter(ApplicationContext context) {
		return ifItLinks(
				() -> new IntegrationFlowsAdapter(this.support, context, context.getBean(IntegrationMessages.class)));
	}

	@Bean
	@Order
	DrainAdapter drainLibraryAdapter(ApplicationContext context) {
		return new LibraryTable(context.getClassLoader()).adapter(this.support);
	}

	// After each @PropertySource is loaded, and before a library's post-processor runs
	@Bean
	static BeanDefinitionRegistryPostProcessor drainLibraryDefaults(ConfigurableApplicationContext context) {
		return (registry) -> new LibraryTable(context.getClassLoader()).addDefaultsTo(context.getEnvironment());
	}

	// Callers pass a lambda, since a constructor reference would link outside the guard
	private DrainAdapter ifItLinks(Supplier<@Nullable DrainAdapter> adapter) {
		return Objects.requireNonNullElse(this.support.linkageErrorGuard().ifItLinks(adapter), (name, bean) -> null);
	}

	@Configuration(proxyBeanMethods = false)
	@ConditionalOnClass(name = INTEGRATION)
	static class IntegrationMessagesConfiguration {

		@Bean
		static IntegrationMessages drainIntegrationMessages() {
			return new IntegrationMessages();
		}

	}

	@Configuration(proxyBeanMethods = false)
	@ConditionalOnClass(name = "org.springframework.cloud.stream.binder.DefaultBinderFactory$Listener")
	static class CloudStreamConfiguration {

		// As its own type, by which the binder factory finds it
		@Bean
		@Order
		CloudStreamAdapter drainCloudStreamAdapter(DrainRuntime runtime, ObjectProvider<DrainAdapter> adapters) {
			return new CloudStreamAdapter(runtime.adapterSupport(), adapters);
		}

	}

}
