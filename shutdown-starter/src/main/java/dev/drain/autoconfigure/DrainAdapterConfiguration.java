package dev.drain.autoconfigure;

import java.util.Objects;
import java.util.function.Supplier;

import org.jspecify.annotations.Nullable;

import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.annotation.Order;

import dev.drain.DrainAdapter;
import dev.drain.internal.engine.LinkageErrorGuard;
import dev.drain.internal.integration.CamelAdapter;
import dev.drain.internal.integration.CloudStreamAdapter;
import dev.drain.internal.integration.DbSchedulerAdapter;
import dev.drain.internal.integration.DiscoveryAdapter;
import dev.drain.internal.integration.GrpcAdapter;
import dev.drain.internal.integration.IntegrationFlowsAdapter;
import dev.drain.internal.integration.IntegrationMessages;
import dev.drain.internal.integration.JmsAdapter;
import dev.drain.internal.integration.JobRunrAdapter;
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

	@Bean
	@Order
	DrainAdapter drainExecutorAdapter(DrainRuntime runtime) {
		return runtime.executorAdapter();
	}

	@Bean
	@Order
	@ConditionalOnClass(name = "org.springframework.kafka.listener.MessageListenerContainer")
	DrainAdapter drainKafkaAdapter(DrainRuntime runtime, ApplicationContext context) {
		return ifItLinks(runtime, () -> new KafkaAdapter(runtime.adapterSupport(), context));
	}

	@Bean
	@Order
	@ConditionalOnClass(name = "org.springframework.amqp.rabbit.listener.RabbitListenerEndpointRegistry")
	DrainAdapter drainRabbitAdapter(DrainRuntime runtime) {
		return ifItLinks(runtime, () -> new RabbitAdapter(runtime.adapterSupport()));
	}

	@Bean
	@Order
	@ConditionalOnClass(name = { "org.springframework.jms.listener.MessageListenerContainer", "jakarta.jms.Message" })
	DrainAdapter drainJmsAdapter(DrainRuntime runtime) {
		return ifItLinks(runtime, () -> new JmsAdapter(runtime.adapterSupport()));
	}

	@Bean
	@Order
	@ConditionalOnClass(name = { "org.springframework.scheduling.quartz.SchedulerFactoryBean", "org.quartz.Scheduler" })
	DrainAdapter drainQuartzAdapter(DrainRuntime runtime) {
		return ifItLinks(runtime, () -> new QuartzAdapter(runtime.adapterSupport()));
	}

	@Bean
	@Order
	@ConditionalOnClass(name = "org.springframework.batch.core.job.AbstractJob")
	DrainAdapter drainBatchAdapter(DrainRuntime runtime, ApplicationContext context) {
		return ifItLinks(runtime, () -> new BatchAdapter(runtime.adapterSupport(), context));
	}

	@Bean
	@Order
	@ConditionalOnClass(name = "org.springframework.grpc.server.lifecycle.GrpcServerLifecycle")
	DrainAdapter drainGrpcAdapter(DrainRuntime runtime) {
		return ifItLinks(runtime, () -> new GrpcAdapter(runtime.adapterSupport()));
	}

	@Bean
	@Order
	@ConditionalOnClass(name = "org.springframework.cloud.client.serviceregistry.AutoServiceRegistration")
	DrainAdapter drainDiscoveryAdapter(DrainRuntime runtime) {
		return ifItLinks(runtime, () -> new DiscoveryAdapter(runtime.adapterSupport()));
	}

	@Bean
	@Order
	@ConditionalOnClass(name = "io.awspring.cloud.sqs.listener.MessageListenerContainerRegistry")
	DrainAdapter drainSqsAdapter(DrainRuntime runtime) {
		return ifItLinks(runtime, () -> new SqsAdapter(runtime.adapterSupport()));
	}

	@Bean
	@Order
	@ConditionalOnClass(name = "org.springframework.data.redis.listener.RedisMessageListenerContainer")
	DrainAdapter drainRedisAdapter(DrainRuntime runtime) {
		return ifItLinks(runtime, () -> new RedisAdapter(runtime.adapterSupport()));
	}

	@Bean
	@Order
	@ConditionalOnClass(name = { "org.springframework.kafka.config.StreamsBuilderFactoryBean",
			"org.apache.kafka.streams.KafkaStreams" })
	DrainAdapter drainKafkaStreamsAdapter(DrainRuntime runtime) {
		return ifItLinks(runtime, () -> new KafkaStreamsAdapter(runtime.adapterSupport().callers()));
	}

	@Bean
	@Order
	@ConditionalOnClass(name = "org.apache.camel.CamelContext")
	DrainAdapter drainCamelAdapter(DrainRuntime runtime) {
		return ifItLinks(runtime, () -> new CamelAdapter());
	}

	@Bean
	@Order
	@ConditionalOnClass(name = "org.jobrunr.server.BackgroundJobServer")
	DrainAdapter drainJobRunrAdapter(DrainRuntime runtime) {
		return ifItLinks(runtime, () -> new JobRunrAdapter(runtime.adapterSupport()));
	}

	@Bean
	@Order
	@ConditionalOnClass(name = "com.github.kagkarlsson.scheduler.Scheduler")
	DrainAdapter drainDbSchedulerAdapter(DrainRuntime runtime) {
		return ifItLinks(runtime, () -> new DbSchedulerAdapter(runtime.adapterSupport()));
	}

	@Bean
	@Order
	@ConditionalOnClass(name = "io.temporal.worker.WorkerFactory")
	DrainAdapter drainTemporalAdapter(DrainRuntime runtime) {
		return ifItLinks(runtime, () -> new TemporalAdapter(runtime.adapterSupport()));
	}

	private static DrainAdapter ifItLinks(DrainRuntime runtime, Supplier<@Nullable DrainAdapter> adapter) {
		return Objects.requireNonNullElse(new LinkageErrorGuard(runtime.progress()).ifItLinks(adapter),
				(name, bean) -> null);
	}

	@Configuration(proxyBeanMethods = false)
	@ConditionalOnClass(name = "org.springframework.integration.channel.QueueChannel")
	static class IntegrationFlowsConfiguration {

		@Bean
		static IntegrationMessages drainIntegrationMessages() {
			return new IntegrationMessages();
		}

		@Bean
		@Order
		DrainAdapter drainIntegrationFlowsAdapter(DrainRuntime runtime, ApplicationContext context,
				IntegrationMessages messages) {
			return ifItLinks(runtime, () -> new IntegrationFlowsAdapter(runtime.adapterSupport(), context, messages));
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
