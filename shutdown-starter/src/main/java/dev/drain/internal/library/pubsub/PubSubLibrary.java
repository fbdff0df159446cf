package dev.drain.internal.library.pubsub;

import dev.drain.internal.adapter.Frame;
import dev.drain.internal.adapter.Library;
import dev.drain.internal.adapter.NamedClass;
import dev.drain.internal.adapter.ReflectedMember;

/**
 * What the starter expects of Google Pub/Sub.
 */
final class PubSubLibrary extends Library {

	private static final String CLIENT = "com.google.cloud.pubsub.v1.";

	private static final String CHANNEL_ADAPTER = "com.google.cloud.spring.pubsub.integration.inbound.PubSubInboundChannelAdapter";

	static final NamedClass SUBSCRIBER = new NamedClass(CLIENT + "Subscriber");

	// It links only where Spring Integration is present too
	static final NamedClass ADAPTER = new NamedClass(CHANNEL_ADAPTER)
		.onlyWith("com.google.cloud.spring.pubsub.integration.inbound.PubSubMessageSource");

	static final ReflectedMember ADAPTERS_SUBSCRIBER = new ReflectedMember("Subscriber subscriber", CHANNEL_ADAPTER)
		.onlyWithItsClass();

	static final Frame HANDLER = new Frame(CHANNEL_ADAPTER, "consumeMessage").onlyWithItsClass();

	static final Frame DELIVERY = Frame.anyIn(CLIENT + "MessageDispatcher");

	static final ReflectedMember STATE = new ReflectedMember("State state()", "com.google.api.core.ApiService");

	static final ReflectedMember REJECT = new ReflectedMember("void nack()", CLIENT + "AckReplyConsumer");

	static final ReflectedMember REJECT_WITH_RESPONSE = new ReflectedMember("Future nack()",
			CLIENT + "AckReplyConsumerWithResponse");

	static final ReflectedMember CONNECTIONS = new ReflectedMember("List streamingSubscriberConnections",
			CLIENT + "Subscriber");

	static final ReflectedMember STOP = new ReflectedMember("ApiService stopAsync()", "com.google.api.core.ApiService");

	static final ReflectedMember DISPATCHER = new ReflectedMember("MessageDispatcher messageDispatcher",
			CLIENT + "StreamingSubscriberConnection");

	static final ReflectedMember RECEIVER = new ReflectedMember("MessageReceiver receiver",
			CLIENT + "MessageDispatcher")
		.intercepted();

	static final ReflectedMember RECEIVER_WITH_RESPONSE = new ReflectedMember(
			"MessageReceiverWithAckResponse receiverWithAckResponse", CLIENT + "MessageDispatcher")
		.intercepted();

	static final ReflectedMember PENDING = new ReflectedMember("Map pendingMessages", CLIENT + "MessageDispatcher");

	static final ReflectedMember SHUTDOWN_SETTINGS = new ReflectedMember(
			"SubscriberShutdownSettings subscriberShutdownSettings", CLIENT + "Subscriber");

	static final ReflectedMember SHUTDOWN_MODE = new ReflectedMember("ShutdownMode getMode()",
			CLIENT + "SubscriberShutdownSettings");

	static final ReflectedMember SHUTDOWN_TIMEOUT = new ReflectedMember("Duration getTimeout()",
			CLIENT + "SubscriberShutdownSettings");

	PubSubLibrary() {
		super("Google Pub/Sub", SUBSCRIBER, ADAPTER);
		isIn("com.google.cloud.pubsub", "com.google.cloud.spring.pubsub");
		isTestedWith("spring-cloud-gcp-pubsub", "7.4", "8.0");
	}

}
