package dev.drain.internal.observe;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.Consumer;
import java.util.function.Function;

import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

import org.springframework.boot.logging.LogLevel;

import dev.drain.DrainGroup;
import dev.drain.DrainSnapshot;
import dev.drain.internal.engine.Awaited;
import dev.drain.internal.engine.Failure;
import dev.drain.internal.engine.Observer;
import dev.drain.internal.engine.Outcome;
import dev.drain.internal.engine.Settings;
import dev.drain.internal.engine.Summary;
import dev.drain.internal.engine.Warning;
import dev.drain.internal.support.Durations;

/**
 * The log lines of a drain, all under the logger {@code dev.drain}.
 */
public final class DrainLog implements Observer {

	static final String NAME = "dev.drain";

	private static final Log logger = LogFactory.getLog(NAME);

	private final LoggingBackend backend;

	private final Runnable flush;

	private final String marker;

	private final boolean endsWithHooks;

	private volatile boolean loggingEnded;

	private volatile boolean flushed;

	/**
	 * Create the log.
	 * @param flush writes out what the logging system has buffered, and may end it
	 * @param endsWithHooks whether the logging system has a JVM shutdown hook of its own
	 * @param backend the logging system
	 * @param marker what follows the beginning of each line from start-up
	 */
	public DrainLog(Runnable flush, boolean endsWithHooks, LoggingBackend backend, String marker) {
		this.marker = marker;
		this.backend = backend;
		this.endsWithHooks = endsWithHooks;
		this.flush = flush;
	}

	/**
	 * State the plan.
	 * @param settings the settings
	 * @param groups what each group holds, in order
	 * @param notes whatever else an operator should know
	 */
	public void plan(Settings settings, Map<DrainGroup, List<String>> groups, List<String> notes) {
		StringJoiner order = new StringJoiner(" > ");
		if (!settings.delay().isZero()) {
			order.add("delay " + Sentences.of(settings.delay()) + (settings.longestDelay().equals(settings.delay()) ? ""
					: " to " + Sentences.of(settings.longestDelay())));
		}
		groups.forEach((group, names) -> order.add(Sentences.of(group)
				+ (names.isEmpty() ? "" : " (" + Sentences.list(names, Function.identity(), ", ") + ")")));
		StringBuilder line = new StringBuilder("Drain plan: " + this.marker + order + "; timeout "
				+ Sentences.of(settings.timeout())
				+ (settings.sources().gracePeriod().equals(Settings.Sources.CONFIGURED) ? " of a " : " of an assumed ")
				+ Sentences.of(settings.gracePeriod()) + " grace period");
		notes.forEach((note) -> line.append("; ").append(Sentences.escape(note)));
		logger.info(line.toString());
	}

	public void warnings(List<Warning> warnings) {
		if (!warnings.isEmpty()) {
			warn("Drain warnings: " + this.marker
					+ Sentences.list(warnings, (warning) -> warning.problem() + ". " + warning.advice(), ". "));
		}
	}

	@Override
	public void notWatched(String what) {
		warn("Not watched in a drain: " + this.marker + Sentences.escape(what) + ". A stop may cut that work. "
				+ "If a library is named, use a version that the starter is tested with. Otherwise fix the cause in brackets");
	}

	@Override
	public void began(String cause, Duration untilDeadline) {
		info(Sentences.beginning(cause, untilDeadline));
	}

	@Override
	public void stillWaiting(DrainSnapshot.Stage stage, Duration elapsed, List<Awaited> awaited) {
		info(Sentences.waiting(stage, elapsed, awaited));
	}

	@Override
	public void trafficOutlastedTheDelay(Duration delay) {
		warn("Requests were still arriving after a delay of " + Sentences.of(delay) + ", so some may fail. "
				+ "Set drain.delay="
				+ Durations.print(Durations.share(delay, 5).multipliedBy(6).truncatedTo(ChronoUnit.MILLIS))
				+ " or whatever your load balancer needs, or make it react sooner");
	}

	@Override
	public void couldNotCount(String name, Throwable cause) {
		error(Sentences.escape("Could not count the work of " + name + ": " + cause), cause);
	}

	@Override
	public void failed(Failure failure) {
		if (failure instanceof Failure.Abandoned abandoned) {
			error(Sentences.of(abandoned), null);
		}
		else if (failure instanceof Failure.Threw threw) {
			error(Sentences.of(threw), threw.cause());
		}
	}

	@Override
	public void ended(Summary summary) {
		LogLevel level = switch (summary.outcome()) {
			case FINISHED -> LogLevel.INFO;
			case UNSURE -> LogLevel.WARN;
			case FAILED -> LogLevel.ERROR;
		};
		Map<String, Object> fields = new LinkedHashMap<>();
		fields.put("drain.outcome", Sentences.of(summary.outcome()));
		if (summary.exitCode() != null) {
			fields.put("drain.exit_code", summary.exitCode());
		}
		fields.put("drain.duration_ms", summary.elapsed().toMillis());
		fields.put("drain.at_fault", Sentences.atFault(summary));
		fields.put("drain.culprits",
				Sentences.culprits(summary.failures().stream().map(Failure::name), summary.doubts()));
		write(level, Sentences.of(summary), (line) -> this.backend.log(logger, level, line, fields));
	}

	@Override
	public void dryRunEnded(String summary, Map<String, Object> fields, Outcome outcome) {
		LogLevel level = (outcome == Outcome.FINISHED) ? LogLevel.INFO : LogLevel.WARN;
		write(level, summary, (line) -> this.backend.log(logger, level, line, fields));
	}

	@Override
	public void hooksStart() {
		if (this.endsWithHooks) {
			loggingEnds();
		}
	}

	@Override
	public void loggingEnds() {
		this.loggingEnded = true;
	}

	@Override
	public void flush() {
		this.flush.run();
		this.flushed = true;
	}

	@Override
	public void flushIsLate(Summary summary) {
		if (!this.flushed) {
			System.err.println(Sentences.of(summary));
		}
	}

	private void info(String line) {
		write(LogLevel.INFO, line, logger::info);
	}

	private void warn(String line) {
		write(LogLevel.WARN, line, logger::warn);
	}

	private void error(String line, @Nullable Throwable cause) {
		write(LogLevel.ERROR, line, (text) -> logger.error(text, cause));
	}

	// A failure is always told somewhere, even with the logger switched off
	private void write(LogLevel level, String line, Consumer<String> log) {
		if (this.loggingEnded || this.backend.hasStopped() || (level == LogLevel.ERROR && !logger.isErrorEnabled())) {
			System.err.println(line);
		}
		else {
			log.accept(line);
		}
	}

}
