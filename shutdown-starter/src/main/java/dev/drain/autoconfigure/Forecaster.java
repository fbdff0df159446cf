package dev.drain.autoconfigure;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;

import org.springframework.core.env.Environment;

import dev.drain.internal.context.ContextDrain;
import dev.drain.internal.engine.Engine;
import dev.drain.internal.engine.Forecast;
import dev.drain.internal.engine.Warning;
import dev.drain.internal.observe.DrainLog;
import dev.drain.internal.process.ManagedProcess;
import dev.drain.internal.threads.ThreadForecast;
import dev.drain.internal.threads.Threads;

/**
 * Answers what a stop would do now, and logs the warnings once after start-up.
 */
final class Forecaster {

	/**
	 * Just after the look that finds the start-up tasks.
	 */
	private static final Duration AFTER_START_UP = Duration.ofMillis(300);

	/**
	 * Most tasks from start-up that are no loops have ended by then.
	 */
	private static final Duration AFTER_ITS_TASKS = Duration.ofSeconds(3);

	private static final Duration NEVER_READY = Duration.ofSeconds(10);

	private final Engine engine;

	private final ContextDrain drain;

	private final Threads threads;

	private final TimeWarnings times;

	private final DrainLog log;

	private final AtomicBoolean timesLogged = new AtomicBoolean();

	Forecaster(Engine engine, ContextDrain drain, Threads threads, Environment environment, DrainLog log) {
		this.log = log;
		this.engine = engine;
		this.drain = drain;
		this.threads = threads;
		this.times = new TimeWarnings(environment, engine.progress());
	}

	Forecast forecast() {
		ThreadForecast threads = threads();
		return new Forecast(this.drain.forecast(), threads.threads(), withTimes(threads.warnings(true)));
	}

	/**
	 * Warn of the times even if a runner keeps the application from ever being ready.
	 */
	void warnUnlessReadySoon() {
		after(NEVER_READY, () -> warn(List.of()));
	}

	void warnSoon() {
		after(AFTER_START_UP, () -> {
			if (threads().hasStartUpTasks()) {
				after(AFTER_ITS_TASKS, () -> warn(threads().warnings(false)));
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
		ManagedProcess process = this.engine.process();
		process.at(process.now().plus(time), () -> {
			if (!this.engine.progress().hasBegun()) {
				process.spawn("drain-look", action);
			}
		});
	}

	private ThreadForecast threads() {
		return this.threads.forecast(this.drain.beans()::disposables);
	}

	private List<Warning> withTimes(List<Warning> ofThreads) {
		return Stream.concat(this.times.find().stream(), ofThreads.stream()).toList();
	}

}
