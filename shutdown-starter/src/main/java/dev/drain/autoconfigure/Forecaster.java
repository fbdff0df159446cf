package dev.drain.autoconfigure;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;

import dev.drain.internal.context.DrainCoordinator;
import dev.drain.internal.engine.Forecast;
import dev.drain.internal.engine.Progress;
import dev.drain.internal.engine.Warning;
import dev.drain.internal.observe.DrainLog;
import dev.drain.internal.process.ManagedProcess;
import dev.drain.internal.threads.ApplicationThreads;
import dev.drain.internal.threads.ThreadForecast;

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

	private final Progress progress;

	private final DrainCoordinator coordinator;

	private final ApplicationThreads threads;

	private final TimeWarnings times;

	private final DrainLog log;

	private final AtomicBoolean timesLogged = new AtomicBoolean();

	Forecaster(ManagedProcess process, Progress progress, DrainCoordinator coordinator, ApplicationThreads threads,
			TimeWarnings times, DrainLog log) {
		this.log = log;
		this.process = process;
		this.progress = progress;
		this.coordinator = coordinator;
		this.threads = threads;
		this.times = times;
	}

	Forecast forecast() {
		ThreadForecast threads = threads();
		return new Forecast(this.coordinator.steps(), threads.threads(), threads.pending(),
				withTimes(threads.warnings(true)));
	}

	/**
	 * Warn of the times even if a runner keeps the application from ever being ready.
	 */
	void warnUnlessReadySoon() {
		after(NEVER_READY, () -> warn(List.of()));
	}

	void warnSoon() {
		after(ApplicationThreads.START_UP_SCAN_DELAY, () -> {
			if (this.threads.findStartUpTasks() || this.process.isMainRunning()) {
				after(AFTER_ITS_TASKS, () -> {
					this.threads.findWhereStartUpTasksSleep();
					warn(threads().warnings(false));
				});
			}
			else {
				warn(List.of());
			}
		});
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

	private ThreadForecast threads() {
		return new ThreadForecast(this.threads, this.process, this.progress);
	}

	private List<Warning> withTimes(List<Warning> ofThreads) {
		return Stream.concat(this.times.find().stream(), ofThreads.stream()).toList();
	}

}
