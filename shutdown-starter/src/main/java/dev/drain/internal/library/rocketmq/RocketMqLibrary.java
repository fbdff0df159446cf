package dev.drain.internal.library.rocketmq;

import dev.drain.internal.adapter.Frame;
import dev.drain.internal.adapter.Library;
import dev.drain.internal.adapter.NamedClass;
import dev.drain.internal.adapter.ReflectedMember;

/**
 * What the starter expects of RocketMQ.
 */
final class RocketMqLibrary extends Library {

	private static final String CONTAINER = "org.apache.rocketmq.spring.support.DefaultRocketMQListenerContainer";

	private static final String PUSH_CONSUMER = "org.apache.rocketmq.client.consumer.DefaultMQPushConsumer";

	private static final String IMPL = "org.apache.rocketmq.client.impl.consumer.";

	static final NamedClass BEAN = new NamedClass(CONTAINER);

	static final Frame HANDLER = new Frame(CONTAINER, "handleMessage");

	static final ReflectedMember CONSUMER = new ReflectedMember("DefaultMQPushConsumer getConsumer()", CONTAINER);

	static final ReflectedMember WAIT = new ReflectedMember("long getAwaitTerminationMillisWhenShutdown()",
			PUSH_CONSUMER);

	static final ReflectedMember CLIENT = new ReflectedMember("DefaultMQPushConsumerImpl defaultMQPushConsumerImpl",
			PUSH_CONSUMER);

	static final ReflectedMember SERVICE = new ReflectedMember("ConsumeMessageService getConsumeMessageService()",
			IMPL + "DefaultMQPushConsumerImpl");

	static final ReflectedMember CONCURRENT_POOL = new ReflectedMember("ThreadPoolExecutor consumeExecutor",
			IMPL + "ConsumeMessageConcurrentlyService");

	static final ReflectedMember ORDERLY_POOL = new ReflectedMember("ThreadPoolExecutor consumeExecutor",
			IMPL + "ConsumeMessageOrderlyService");

	static final ReflectedMember REBALANCE = new ReflectedMember("RebalanceImpl getRebalanceImpl()",
			IMPL + "DefaultMQPushConsumerImpl");

	static final ReflectedMember QUEUES = new ReflectedMember("Map getProcessQueueTable()", IMPL + "RebalanceImpl");

	static final ReflectedMember SET_LOCKED = new ReflectedMember("void setLocked(boolean)", IMPL + "ProcessQueue");

	RocketMqLibrary() {
		super("RocketMQ", BEAN);
		isIn("org.apache.rocketmq");
		isTestedWith("rocketmq-spring-boot", "2.3", "2.3");
	}

}
