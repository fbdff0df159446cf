package dev.drain.internal.workers;

import java.util.ArrayList;
import java.util.List;

import org.springframework.util.ClassUtils;

import dev.drain.internal.policy.ResourceAdapter;

/**
 * The adapters for the libraries that are present.
 */
public final class WorkerAdapters {

	private WorkerAdapters() {
	}

	public static List<ResourceAdapter> of(Workplace workplace) {
		List<ResourceAdapter> adapters = new ArrayList<>(List.of(new ExecutorAdapter(workplace),
				ScheduledMethods::adapt, new BatchAdapter(workplace), new GrpcAdapter(workplace)));
		if (isPresent("org.springframework.kafka.listener.MessageListenerContainer")) {
			adapters.add(new KafkaAdapter(workplace));
		}
		if (isPresent("org.springframework.amqp.rabbit.listener.RabbitListenerEndpointRegistry")) {
			adapters.add(new RabbitAdapter(workplace));
		}
		if (isPresent("org.springframework.jms.listener.MessageListenerContainer")
				&& isPresent("jakarta.jms.Message")) {
			adapters.add(new JmsAdapter(workplace));
		}
		if (isPresent("org.springframework.scheduling.quartz.SchedulerFactoryBean")
				&& isPresent("org.quartz.Scheduler")) {
			adapters.add(new QuartzAdapter(workplace));
		}
		return adapters;
	}

	private static boolean isPresent(String type) {
		return ClassUtils.isPresent(type, WorkerAdapters.class.getClassLoader());
	}

}
