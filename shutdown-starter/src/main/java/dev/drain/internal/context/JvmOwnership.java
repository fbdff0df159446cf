package dev.drain.internal.context;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

import org.springframework.context.ApplicationListener;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.support.AbstractApplicationContext;

import dev.drain.internal.scan.OtherThreads;

/**
 * Tells whether an application may treat the JVM as its own.
 */
public final class JvmOwnership {

	private static final String BOOT_HOOK_LISTENER = "org.springframework.boot.SpringApplicationShutdownHook$";

	private JvmOwnership() {
	}

	public static boolean belongsTo(ConfigurableApplicationContext context) {
		return (hasShutdownHook(context) || !parentsClosedAtExit(context).isEmpty()) && !isUnderTest();
	}

	/**
	 * Return a context's ancestors, nearest first, up to the last that Spring Boot's hook
	 * closes. {@code SpringApplicationBuilder} gives a child no hook of its own.
	 */
	static List<ConfigurableApplicationContext> parentsClosedAtExit(ConfigurableApplicationContext context) {
		List<ConfigurableApplicationContext> parents = new ArrayList<>();
		if (context.getParent() instanceof ConfigurableApplicationContext parent) {
			parents.addAll(parentsClosedAtExit(parent));
			if (!parents.isEmpty() || hasShutdownHook(parent)) {
				parents.add(0, parent);
			}
		}
		return parents;
	}

	// A WAR switches the hook off in code, so the property would not tell
	private static boolean hasShutdownHook(ConfigurableApplicationContext context) {
		return !listenersOfShutdownHook(context).isEmpty();
	}

	static List<ApplicationListener<?>> listenersOfShutdownHook(ConfigurableApplicationContext context) {
		List<ApplicationListener<?>> listeners = new ArrayList<>();
		if (context instanceof AbstractApplicationContext listened) {
			listeners.addAll(listened.getApplicationListeners());
			listeners.removeIf((listener) -> !listener.getClass().getName().startsWith(BOOT_HOOK_LISTENER));
		}
		return listeners;
	}

	// Every thread, since a test may start the application on another than its own
	private static boolean isUnderTest() {
		return Thread.getAllStackTraces()
			.values()
			.stream()
			.flatMap(Arrays::stream)
			.anyMatch((frame) -> OtherThreads.TEST_FRAMEWORKS.stream().anyMatch(frame.getClassName()::startsWith));
	}

}
