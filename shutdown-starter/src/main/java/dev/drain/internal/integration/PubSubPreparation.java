package dev.drain.internal.integration;

import java.util.ArrayList;
import java.util.List;

import org.springframework.util.ReflectionUtils;

import dev.drain.internal.support.ReflectedMember;

/**
 * A Pub/Sub subscriber that is stopping still handles all that it has fetched, which is
 * up to 1,000 messages. This has it reject those that have not started, so that the
 * server gives them to another instance. Its own {@code NACK_IMMEDIATELY} would reject
 * the messages in progress too.
 */
final class PubSubPreparation implements Preparation {

	private static final String CLIENT = "com.google.cloud.pubsub.v1.";

	private static final ReflectedMember CONNECTIONS = new ReflectedMember("List streamingSubscriberConnections",
			CLIENT + "Subscriber");

	private static final ReflectedMember STOP = new ReflectedMember("ApiService stopAsync()",
			"com.google.api.core.ApiService");

	private static final ReflectedMember DISPATCHER = new ReflectedMember("MessageDispatcher messageDispatcher",
			CLIENT + "StreamingSubscriberConnection");

	private static final ReflectedMember RECEIVER = new ReflectedMember("MessageReceiver receiver",
			CLIENT + "MessageDispatcher");

	private static final ReflectedMember RECEIVER_WITH_RESPONSE = new ReflectedMember(
			"MessageReceiverWithAckResponse receiverWithAckResponse", CLIENT + "MessageDispatcher");

	@Override
	public List<ReflectedMember> members() {
		return List.of(CONNECTIONS, STOP, DISPATCHER, RECEIVER, RECEIVER_WITH_RESPONSE);
	}

	@Override
	public void run(Object bean, AdapterSupport support) {
		List<Object> connections = connectionsOf(bean);
		// The subscriber stops them one by one, and each stop waits for its messages. The
		// others would go on fetching meanwhile, and get the rejected messages back.
		connections.forEach((connection) -> support.spawn("drain-stop-pubsub", () -> STOP.call(connection)));
		support.afterTheOtherWork(CLIENT + "MessageDispatcher$", () -> connections
			.forEach((connection) -> rejectFromNowOn(DISPATCHER.require(connection, Object.class))));
	}

	// The bean is a subscriber, or a channel adapter that has one once it is started
	private static List<Object> connectionsOf(Object bean) {
		List<Object> all = new ArrayList<>();
		for (Object subscriber : CONNECTIONS.isIn(bean) ? List.of(bean)
				: MemberPath.of(bean.getClass(), "subscriber").follow(bean)) {
			List<?> connections = CONNECTIONS.require(subscriber, List.class);
			synchronized (connections) {
				all.addAll(connections);
			}
		}
		return all;
	}

	private static void rejectFromNowOn(Object dispatcher) {
		for (ReflectedMember field : List.of(RECEIVER, RECEIVER_WITH_RESPONSE)) {
			field.intercept(dispatcher, "receiveMessage", (receiver, method, arguments) -> ReflectionUtils
				.invokeMethod(method.getParameterTypes()[1].getMethod("nack"), arguments[1]));
		}
	}

}
