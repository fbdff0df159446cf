package dev.drain;

import java.time.Duration;

import dev.drain.internal.process.NullProcess;
import dev.drain.internal.process.RealProcess;

/**
 * The process as the starter sees it: signals in, exit codes out, and the timer.
 * <p>
 * Declare {@link #createNull()} as a bean to test an application's shutdown without
 * ending the JVM. It is not for subclassing.
 */
public abstract class ProcessWrapper {

	protected ProcessWrapper() {
	}

	/**
	 * Wrap the running JVM.
	 * @return the real process
	 */
	public static ProcessWrapper create() {
		return new RealProcess();
	}

	/**
	 * Create a process that receives no real signal and never ends the JVM, and whose
	 * clock moves only when it is told to.
	 * @return a nulled process
	 */
	public static ProcessWrapper createNull() {
		return new NullProcess();
	}

	/**
	 * Deliver a signal to a nulled process, and return once the drain has ended or has to
	 * wait for something.
	 * @param signal the signal
	 */
	public void simulateSignal(Signal signal) {
		throw notNulled();
	}

	/**
	 * Make a nulled process behave as if {@code main} were still running a job.
	 */
	public void simulateRunningMain() {
		throw notNulled();
	}

	/**
	 * Move a nulled process's clock. Timers fire in order on the calling thread, and
	 * after each the drain goes as far as it can.
	 * @param duration how far to move
	 */
	public void advanceTime(Duration duration) {
		throw notNulled();
	}

	/**
	 * Record the exits of a nulled process from now on.
	 * @return the tracker
	 */
	public ExitTracker trackExits() {
		throw notNulled();
	}

	private static IllegalStateException notNulled() {
		return new IllegalStateException("Only ProcessWrapper.createNull() can simulate; this is the real process");
	}

	/**
	 * The signals that start a drain.
	 */
	public enum Signal {

		/**
		 * Ctrl+C.
		 */
		SIGINT(2),

		/**
		 * What platforms send.
		 */
		SIGTERM(15);

		private final int number;

		Signal(int number) {
			this.number = number;
		}

		/**
		 * Return the conventional exit code of a process that this signal cut short.
		 * @return 128 plus the signal's number
		 */
		public int exitCode() {
			return 128 + this.number;
		}

	}

}
