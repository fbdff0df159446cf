package dev.drain.internal.rehearsal;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;

import dev.drain.ProcessWrapper.Signal;
import dev.drain.internal.process.ManagedProcess;
import dev.drain.internal.support.Durations;

/**
 * Stops a service with SIGTERM some time after it is ready, so that the exit code is the
 * verdict on its drain. Whatever keeps that from happening ends the process with
 * {@link #NOT_REHEARSED}.
 */
public final class Rehearsal {

	/**
	 * The exit code that no drain has.
	 */
	public static final int NOT_REHEARSED = 2;

	private static final Duration LEAST_TIME_TO_START = Duration.ofMinutes(2);

	private static final Duration TIME_TO_EXIT = Duration.ofSeconds(10);

	private final ManagedProcess process;

	private final Duration time;

	private final Consumer<String> output;

	private final AtomicReference<State> state = new AtomicReference<>(State.STARTING);

	private Runnable cancelTimer = () -> {
	};

	/**
	 * Create a rehearsal.
	 * @param process a wrapper of its own, since the drain cancels the timers of another
	 * as it ends
	 * @param time how long the service runs once it is ready
	 * @param output takes the lines that must be seen, whatever the logging settings are
	 */
	public Rehearsal(ManagedProcess process, Duration time, Consumer<String> output) {
		this.process = process;
		this.time = time;
		this.output = output;
	}

	/**
	 * An application has begun to start. Of several in one JVM, the last is the one to
	 * wait for.
	 */
	public void onStarting() {
		this.state.compareAndSet(State.READY, State.STARTING);
		Duration limit = Durations.max(this.time, LEAST_TIME_TO_START);
		next(limit, () -> fail(State.STARTING, "the application was not ready after " + Durations.print(limit)
				+ ". If it needs longer to start, raise drain.rehearse to that time"));
	}

	/**
	 * The application is ready, and the starter handles the signals.
	 */
	public void onReady() {
		if (this.state.compareAndSet(State.STARTING, State.READY)) {
			this.output.accept("Rehearsal: sending SIGTERM in " + Durations.print(this.time));
			next(this.time, this::signal);
		}
	}

	// From here on, the watchdog sees to it that the process ends
	private void signal() {
		if (this.state.compareAndSet(State.READY, State.SIGNALLED) && !this.process.raise(Signal.SIGTERM)) {
			fail(State.SIGNALLED, "the starter does not handle SIGTERM, since the JVM or another handler has taken it");
		}
	}

	/**
	 * End the process, since the application cannot be rehearsed.
	 * @param reason why not
	 */
	public void refuse(String reason) {
		this.process.spawn("drain-rehearsal", () -> fail(State.STARTING, reason));
	}

	/**
	 * The JVM is exiting, and its contexts have closed.
	 */
	public void onExit() {
		State state = this.state.get();
		if (state == State.STARTING || state == State.READY) {
			report("the application ended before "
					+ ((state == State.READY) ? "the rehearsal's SIGTERM" : "it was ready"));
		}
		if (state != State.SIGNALLED) {
			halt();
		}
	}

	private void fail(State expected, String reason) {
		if (this.state.compareAndSet(expected, State.FAILED)) {
			report(reason);
			// A start-up that hangs can hold up the exit too
			next(TIME_TO_EXIT, this::halt);
			this.process.exit(NOT_REHEARSED);
		}
	}

	private void report(String reason) {
		this.output.accept("Rehearsal failed: " + reason + ". Exit " + NOT_REHEARSED);
	}

	private void halt() {
		this.process.halt(NOT_REHEARSED);
	}

	// In place of the timer that was set before
	private synchronized void next(Duration delay, Runnable action) {
		this.cancelTimer.run();
		this.cancelTimer = this.process.at(this.process.now().plus(delay),
				() -> this.process.spawn("drain-rehearsal", action));
	}

	private enum State {

		STARTING, READY, SIGNALLED, FAILED

	}

}
