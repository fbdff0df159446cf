package dev.drain.internal.library.rocketmq;

import java.util.Map;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

import org.springframework.context.SmartLifecycle;

import dev.drain.internal.adapter.AdapterSupport;
import dev.drain.internal.adapter.LibraryDrainable;

/**
 * RocketMQ's stop works on fetched messages for a time, and then drops the rest and
 * interrupts the listeners. This does the same but for the interrupt. The committed
 * offset never passes a dropped message.
 */
final class RocketMqContainer extends LibraryDrainable {

	RocketMqContainer(String name, Object bean, AdapterSupport support) {
		super(name, bean, Moment.WITH_THE_INTAKE, SmartLifecycle.DEFAULT_PHASE, RocketMqLibrary.HANDLER, support);
	}

	@Override
	protected void stop() throws Exception {
		finishMessages();
		super.stop();
	}

	private void finishMessages() throws InterruptedException {
		Object consumer = RocketMqLibrary.CONSUMER.require(this.bean, Object.class);
		Object client = RocketMqLibrary.CLIENT.require(consumer, Object.class);
		Object service = RocketMqLibrary.SERVICE.call(client);
		if (service == null) {
			// The consumer never started
			return;
		}
		ThreadPoolExecutor pool = (RocketMqLibrary.ORDERLY_POOL.isIn(service) ? RocketMqLibrary.ORDERLY_POOL
				: RocketMqLibrary.CONCURRENT_POOL)
			.require(service, ThreadPoolExecutor.class);
		pool.shutdown();
		pool.awaitTermination(RocketMqLibrary.WAIT.require(consumer, Long.class), TimeUnit.MILLISECONDS);
		pool.getQueue().clear();
		Map<?, ?> queues = RocketMqLibrary.QUEUES.require(RocketMqLibrary.REBALANCE.require(client, Object.class),
				Map.class);
		do {
			// An orderly listener goes on while this local flag is set. The lock on the
			// broker is held until the stop.
			queues.values().forEach((queue) -> RocketMqLibrary.SET_LOCKED.call(queue, false));
		}
		while (!pool.awaitTermination(100, TimeUnit.MILLISECONDS));
	}

}
