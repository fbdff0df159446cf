package dev.drain.autoconfigure;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import java.util.stream.Stream;

import dev.drain.internal.engine.Forecast;
import dev.drain.internal.engine.Members;
import dev.drain.internal.engine.Progress;
import dev.drain.internal.engine.Settings;
import dev.drain.internal.engine.Step;
import dev.drain.internal.engine.Warning;
import dev.drain.internal.observe.DrainLog;
import dev.drain.internal.process.ManagedProcess;
import dev.drain.internal.waiting.ApplicationWork;
import dev.drain.internal.waiting.ThreadForecast;

/**
 * Answers what a stop would do now, and logs the warnings once after start-up.
 */
final class Forecaster {

	/**
	 * Most tasks from start-up that are no loops have ended by then.
	 */
	private static final Duration AFTER_ITS_TASKS = Duration.ofSeconds(3);

	private static final Duration NEVER_READY = Duration.ofSeconds(10);

	private final ManagedProcess process;

	private final Supplier<Settings> settings;

	private final Progress progress;

	private final Members members;

	private final Supplier<List<Step>> steps;

	private final ApplicationWork work;

	private final TimeWarnings times;

	private final DrainLog log;

	private final AtomicBoolean timesLogged = new AtomicBoolean();

	Forecaster(ManagedProcess process, Supplier<Settings> settings, Progress progress, Members members,
			Supplier<List<Step>> steps, ApplicationWork work, TimeWarnings times, DrainLog log) {
		this.log = log;
		this.process = process;
		this.settings = settings;
		this.progress = progress;
		this.members = members;
		this.steps = steps;
		this.work = work;
		this.times = times;
	}

	Forecast forecast() {
		ThreadForecast threads = threads();
		return new Forecast(steps(), threads.threads(), threads.pending(), withTimes(threads.warnings(true)));
	}

	/**
	 * Warn of the times even if a runner keeps the application from ever being ready.
	 */
	void warnUnlessReadySoon() {
		after(NEVER_READY, () -> warn(List.of()));
	}

	void warnSoon() {
		after(ApplicationWork.START_UP_SCAN_DELAY, () -> {
			if (this.work.findStartUpTasks() || this.process.isMainRunning()) {
				after(AFTER_ITS_TASKS, () -> {
					this.work.threads().findWhereStartUpTasksSleep();
					warn(threads().warnings(false));
				});
			}
			else {
				warn(List.of());
			}
			warmUp();
		});
	}

	// A stop runs once, and loading its code takes most of an idle one's time
	private void warmUp() {
		try {
			steps();
		}
		catch (RuntimeException ex) {
			// The context has begun to close, or the drain will report the same fault
		}
	}

	private void warn(List<Warning> ofThreads) {
		this.log.warnings(this.timesLogged.getAndSet(true) ? ofThreads : withTimes(ofThreads));
	}

	private void after(Duration time, Runnable action) {
		this.process.at(this.process.now().plus(time), () -> {
			if (!this.progress.hasBegun()) {
				this.process.spawn("drain-scan", action);
			}
		});
	}

	private List<Step> steps() {
		return this.steps.get();
	}

	private ThreadForecast threads() {
		return new ThreadForecast(this.work, this.process, this.settings, this.members);
	}

	private List<Warning> withTimes(List<Warning> ofThreads) {
		return Stream.concat(this.times.find().stream(), ofThreads.stream()).toList();
	}

}
