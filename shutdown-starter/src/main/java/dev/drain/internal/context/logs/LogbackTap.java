package dev.drain.internal.context.logs;

import java.util.Set;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.turbo.TurboFilter;
import ch.qos.logback.core.spi.FilterReply;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import org.slf4j.Marker;

/**
 * A {@link LogTap} for Logback. A turbo filter comes before the level, so it sees a
 * logger that is switched off.
 */
final class LogbackTap extends TurboFilter implements LogTap {

	private final LoggerContext loggerContext = (LoggerContext) LoggerFactory.getILoggerFactory();

	private final Set<String> loggers;

	private final LogTap.Listener listener;

	private LogbackTap(Set<String> loggers, LogTap.Listener listener) {
		this.loggers = loggers;
		this.listener = listener;
	}

	static boolean isInUse() {
		return LoggerFactory.getILoggerFactory() instanceof LoggerContext;
	}

	static LogTap create(Set<String> loggers, LogTap.Listener listener) {
		return new LogbackTap(loggers, listener);
	}

	@Override
	public void install() {
		// First, since the first filter with an opinion ends the chain
		this.loggerContext.getTurboFilterList().add(0, this);
	}

	@Override
	public void remove() {
		this.loggerContext.getTurboFilterList().remove(this);
	}

	@Override
	public FilterReply decide(@Nullable Marker marker, Logger logger, @Nullable Level level, @Nullable String message,
			Object @Nullable [] arguments, @Nullable Throwable cause) {
		if (level == null || !level.isGreaterOrEqual(Level.INFO) || !this.loggers.contains(logger.getName())) {
			return FilterReply.NEUTRAL;
		}
		if (message == null) {
			// Spring asks whether the level is enabled before it says anything
			return FilterReply.ACCEPT;
		}
		this.listener.logged(logger.getName(), message, cause);
		return FilterReply.NEUTRAL;
	}

}
