package dev.drain.internal.engine;

import java.util.Objects;

import org.jspecify.annotations.Nullable;

import dev.drain.ProcessWrapper.Signal;
import dev.drain.internal.process.ManagedProcess;

/**
 * Chooses the exit code and ends the process with it. The JVM takes its code as the
 * shutdown hooks start, so what is found after that takes a halt.
 */
final class Exit {

	private final ManagedProcess process;

	private final Findings findings;

	private final Observers observers;

	private final Watchdog watchdog;

	/**
	 * The signal that is being answered, unless the application has chosen its own code.
	 */
	private @Nullable Signal signal;

	private @Nullable Integer givenCode;

	Exit(ManagedProcess process, Findings findings, Observers observers, Watchdog watchdog) {
		this.process = process;
		this.findings = findings;
		this.observers = observers;
		this.watchdog = watchdog;
	}

	synchronized void answer(Signal signal) {
		this.signal = signal;
	}

	/**
	 * The JVM has begun to exit. If the starter did not make it, the application did.
	 */
	synchronized void onBegun() {
		if (this.givenCode == null) {
			this.signal = null;
		}
	}

	/**
	 * Return the code as things stand.
	 * @return the code, or {@code null} if the application's own is kept
	 */
	synchronized @Nullable Integer code() {
		Outcome outcome = this.findings.outcome();
		if (outcome == Outcome.FAILED) {
			return 1;
		}
		if (this.signal == null) {
			return null;
		}
		return (outcome == Outcome.UNSURE || isCutShort()) ? this.signal.exitCode() : 0;
	}

	synchronized boolean isCutShort() {
		return this.signal != null && Objects.equals(this.givenCode, this.signal.exitCode());
	}

	/**
	 * Settle on the code of a process that the signal has cut short, unless the drain
	 * fails.
	 */
	synchronized void cutShort(Signal signal) {
		this.signal = signal;
		this.givenCode = signal.exitCode();
	}

	void startHooks() {
		this.observers.tell(Observer::hooksStart);
		this.process.startHooks(give());
	}

	/**
	 * Exit, unless the watchdog is halting. It stays armed, since the deadline covers the
	 * hooks.
	 */
	void exit() {
		if (!this.watchdog.isHalting()) {
			this.process.exit(give());
			this.watchdog.onProcessEnded();
		}
	}

	private synchronized int give() {
		int code = Objects.requireNonNullElse(code(), 0);
		if (this.givenCode == null && !this.process.isExiting()) {
			this.givenCode = code;
		}
		return code;
	}

	/**
	 * Halt once the other hooks have ended, if the JVM is exiting with the wrong code.
	 */
	void correct() {
		Integer code = code();
		if (code != null && !code.equals(givenCode())) {
			halt(code);
		}
	}

	private synchronized @Nullable Integer givenCode() {
		return this.givenCode;
	}

	void halt(int code) {
		startHooks();
		this.process.awaitOtherHooks();
		this.watchdog.haltQuietly(code);
	}

}
