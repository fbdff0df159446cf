package dev.drain.projects;

import java.util.Map;
import java.util.concurrent.Executor;

import org.apache.rocketmq.client.exception.MQClientException;
import org.apache.rocketmq.spring.core.RocketMQTemplate;

import org.springframework.beans.factory.annotation.Value;

import dev.drain.testing.Ledger;

/**
 * Fills a topic with one queue, and has a task send one more message during the stop.
 */
class Orders {

	Orders(RocketMQTemplate template, Executor executor, @Value("${trial}") String topic,
			@Value("${messages}") int messages) throws MQClientException {
		template.getProducer().createTopic("TBW102", topic, 1, Map.of());
		if (messages == 0) {
			return;
		}
		Ledger.onArrival(() -> {
			for (int id = 0; id < messages; id++) {
				template.syncSend(topic, "order " + id);
			}
			Ledger.accept("task");
			executor.execute(() -> {
				Ledger.workIntoTheStop(3500);
				template.syncSend(topic, "from the task");
				Ledger.finish("task");
			});
		});
	}

}
