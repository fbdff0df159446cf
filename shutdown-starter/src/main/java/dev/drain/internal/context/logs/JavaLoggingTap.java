package dev.drain.internal.context.logs;

import java.util.Set;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;

/**
 * A {@link LogTap} for {@code java.util.logging}, which sees only the levels that are
 * enabled.
 */
final class JavaLoggingTap extends Handler implements LogTap {

	private final Set<String> loggers;

	private final LogTap.Listener listener;

	JavaLoggingTap(Set<String> loggers, LogTap.Listener listener) {
		this.loggers = loggers;
		this.listener = listener;
		setLevel(Level.INFO);
	}

	@Override
	public void install() {
		this.loggers.forEach((logger) -> Logger.getLogger(logger).addHandler(this));
	}

	@Override
	public void remove() {
		this.loggers.forEach((logger) -> Logger.getLogger(logger).removeHandler(this));
	}

	@Override
	public void publish(LogRecord record) {
		if (isLoggable(record)) {
			this.listener.logged(record.getLoggerName(), record.getMessage(), record.getThrown());
		}
	}

	@Override
	public void flush() {
	}

	@Override
	public void close() {
	}

}
