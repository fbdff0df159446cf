package dev.drain.internal.integration;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

import dev.drain.internal.support.ReflectedMember;

/**
 * RocketMQ's stop works on fetched messages for a time, and then drops the rest and
 * interrupts the listeners. This does the same but for the interrupt. The committed
 * offset never passes a dropped message.
 */
final class RocketMqPreparation implements Preparation {

	private static final String PUSH_CONSUMER = "org.apache.rocketmq.client.consumer.DefaultMQPushConsumer";

	private static final String IMPL = "org.apache.rocketmq.client.impl.consumer.";

	private static final ReflectedMember CONSUMER = new ReflectedMember("DefaultMQPushConsumer getConsumer()",
			LibraryTable.ROCKET_MQ);

	private static final ReflectedMember WAIT = new ReflectedMember("long getAwaitTerminationMillisWhenShutdown()",
			PUSH_CONSUMER);

	private static final ReflectedMember CLIENT = new ReflectedMember(
			"DefaultMQPushConsumerImpl defaultMQPushConsumerImpl", PUSH_CONSUMER);

	private static final ReflectedMember SERVICE = new ReflectedMember(
			"ConsumeMessageService getConsumeMessageService()", IMPL + "DefaultMQPushConsumerImpl");

	private static final ReflectedMember CONCURRENT_POOL = new ReflectedMember("ThreadPoolExecutor consumeExecutor",
			IMPL + "ConsumeMessageConcurrentlyService");

	private static final ReflectedMember ORDERLY_POOL = new ReflectedMember("ThreadPoolExecutor consumeExecutor",
			IMPL + "ConsumeMessageOrderlyService");

	private static final ReflectedMember REBALANCE = new ReflectedMember("RebalanceImpl getRebalanceImpl()",
			IMPL + "DefaultMQPushConsumerImpl");

	private static final ReflectedMember QUEUES = new ReflectedMember("Map getProcessQueueTable()",
			IMPL + "RebalanceImpl");

	private static final ReflectedMember SET_LOCKED = new ReflectedMember("void setLocked(boolean)",
			IMPL + "ProcessQueue");

	@Override
	public List<ReflectedMember> members() {
		return List.of(CONSUMER, WAIT, CLIENT, SERVICE, CONCURRENT_POOL, ORDERLY_POOL, REBALANCE, QUEUES, SET_LOCKED);
	}

	@Override
	public void run(Object container, AdapterSupport support) throws InterruptedException {
		Object consumer = CONSUMER.require(container, Object.class);
		Object client = CLIENT.require(consumer, Object.class);
		Object service = SERVICE.call(client);
		if (service == null) {
			// The consumer never started
			return;
		}
		ThreadPoolExecutor pool = (ORDERLY_POOL.isIn(service) ? ORDERLY_POOL : CONCURRENT_POOL).require(service,
				ThreadPoolExecutor.class);
		pool.shutdown();
		pool.awaitTermination(WAIT.require(consumer, Long.class), TimeUnit.MILLISECONDS);
		pool.getQueue().clear();
		Map<?, ?> queues = QUEUES.require(REBALANCE.require(client, Object.class), Map.class);
		do {
			// An orderly listener goes on while this local flag is set. The lock on the
			// broker is held until the stop.
			queues.values().forEach((queue) -> SET_LOCKED.call(queue, false));
		}
		while (!pool.awaitTermination(100, TimeUnit.MILLISECONDS));
	}

}
