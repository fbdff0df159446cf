package dev.drain.internal.library.redis;

import dev.drain.internal.adapter.Library;
import dev.drain.internal.adapter.NamedClass;
import dev.drain.internal.adapter.ReflectedMember;

/**
 * What the starter expects of Spring Data Redis.
 */
final class RedisLibrary extends Library {

	static final NamedClass TOPIC_CONTAINER = new NamedClass(
			"org.springframework.data.redis.listener.RedisMessageListenerContainer");

	static final NamedClass STREAM_CONTAINER = new NamedClass(
			"org.springframework.data.redis.stream.StreamMessageListenerContainer");

	static final NamedClass SUBSCRIPTION = new NamedClass("org.springframework.data.redis.stream.Subscription");

	static final ReflectedMember OWNS_EXECUTOR = new ReflectedMember("boolean manageExecutor",
			"org.springframework.data.redis.listener.RedisMessageListenerContainer");

	static final ReflectedMember EXECUTOR = new ReflectedMember("Executor taskExecutor",
			"org.springframework.data.redis.listener.RedisMessageListenerContainer");

	static final ReflectedMember SUBSCRIPTIONS = new ReflectedMember("List subscriptions",
			"org.springframework.data.redis.stream.DefaultStreamMessageListenerContainer");

	static final ReflectedMember LOCK = new ReflectedMember("Object lifecycleMonitor",
			"org.springframework.data.redis.stream.DefaultStreamMessageListenerContainer");

	RedisLibrary() {
		super("Spring Data Redis", TOPIC_CONTAINER, STREAM_CONTAINER, SUBSCRIPTION);
		isIn("org.springframework.data.redis");
		isTestedWith("spring-data-redis", "4.2", "4.2");
	}

}
