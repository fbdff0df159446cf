package dev.drain.internal.integration;

import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

import dev.drain.internal.support.Poll;

/**
 * What the rows of the {@link LibraryTable} do ahead of a stop, where a
 * {@link MemberPath} cannot say it. Members are looked up on the objects' own classes, so
 * a missing one shows only during a drain, as a {@link LinkageError}.
 */
final class Preparations {

	private Preparations() {
	}

	/**
	 * RocketMQ's stop works on fetched messages for a time, and then drops the rest and
	 * interrupts the listeners. This does the same but for the interrupt. The committed
	 * offset never passes a dropped message.
	 */
	static void finishRocketMqMessages(Object container, AdapterSupport support) throws Exception {
		Object consumer = get(container, "getConsumer()");
		Object client = get(consumer, "getDefaultMQPushConsumerImpl()");
		// There is none if the consumer never started
		for (Object service : all(client, "getConsumeMessageService()")) {
			ThreadPoolExecutor pool = (ThreadPoolExecutor) get(service, "consumeExecutor");
			pool.shutdown();
			pool.awaitTermination((Long) get(consumer, "getAwaitTerminationMillisWhenShutdown()"),
					TimeUnit.MILLISECONDS);
			pool.getQueue().clear();
			do {
				// An orderly listener goes on while this local flag is set. The lock on
				// the broker is held until the stop.
				for (Object queue : all(client, "getRebalanceImpl().getProcessQueueTable()")) {
					method(queue.getClass(), "setLocked", boolean.class).invoke(queue, false);
				}
			}
			while (!pool.awaitTermination(100, TimeUnit.MILLISECONDS));
		}
	}

	/**
	 * Do what Dubbo's shutdown hook does at the signal on plain Spring Boot, since hooks
	 * now start later: tell the clients to prefer other instances, and start the one
	 * clock that all of Dubbo's waits share. Both affect the whole JVM.
	 */
	static void beginDubboShutdown(Object service, AdapterSupport support) throws Exception {
		if (!support.isProcessEnding()) {
			return;
		}
		Object application = get(service, "getApplicationModel()");
		Class<?> settings = load("org.apache.dubbo.common.config.ConfigurationUtils", service);
		Class<?> scope = load("org.apache.dubbo.rpc.model.ScopeModel", service);
		int wait = (Integer) method(settings, "getServerShutdownTimeout", scope).invoke(null, application);
		method(settings, "setExpectedShutdownTime", long.class).invoke(null, System.currentTimeMillis() + wait);

		Object framework = get(application, "getFrameworkModel()");
		Class<?> servers = load("org.apache.dubbo.rpc.GracefulShutdown", service);
		Method find = method(servers, "getGracefulShutdowns", framework.getClass());
		for (Object server : (List<?>) find.invoke(null, framework)) {
			all(server, "readonly()");
		}
	}

	/**
	 * Stop Axon's streaming processors after the batch in progress. A tracking
	 * processor's own stop interrupts its handler after 5 s, and the default error
	 * handler then skips the event.
	 */
	static void stopAxonProcessors(Object configuration, AdapterSupport support) throws Exception {
		Class<?> tracking = load("org.axonframework.eventhandling.TrackingEventProcessor", configuration);
		Class<?> streaming = load("org.axonframework.eventhandling.StreamingEventProcessor", configuration);
		List<Object> processors = all(get(configuration, "getObject()"),
				"eventProcessingConfiguration().eventProcessors()");
		List<Future<?>> stops = new ArrayList<>();
		for (Object processor : processors) {
			if (tracking.isInstance(processor)) {
				all(processor, "setShutdownState()");
			}
			else if (streaming.isInstance(processor)) {
				stops.add((Future<?>) get(processor, "shutdownAsync()"));
			}
		}
		Poll.whileTrue(() -> processors.stream()
			.filter(tracking::isInstance)
			.anyMatch((processor) -> (Integer) get(processor, "activeProcessorThreads()") > 0));
		for (Future<?> stop : stops) {
			stop.get();
		}
	}

	private static Object get(Object target, String path) {
		return all(target, path).get(0);
	}

	private static List<Object> all(Object target, String path) {
		return MemberPath.of(target.getClass(), path).follow(target);
	}

	private static Method method(Class<?> owner, String name, Class<?> parameter) {
		return MemberPath.require(ReflectionUtils.findMethod(owner, name, parameter), owner.getName() + "." + name);
	}

	private static Class<?> load(String name, Object neighbour) {
		try {
			return ClassUtils.forName(name, neighbour.getClass().getClassLoader());
		}
		catch (ClassNotFoundException ex) {
			throw new NoClassDefFoundError(name);
		}
	}

}
