package dev.drain.autoconfigure;

import java.util.function.Supplier;
import java.util.stream.Stream;

import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.support.BeanDefinitionRegistryPostProcessor;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;

import dev.drain.DrainAdapter;
import dev.drain.internal.context.UnlinkedAdapter;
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
import dev.drain.internal.support.Internals;

/**
 * The starter's own adapters, which come after any of the application's. Each condition
 * names the types of the beans that have work: if the adapter does not link, such a bean
 * shows that its library is in use.
 */
@Configuration(proxyBeanMethods = false)
class DrainAdapterConfiguration {

	private static final String INTEGRATION = "org.springframework.integration.channel.AbstractMessageChannel";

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
	@ConditionalOnClass(name = { "org.springframework.kafka.listener.MessageListenerContainer",
			"org.springframework.kafka.config.KafkaListenerEndpointRegistry" })
	DrainAdapter drainKafkaAdapter(ApplicationContext context) {
		return ifItLinks(() -> new KafkaAdapter(this.support, context), Internals.KAFKA_LOOP, Internals.KAFKA_THREAD,
				Internals.KAFKA_OFFSETS);
	}

	@Bean
	@Order
	@ConditionalOnClass(name = { "org.springframework.amqp.rabbit.listener.RabbitListenerEndpointRegistry",
			"org.springframework.amqp.rabbit.listener.AbstractMessageListenerContainer" })
	DrainAdapter drainRabbitAdapter() {
		return ifItLinks(() -> new RabbitAdapter(this.support), Internals.RABBIT_ADVICE, Internals.RABBIT_TIMEOUT,
				Internals.RABBIT_CONSUMERS, Internals.RABBIT_THREAD);
	}

	@Bean
	@Order
	@ConditionalOnClass(name = { "org.springframework.jms.listener.MessageListenerContainer",
			"org.springframework.jms.config.JmsListenerEndpointRegistry", "jakarta.jms.Message" })
	DrainAdapter drainJmsAdapter() {
		return ifItLinks(() -> new JmsAdapter(this.support), Internals.JMS_CONSUMERS, Internals.JMS_THREAD);
	}

	@Bean
	@Order
	@ConditionalOnClass(name = { "org.springframework.scheduling.quartz.SchedulerFactoryBean", "org.quartz.Scheduler" })
	DrainAdapter drainQuartzAdapter() {
		return ifItLinks(() -> new QuartzAdapter(this.support), Internals.QUARTZ_CORE, Internals.QUARTZ_RESOURCES,
				Internals.QUARTZ_THREAD, Internals.QUARTZ_WORKERS, Internals.QUARTZ_LOCK);
	}

	@Bean
	@Order
	@ConditionalOnClass(name = "org.springframework.batch.core.job.AbstractJob")
	DrainAdapter drainBatchAdapter() {
		return ifItLinks(() -> new BatchAdapter(this.support));
	}

	@Bean
	@Order
	@ConditionalOnClass(name = "org.springframework.grpc.server.lifecycle.GrpcServerLifecycle")
	DrainAdapter drainGrpcAdapter() {
		return ifItLinks(() -> new GrpcAdapter(this.support), Internals.GRPC_GRACE);
	}

	@Bean
	@Order
	@ConditionalOnClass(name = "net.devh.boot.grpc.server.serverfactory.GrpcServerLifecycle")
	DrainAdapter drainNetDevhGrpcAdapter() {
		return drainGrpcAdapter();
	}

	@Bean
	@Order
	@ConditionalOnClass(name = "org.springframework.cloud.client.serviceregistry.AutoServiceRegistration")
	DrainAdapter drainDiscoveryAdapter(ConfigurableApplicationContext context) {
		return ifItLinks(() -> new DiscoveryAdapter(this.support, context));
	}

	@Bean
	@Order
	@ConditionalOnClass(name = { "io.awspring.cloud.sqs.listener.MessageListenerContainerRegistry",
			"io.awspring.cloud.sqs.listener.MessageListenerContainer" })
	DrainAdapter drainSqsAdapter() {
		return ifItLinks(() -> new SqsAdapter(this.support), Internals.SQS_SOURCES, Internals.SQS_PERMITS);
	}

	@Bean
	@Order
	@ConditionalOnClass(name = { "org.springframework.data.redis.listener.RedisMessageListenerContainer",
			"org.springframework.data.redis.stream.StreamMessageListenerContainer",
			"org.springframework.data.redis.stream.Subscription" })
	DrainAdapter drainRedisAdapter() {
		return ifItLinks(() -> new RedisAdapter(this.support));
	}

	@Bean
	@Order
	@ConditionalOnClass(name = { "org.springframework.kafka.config.StreamsBuilderFactoryBean",
			"org.apache.kafka.streams.KafkaStreams" })
	DrainAdapter drainKafkaStreamsAdapter() {
		return ifItLinks(() -> new KafkaStreamsAdapter(this.support), Internals.STREAMS_THREADS);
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
		return ifItLinks(() -> new TemporalAdapter(this.support), Internals.TEMPORAL_SYNC_WORKER,
				Internals.TEMPORAL_ACTIVITY_WORKER, Internals.TEMPORAL_SLOTS, Internals.TEMPORAL_USED_SLOTS);
	}

	@Bean
	@Order
	@ConditionalOnClass(name = INTEGRATION)
	DrainAdapter drainIntegrationFlowsAdapter(ApplicationContext context) {
		return ifItLinks(
				() -> new IntegrationFlowsAdapter(this.support, context, context.getBean(IntegrationMessages.class)),
				Internals.POLLER_ADVICE, Internals.CHANNEL_QUEUE, Internals.AMQP_ADAPTER_CONTAINER,
				Internals.AMQP_GATEWAY_CONTAINER, Internals.AMQP_CHANNEL_CONTAINER, Internals.KAFKA_ADAPTER_CONTAINER,
				Internals.KAFKA_GATEWAY_CONTAINER, Internals.JMS_ADAPTER_CONTAINER, Internals.JMS_GATEWAY_ADAPTER);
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

	/**
	 * Create an adapter, or else one that says why it does not link.
	 * @param adapter a lambda, since a constructor reference would link too early
	 * @param needed the private members without which it cannot see work
	 */
	private static DrainAdapter ifItLinks(Supplier<DrainAdapter> adapter, Internals... needed) {
		try {
			Stream.of(needed).forEach(Internals::requireUnchanged);
			return adapter.get();
		}
		catch (LinkageError ex) {
			return new UnlinkedAdapter(ex);
		}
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

		// That one has to be of its own type, so it cannot be replaced
		@Bean
		@Order(Ordered.LOWEST_PRECEDENCE - 1)
		@ConditionalOnClass(name = "org.springframework.cloud.stream.binding.InputBindingLifecycle")
		DrainAdapter drainCloudStreamCheck() {
			return ifItLinks(() -> (name, bean) -> null, Internals.STREAM_CUSTOMIZER);
		}

	}

}
