package dev.drain;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

import org.jspecify.annotations.Nullable;

/**
 * The process as the starter sees it: signals in, exit codes out, and the timer.
 * <p>
 * Declare {@link #createNull()} as a bean to test an application's shutdown without
 * ending the JVM. The factories, the {@code simulate} methods, {@link #advanceTime} and
 * {@link #trackExits} are public API. Methods marked internal are for the starter alone.
 */
public abstract sealed class ProcessWrapper permits RealProcess, NullProcess {

	ProcessWrapper() {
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
	 * Internal. Become the one owner of the process.
	 * @param owner told of signals and exits until {@link #release()}
	 * @return {@code false} if there is an owner already
	 */
	public abstract boolean claim(Owner owner);

	/**
	 * Internal. Let another owner take the place of the one that has claimed the process.
	 * @param owner told of signals and exits from now on
	 */
	public abstract void handOver(Owner owner);

	/**
	 * Internal. Return the owner, which may be another application in this JVM.
	 * @return the owner, if any
	 */
	public abstract @Nullable Owner owner();

	/**
	 * Internal. Return the signals that reach the owner through this wrapper.
	 * @return the signals that neither the JVM nor another library has kept
	 */
	public abstract Set<Signal> signals();

	/**
	 * Internal. Give up ownership and cancel all timers, leaving nothing behind.
	 */
	public abstract void release();

	/**
	 * Internal. Read the monotonic clock.
	 * @return an instant that is comparable only with others from this wrapper
	 */
	public abstract Instant now();

	/**
	 * Internal. Set a timer.
	 * @param time when to fire
	 * @param action what to run, which must not block: the watchdog shares its thread
	 * @return an action that cancels the timer
	 */
	public abstract Runnable at(Instant time, Runnable action);

	/**
	 * Internal. Set the owner's timer of last resort, which fires even when there is no
	 * memory or thread to be had. Of several, only the earliest need fire.
	 * @param time when to fire
	 * @param action what to run, which must neither block nor allocate
	 */
	public abstract void atAllCosts(Instant time, Runnable action);

	/**
	 * Internal. Start a thread that keeps the process alive.
	 * @param name the thread's name
	 * @param action what to run
	 */
	public abstract void spawn(String name, Runnable action);

	/**
	 * Internal. Wait without a time limit, and through interrupts.
	 * @param event what to wait for
	 */
	public abstract void await(CompletableFuture<?> event);

	/**
	 * Internal. Return whether the thread that started the application still runs.
	 * @return whether it does
	 */
	public abstract boolean isMainRunning();

	/**
	 * Internal. Return whether the JVM has begun to run its shutdown hooks.
	 * @return whether it has
	 */
	public abstract boolean isExiting();

	/**
	 * Internal. Return whether a thread is inside {@link System#exit}, which never
	 * returns.
	 * @param thread the thread
	 * @return whether it is
	 */
	public abstract boolean isInsideExit(Thread thread);

	/**
	 * Internal. Return the threads that may be shutdown hooks still at work.
	 * @return the threads
	 */
	public abstract List<Thread> runningHooks();

	/**
	 * Internal. Begin to exit with code 1, unless an exit has begun, and wait for every
	 * shutdown hook but Spring Boot's.
	 */
	public abstract void runOtherHooks();

	/**
	 * Internal. Run the shutdown hooks and end the process.
	 * @param code the exit code
	 */
	public abstract void exit(int code);

	/**
	 * Internal. End the process at once.
	 * @param code the exit code
	 */
	public abstract void halt(int code);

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

	/**
	 * Internal. The application that decides how the process ends.
	 */
	public interface Owner {

		/**
		 * A signal has arrived.
		 * @param signal the signal
		 */
		void onSignal(Signal signal);

		/**
		 * The JVM has begun to exit. May be called more than once.
		 */
		void onExit();

		/**
		 * Another application in the process did not drain cleanly.
		 * @param name that application's name
		 */
		void onFailureOf(String name);

	}

}
