package dev.drain.internal.lifecycle;

import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

import org.jspecify.annotations.Nullable;

import org.springframework.beans.factory.annotation.InitDestroyAnnotationBeanPostProcessor;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.CommonAnnotationBeanPostProcessor;
import org.springframework.context.support.AbstractApplicationContext;

import dev.drain.internal.policy.Failure;
import dev.drain.internal.policy.Progress;
import dev.drain.internal.policy.Relay;

/**
 * Catches the failures that Spring only logs while it closes a context. Its log is the
 * one place where they show, and without them exit code 0 would not be true.
 */
final class SwallowedFailures implements LogTap.Listener {

	private static final Set<String> DESTROY_LOGGERS = Set.of(
			"org.springframework.beans.factory.support.DisposableBeanAdapter",
			CommonAnnotationBeanPostProcessor.class.getName(), InitDestroyAnnotationBeanPostProcessor.class.getName());

	/**
	 * From the context, and from an application's own lifecycle processor.
	 */
	private static final List<String> CLOSE_FAILURES = List.of("Exception thrown from ", "Failed to stop bean ",
			"Shutdown phase ");

	private final ConfigurableApplicationContext context;

	private final Relay relay;

	private final Progress progress;

	private final Set<String> loggers = ConcurrentHashMap.newKeySet();

	private final LogTap tap;

	SwallowedFailures(ConfigurableApplicationContext context, Relay relay, Progress progress) {
		this.context = context;
		this.relay = relay;
		this.progress = progress;
		this.loggers.addAll(DESTROY_LOGGERS);
		this.loggers.add(context.getClass().getName());
		this.tap = LogTap.create(this.loggers, this);
	}

	void watch() {
		Object processor = this.context.getBeanFactory()
			.getSingleton(AbstractApplicationContext.LIFECYCLE_PROCESSOR_BEAN_NAME);
		if (processor != null) {
			this.loggers.add(processor.getClass().getName());
		}
		this.tap.remove();
		this.tap.install();
	}

	void unwatch() {
		this.tap.remove();
	}

	@Override
	public void logged(String logger, String message, @Nullable Throwable cause) {
		if (this.relay.isClosingThread(Thread.currentThread())
				&& (DESTROY_LOGGERS.contains(logger) || CLOSE_FAILURES.stream().anyMatch(message::startsWith))) {
			String name = Objects.requireNonNullElse(this.relay.currentBean(), "the application context");
			this.progress.fail(new Failure.Threw(name, this.progress.group(),
					(cause != null) ? message + ": " + cause : message, cause));
		}
	}

}
