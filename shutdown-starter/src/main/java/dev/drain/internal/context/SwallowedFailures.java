package dev.drain.internal.context;

import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;

import org.jspecify.annotations.Nullable;

import org.springframework.beans.factory.annotation.InitDestroyAnnotationBeanPostProcessor;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.CommonAnnotationBeanPostProcessor;
import org.springframework.context.support.AbstractApplicationContext;
import org.springframework.util.ClassUtils;

import dev.drain.internal.context.logs.LogTap;
import dev.drain.internal.engine.Internals;
import dev.drain.internal.support.Poll;
import dev.drain.internal.support.Stacks;

/**
 * Catches the failures that Spring only logs while it closes a context. Its log is the
 * one place where they show, and without them exit code 0 would not be true.
 */
public final class SwallowedFailures implements LogTap.Listener {

	/**
	 * How the message begins with which Spring gives up on a phase.
	 */
	public static final String PHASE_TIMEOUT = "Shutdown phase ";

	private static final Set<String> DESTROY_LOGGERS = Set.of(
			"org.springframework.beans.factory.support.DisposableBeanAdapter",
			CommonAnnotationBeanPostProcessor.class.getName(), InitDestroyAnnotationBeanPostProcessor.class.getName());

	/**
	 * From the context, and from an application's own lifecycle processor.
	 */
	private static final List<String> CLOSE_FAILURES = List.of("Exception thrown from ", "Failed to stop bean ",
			PHASE_TIMEOUT);

	private static final Pattern BEAN = Pattern.compile("bean (?:with name )?'(.*?)'");

	private final ConfigurableApplicationContext context;

	private final Predicate<Thread> isClosingThread;

	private final Listener listener;

	private final Set<String> loggers = ConcurrentHashMap.newKeySet();

	private final LogTap tap;

	public SwallowedFailures(ConfigurableApplicationContext context, Predicate<Thread> isClosingThread,
			Listener listener) {
		this.context = context;
		this.isClosingThread = isClosingThread;
		this.listener = listener;
		this.loggers.addAll(DESTROY_LOGGERS);
		this.loggers.add(context.getClass().getName());
		this.tap = LogTap.create(this.loggers, this);
	}

	public void watch() {
		Object processor = this.context.getBeanFactory()
			.getSingleton(AbstractApplicationContext.LIFECYCLE_PROCESSOR_BEAN_NAME);
		if (processor != null) {
			this.loggers.add(processor.getClass().getName());
		}
		this.tap.remove();
		this.tap.install();
	}

	/**
	 * Wait for a failure that has happened, but has not been logged yet.
	 */
	void awaitLateOnes() throws InterruptedException {
		if (ClassUtils.isPresent("org.reactivestreams.Publisher", getClass().getClassLoader())) {
			// A thread that is about to log does not wait for anything, and reading every
			// stack is costly
			Poll.whileTrue(() -> Stacks.liveThreads()
				.stream()
				.filter((thread) -> thread.getState() == Thread.State.RUNNABLE
						|| thread.getState() == Thread.State.BLOCKED)
				.anyMatch(Internals.REACTIVE_DESTROY_FAILURE::isOnTheStackOf));
		}
	}

	public void unwatch() {
		this.tap.remove();
	}

	@Override
	public void logged(String logger, String message, @Nullable Throwable cause) {
		String bean = BEAN.matcher(message)
			.results()
			.map((match) -> match.group(1))
			.filter(this.context.getBeanFactory()::containsBeanDefinition)
			.findFirst()
			.orElse(null);
		boolean failure = this.isClosingThread.test(Thread.currentThread())
				? DESTROY_LOGGERS.contains(logger) || CLOSE_FAILURES.stream().anyMatch(message::startsWith)
				: bean != null && Internals.REACTIVE_DESTROY_FAILURE.isOnTheStackOf(Thread.currentThread());
		if (failure) {
			this.listener.failed(Objects.requireNonNullElse(bean, "the application context"),
					(cause != null) ? message + ": " + cause : message, cause);
		}
	}

	/**
	 * Is told of each failure, on the thread that logs it.
	 */
	@FunctionalInterface
	public interface Listener {

		void failed(String culprit, String message, @Nullable Throwable cause);

	}

}
