package dev.drain.internal.process;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;

import org.jspecify.annotations.Nullable;

import dev.drain.ProcessWrapper;

/**
 * What the starter needs of a process, beyond what {@link ProcessWrapper} shows to users.
 */
public abstract sealed class ManagedProcess extends ProcessWrapper permits RealProcess, NullProcess {

	/**
	 * Become the one owner of the process.
	 * @param owner told of signals and exits until {@link #release()}
	 * @return {@code false} if there is an owner already
	 */
	public abstract boolean claim(Owner owner);

	/**
	 * Let another owner take the place of the one that has claimed the process.
	 * @param owner told of signals and exits from now on
	 */
	public abstract void handOver(Owner owner);

	/**
	 * Return the owner, which may be another application in this JVM.
	 * @return the owner, if any
	 */
	public abstract @Nullable Owner owner();

	/**
	 * Return the signals that reach the owner through this wrapper.
	 * @return the signals that neither the JVM nor another library has kept
	 */
	public abstract Set<Signal> signals();

	/**
	 * Give up ownership and cancel all timers, leaving nothing behind.
	 */
	public abstract void release();

	/**
	 * Read the monotonic clock.
	 * @return an instant that is comparable only with others from this wrapper
	 */
	public abstract Instant now();

	/**
	 * Set a timer.
	 * @param time when to fire
	 * @param action what to run, which must not block: the watchdog shares its thread
	 * @return an action that cancels the timer
	 */
	public abstract Runnable at(Instant time, Runnable action);

	/**
	 * Set the owner's timer of last resort, which fires even when there is no memory or
	 * thread to be had. Of several, only the earliest need fire.
	 * @param time when to fire
	 * @param action what to run, which must neither block nor allocate
	 */
	public abstract void atAllCosts(Instant time, Runnable action);

	/**
	 * Start a thread that keeps the process alive.
	 * @param name the thread's name
	 * @param action what to run
	 */
	public abstract void spawn(String name, Runnable action);

	/**
	 * Wait without a time limit, and through interrupts.
	 * @param event what to wait for
	 */
	public abstract void await(CompletableFuture<?> event);

	/**
	 * Sleep between two polls of work that takes real time.
	 * @param duration how long, in real time
	 * @param wakeBy when to wake at the latest, on this process's clock
	 * @throws InterruptedException if the work has been abandoned
	 */
	public abstract void sleep(Duration duration, Instant wakeBy) throws InterruptedException;

	/**
	 * Let other threads run for a moment. Unlike a sleep, that is no wait for work, so a
	 * nulled clock stands still until it is over.
	 * @param duration how long, in real time
	 */
	public abstract void pause(Duration duration);

	/**
	 * Return whether the thread that started the application still runs.
	 * @return whether it does
	 */
	public abstract boolean isMainRunning();

	/**
	 * Return whether this is the process that a container was started for.
	 * @return whether it is process 1, or the child of a container's init
	 */
	public abstract boolean isMainProcessOfAContainer();

	/**
	 * Return whether the JVM has begun to run its shutdown hooks.
	 * @return whether it has
	 */
	public abstract boolean isExiting();

	/**
	 * Return how long ago an exit began, if that was before the process had an owner.
	 * @return the time, or else zero
	 */
	public abstract Duration timeSinceEarlyExit();

	/**
	 * Return whether a thread is inside {@link System#exit}, which never returns.
	 * @param thread the thread
	 * @return whether it is
	 */
	public abstract boolean isInsideExit(Thread thread);

	/**
	 * Return the threads that may be shutdown hooks still at work.
	 * @return the threads
	 */
	public abstract List<Thread> runningHooks();

	/**
	 * Begin to exit, unless an exit has begun, and return once the shutdown hooks run.
	 * The JVM stays until Spring Boot's hook has ended.
	 * @param code the exit code, which only a halt can change afterwards
	 */
	public abstract void startHooks(int code);

	/**
	 * Have a shutdown hook run after the drain, if the starter is the one to begin the
	 * exit.
	 * @param hook is asked for the hook at that point, and gives {@code null} if there is
	 * none
	 * @param atTheEnd runs the hook, or does its work
	 */
	public abstract void postponeHook(Supplier<@Nullable Thread> hook, Consumer<Thread> atTheEnd);

	/**
	 * Return whether a thread is one of the hooks that {@link #startHooks} has started.
	 * @param thread the thread
	 * @return whether it is
	 */
	public abstract boolean isHook(Thread thread);

	/**
	 * Be told of each thread that dies of an exception, until the process ends.
	 * @param listener told ahead of the JVM's default handler
	 */
	public abstract void onUncaughtException(Thread.UncaughtExceptionHandler listener);

	/**
	 * Wait for every shutdown hook but Spring Boot's.
	 */
	public abstract void awaitOtherHooks();

	/**
	 * Send the process a signal, unless that would not reach an owner.
	 * @param signal the signal
	 * @return whether it was sent
	 */
	public abstract boolean raise(Signal signal);

	/**
	 * Run the shutdown hooks and end the process.
	 * @param code the exit code
	 */
	public abstract void exit(int code);

	/**
	 * End the process at once.
	 * @param code the exit code
	 */
	public abstract void halt(int code);

	/**
	 * Return whether the starter made a thread, here or for another application.
	 * @param thread the thread
	 * @return whether it did
	 */
	public static boolean isOwn(Thread thread) {
		return thread instanceof OwnThread;
	}

	/**
	 * The application that decides how the process ends.
	 */
	public interface Owner {

		void onSignal(Signal signal);

		/**
		 * The JVM has begun to exit. May be called more than once.
		 */
		void onExit();

		/**
		 * Spring Boot's hook has ended. The JVM stays until this method returns.
		 */
		void beforeTheEnd();

	}

	static final class OwnThread extends Thread {

		OwnThread(Runnable action, String name) {
			this(null, action, name);
		}

		OwnThread(@Nullable ThreadGroup group, Runnable action, String name) {
			super(group, action, name);
		}

	}

}
