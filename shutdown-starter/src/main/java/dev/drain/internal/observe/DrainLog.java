package dev.drain.internal.observe;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.Consumer;
import java.util.function.Function;

import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

import dev.drain.DrainGroup;
import dev.drain.DrainSnapshot;
import dev.drain.internal.engine.Awaited;
import dev.drain.internal.engine.Failure;
import dev.drain.internal.engine.Observer;
import dev.drain.internal.engine.Settings;
import dev.drain.internal.engine.Summary;

/**
 * The log lines of a drain, all under the logger {@code dev.drain}.
 */
public final class DrainLog implements Observer {

	private static final Log logger = LogFactory.getLog("dev.drain");

	private final Runnable flush;

	private final boolean endsWithHooks;

	private volatile boolean loggingEnded;

	/**
	 * Create the log.
	 * @param flush writes out what the logging system has buffered, and may end it
	 * @param endsWithHooks whether the logging system has a JVM shutdown hook of its own
	 */
	public DrainLog(Runnable flush, boolean endsWithHooks) {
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
			order.add("delay " + Sentences.of(settings.delay()));
		}
		groups.forEach((group, names) -> order.add(Sentences.of(group)
				+ (names.isEmpty() ? "" : " (" + Sentences.list(names, Function.identity(), ", ") + ")")));
		StringBuilder line = new StringBuilder("Drain plan: " + order + "; timeout " + Sentences.of(settings.timeout())
				+ (settings.sources().gracePeriod().equals(Settings.Sources.CONFIGURED) ? " of a " : " of an assumed ")
				+ Sentences.of(settings.gracePeriod()) + " grace period");
		notes.forEach((note) -> line.append("; ").append(Sentences.escape(note)));
		logger.info(line.toString());
	}

	@Override
	public void notWatched(String what) {
		warn("Not watched in a drain: " + Sentences.escape(what));
	}

	@Override
	public void began(String cause, Duration untilDeadline) {
		info(cause + ": draining, " + Sentences.of(untilDeadline) + " left");
	}

	@Override
	public void stillWaiting(DrainSnapshot.Stage stage, Duration elapsed, List<Awaited> awaited) {
		info(Sentences.waiting(stage, elapsed, awaited));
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
		if (!summary.failures().isEmpty() || summary.haltReason() != null) {
			error(Sentences.of(summary), null);
		}
		else if (!summary.doubts().isEmpty()) {
			warn(Sentences.of(summary));
		}
		else {
			info(Sentences.of(summary));
		}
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
	}

	private void info(String line) {
		write(line, logger::info);
	}

	private void warn(String line) {
		write(line, logger::warn);
	}

	private void error(String line, @Nullable Throwable cause) {
		write(line, (text) -> logger.error(text, cause));
	}

	private void write(String line, Consumer<String> log) {
		if (this.loggingEnded) {
			System.err.println(line);
		}
		else {
			log.accept(line);
		}
	}

}
