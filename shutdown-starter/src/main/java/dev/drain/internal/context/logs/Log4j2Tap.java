package dev.drain.internal.context.logs;

import java.util.Set;

import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.Marker;
import org.apache.logging.log4j.core.Logger;
import org.apache.logging.log4j.core.LoggerContext;
import org.apache.logging.log4j.core.filter.AbstractFilter;
import org.jspecify.annotations.Nullable;

/**
 * A {@link LogTap} for Log4j2. A context-wide filter comes before the level, so it sees a
 * logger that is switched off.
 */
final class Log4j2Tap extends AbstractFilter implements LogTap {

	private final LoggerContext loggerContext = LoggerContext.getContext(false);

	private final Set<String> loggers;

	private final LogTap.Listener listener;

	private Log4j2Tap(Set<String> loggers, LogTap.Listener listener) {
		this.loggers = loggers;
		this.listener = listener;
	}

	static boolean isInUse() {
		return LogManager.getContext(false) instanceof LoggerContext;
	}

	static LogTap create(Set<String> loggers, LogTap.Listener listener) {
		return new Log4j2Tap(loggers, listener);
	}

	@Override
	public void install() {
		this.loggerContext.addFilter(this);
	}

	@Override
	public void remove() {
		this.loggerContext.removeFilter(this);
	}

	@Override
	public Result filter(Logger logger, Level level, @Nullable Marker marker, @Nullable String message,
			@Nullable Object... arguments) {
		return filter(logger, level, marker, (Object) message, (Throwable) null);
	}

	@Override
	public Result filter(Logger logger, Level level, @Nullable Marker marker, @Nullable Object message,
			@Nullable Throwable cause) {
		if (!level.isMoreSpecificThan(Level.INFO) || !this.loggers.contains(logger.getName())) {
			return Result.NEUTRAL;
		}
		if (message == null) {
			// Spring asks whether the level is enabled before it says anything
			return Result.ACCEPT;
		}
		this.listener.logged(logger.getName(), message.toString(), cause);
		return Result.NEUTRAL;
	}

	// Log4j2 removes a filter by equality, and all of its own count as equal
	@Override
	public boolean equals(@Nullable Object other) {
		return this == other;
	}

	@Override
	public int hashCode() {
		return System.identityHashCode(this);
	}

}
