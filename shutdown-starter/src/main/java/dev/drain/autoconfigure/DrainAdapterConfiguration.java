package dev.drain.autoconfigure;

import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.annotation.Order;

import dev.drain.DrainAdapter;
import dev.drain.internal.integration.GrpcAdapter;
import dev.drain.internal.integration.JmsAdapter;
import dev.drain.internal.integration.QuartzAdapter;
import dev.drain.internal.integration.batch.BatchAdapter;
import dev.drain.internal.integration.kafka.KafkaAdapter;
import dev.drain.internal.integration.rabbit.RabbitAdapter;

/**
 * The starter's own adapters, which come after any of the application's.
 */
@Configuration(proxyBeanMethods = false)
class DrainAdapterConfiguration {

	@Bean
	@Order
	DrainAdapter drainExecutorAdapter(DrainRuntime runtime) {
		return runtime.threads()::adapt;
	}

	@Bean
	@Order
	@ConditionalOnClass(name = "org.springframework.kafka.listener.MessageListenerContainer")
	DrainAdapter drainKafkaAdapter(DrainRuntime runtime, ApplicationContext context) {
		return new KafkaAdapter(runtime.engine(), context);
	}

	@Bean
	@Order
	@ConditionalOnClass(name = "org.springframework.amqp.rabbit.listener.RabbitListenerEndpointRegistry")
	DrainAdapter drainRabbitAdapter(DrainRuntime runtime) {
		return new RabbitAdapter(runtime.engine());
	}

	@Bean
	@Order
	@ConditionalOnClass(name = { "org.springframework.jms.listener.MessageListenerContainer", "jakarta.jms.Message" })
	DrainAdapter drainJmsAdapter(DrainRuntime runtime) {
		return new JmsAdapter(runtime.engine());
	}

	@Bean
	@Order
	@ConditionalOnClass(name = { "org.springframework.scheduling.quartz.SchedulerFactoryBean", "org.quartz.Scheduler" })
	DrainAdapter drainQuartzAdapter(DrainRuntime runtime) {
		return new QuartzAdapter(runtime.engine());
	}

	@Bean
	@Order
	@ConditionalOnClass(name = "org.springframework.batch.core.job.AbstractJob")
	DrainAdapter drainBatchAdapter(DrainRuntime runtime, ApplicationContext context) {
		return new BatchAdapter(runtime.engine(), context);
	}

	@Bean
	@Order
	@ConditionalOnClass(name = "org.springframework.grpc.server.lifecycle.GrpcServerLifecycle")
	DrainAdapter drainGrpcAdapter(DrainRuntime runtime) {
		return new GrpcAdapter(runtime.engine());
	}

}
