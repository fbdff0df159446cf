package dev.drain.internal.context.logs;

import java.util.Set;

import org.jspecify.annotations.Nullable;

import org.springframework.util.ClassUtils;

/**
 * Overhears what some loggers are given at INFO and above, and leaves the log as it is.
 */
public interface LogTap {

	void install();

	void remove();

	static LogTap create(Set<String> loggers, Listener listener) {
		ClassLoader classLoader = LogTap.class.getClassLoader();
		if (ClassUtils.isPresent("ch.qos.logback.classic.LoggerContext", classLoader) && LogbackTap.isInUse()) {
			return LogbackTap.create(loggers, listener);
		}
		if (ClassUtils.isPresent("org.apache.logging.log4j.core.LoggerContext", classLoader) && Log4j2Tap.isInUse()) {
			return Log4j2Tap.create(loggers, listener);
		}
		return new JavaLoggingTap(loggers, listener);
	}

	interface Listener {

		void logged(String logger, String message, @Nullable Throwable cause);

	}

}
