package dev.drain.internal.observe;

import java.util.LinkedHashMap;
import java.util.Map;

import org.apache.commons.logging.Log;
import org.apache.logging.log4j.CloseableThreadContext;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;
import org.slf4j.spi.LoggingEventBuilder;

import org.springframework.boot.logging.LogLevel;

/**
 * Logs a line with fields, in the way that Spring Boot's structured logging picks them up
 * from the logging system.
 */
public interface LogFields {

	void log(Log logger, LogLevel level, String line, Map<String, Object> fields);

	static LogFields of(@Nullable Object loggingSystem) {
		String type = (loggingSystem != null) ? loggingSystem.getClass().getSimpleName() : "";
		if (type.startsWith("Logback")) {
			return new KeyValuePairs();
		}
		return type.startsWith("Log4J2") ? new ContextData() : (logger, level, line, fields) -> level.log(logger, line);
	}

	/**
	 * For Logback, where numbers stay numbers.
	 */
	final class KeyValuePairs implements LogFields {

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
	final class ContextData implements LogFields {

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
