package dev.drain.internal.observe;

import java.util.LinkedHashMap;
import java.util.Map;

import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.core.CoreConstants;
import org.apache.commons.logging.Log;
import org.apache.logging.log4j.CloseableThreadContext;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.core.LifeCycle;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;
import org.slf4j.spi.LoggingEventBuilder;

import org.springframework.boot.logging.LogLevel;

/**
 * What the starter needs of the logging system, beyond plain lines.
 */
public interface LoggingBackend {

	/**
	 * Log a line with fields, in the way that Spring Boot's structured logging picks them
	 * up.
	 */
	void log(Log logger, LogLevel level, String line, Map<String, Object> fields);

	default boolean hasStopped() {
		return false;
	}

	/**
	 * Return the JVM shutdown hook that stops it, if it has one that can be reached.
	 */
	default @Nullable Thread shutdownHook() {
		return null;
	}

	static LoggingBackend of(@Nullable Object loggingSystem) {
		String type = (loggingSystem != null) ? loggingSystem.getClass().getSimpleName() : "";
		if (type.startsWith("Logback")) {
			return new Logback();
		}
		return type.startsWith("Log4J2") ? new Log4j2() : (logger, level, line, fields) -> level.log(logger, line);
	}

	/**
	 * For Logback, where numbers stay numbers.
	 */
	final class Logback implements LoggingBackend {

		private final LoggerContext context = (LoggerContext) LoggerFactory.getILoggerFactory();

		@Override
		public boolean hasStopped() {
			return !this.context.isStarted();
		}

		@Override
		public @Nullable Thread shutdownHook() {
			return (Thread) this.context.getObject(CoreConstants.SHUTDOWN_HOOK_THREAD);
		}

		@Override
		public void log(Log logger, LogLevel level, String line, Map<String, Object> fields) {
			LoggingEventBuilder event = LoggerFactory.getLogger(DrainLog.NAME).atLevel(Level.valueOf(level.name()));
			for (Map.Entry<String, Object> field : fields.entrySet()) {
				event = event.addKeyValue(field.getKey(), field.getValue());
			}
			event.log(line);
		}

	}

	/**
	 * For Log4j2, which has only text.
	 */
	final class Log4j2 implements LoggingBackend {

		private final Object context = LogManager.getContext(false);

		@Override
		public boolean hasStopped() {
			return this.context instanceof LifeCycle lifeCycle && lifeCycle.isStopped();
		}

		@Override
		public void log(Log logger, LogLevel level, String line, Map<String, Object> fields) {
			Map<String, String> text = new LinkedHashMap<>();
			fields.forEach((name, value) -> text.put(name, value.toString()));
			try (CloseableThreadContext.Instance context = CloseableThreadContext.putAll(text)) {
				level.log(logger, line);
			}
		}

	}

}
