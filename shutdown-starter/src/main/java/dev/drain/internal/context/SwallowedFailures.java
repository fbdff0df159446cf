package dev.drain.internal.context;

import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

import org.jspecify.annotations.Nullable;

import org.springframework.beans.factory.annotation.InitDestroyAnnotationBeanPostProcessor;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.CommonAnnotationBeanPostProcessor;
import org.springframework.context.support.AbstractApplicationContext;
import org.springframework.util.ClassUtils;

import dev.drain.internal.context.logs.LogTap;
import dev.drain.internal.engine.Failure;
import dev.drain.internal.engine.Findings;
import dev.drain.internal.engine.Internals;
import dev.drain.internal.engine.Progress;
import dev.drain.internal.engine.StepRunner;
import dev.drain.internal.support.Poll;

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

	private final StepRunner runner;

	private final Progress progress;

	private final Findings findings;

	private final Set<String> loggers = ConcurrentHashMap.newKeySet();

	private final LogTap tap;

	SwallowedFailures(ConfigurableApplicationContext context, StepRunner runner, Progress progress, Findings findings) {
		this.context = context;
		this.runner = runner;
		this.progress = progress;
		this.findings = findings;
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

	/**
	 * Wait for a failure that has happened, but has not been logged yet.
	 */
	void awaitLateOnes() throws InterruptedException {
		if (ClassUtils.isPresent("org.reactivestreams.Publisher", getClass().getClassLoader())) {
			Poll.whileTrue(() -> !Internals.REACTIVE_DESTROY_FAILURE.threads().isEmpty());
		}
	}

	void unwatch() {
		this.tap.remove();
	}

	@Override
	public void logged(String logger, String message, @Nullable Throwable cause) {
		String culprit = culprit(logger, message);
		if (culprit != null) {
			this.findings.fail(new Failure.Threw(culprit, this.progress.group(),
					(cause != null) ? message + ": " + cause : message, cause));
		}
	}

	private @Nullable String culprit(String logger, String message) {
		if (this.runner.isClosingThread(Thread.currentThread())) {
			boolean failure = DESTROY_LOGGERS.contains(logger) || CLOSE_FAILURES.stream().anyMatch(message::startsWith);
			return failure ? Objects.requireNonNullElse(this.runner.currentBean(), "the application context") : null;
		}
		Matcher bean = Pattern.compile("bean with name '(.*?)'").matcher(message);
		return (bean.find() && this.context.getBeanFactory().containsBeanDefinition(bean.group(1))
				&& Internals.REACTIVE_DESTROY_FAILURE.isOnTheStackOf(Thread.currentThread())) ? bean.group(1) : null;
	}

}
