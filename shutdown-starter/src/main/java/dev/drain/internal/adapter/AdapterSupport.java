package dev.drain.internal.adapter;

import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.function.Supplier;

import javax.sql.DataSource;

import org.jspecify.annotations.Nullable;

import org.springframework.context.Phased;

import dev.drain.DrainGroup;
import dev.drain.DrainTurn;
import dev.drain.internal.support.Poll;
import dev.drain.internal.support.Stacks;

/**
 * What the starter's own adapters may use of a drain, beyond the public API.
 * <p>
 * A <em>caller</em> is a thread that has called {@code System.exit} or {@code close()}.
 * It is waiting for the drain, so an adapter must neither wait for it nor interrupt it.
 */
public interface AdapterSupport {

	void spawn(String name, Runnable action);

	/**
	 * Read the drain's clock, which no change of the system's time affects.
	 * @return an instant that is comparable only with others from this method
	 */
	Instant now();

	/**
	 * Run an action later, on a thread of its own.
	 * @param delay how much later
	 * @param name the thread's name
	 * @param action the action
	 */
	void spawnAfter(Duration delay, String name, Runnable action);

	/**
	 * Have a library's shutdown hook run after the drain.
	 * @param hook gives the hook as the exit begins, or {@code null} if there is none
	 */
	void postponeHook(Supplier<@Nullable Thread> hook);

	/**
	 * Make a call, and report the library as not watched if that does not link.
	 * @param call the call
	 */
	void runIfItLinks(Runnable call);

	/**
	 * Return whether one of the groups is draining.
	 * @return {@code false} ahead of the groups and after them
	 */
	boolean isInAGroup();

	/**
	 * Return whether the wait for the workers is over, tasks and threads included.
	 * @return whether it is
	 */
	boolean haveWorkersFinished();

	/**
	 * Note that the application serves calls from other services, and so needs the delay.
	 */
	void noteServer();

	boolean isProcessEnding();

	boolean isAwaited(@Nullable String beanName);

	boolean isNamedInAGroup(String beanName);

	/**
	 * Return when to drain a library's bean.
	 * @param bean the bean
	 * @param defaultPhase the phase that the library gives such a bean
	 * @param turn the turn for a bean in that phase
	 * @return that turn, unless the user has lowered the phase. The bean then stops there
	 */
	static DrainTurn turnOf(Object bean, int defaultPhase, DrainTurn turn) {
		return (bean instanceof Phased phased && phased.getPhase() < defaultPhase) ? DrainTurn.AT_STOP : turn;
	}

	Duration untilCutOff(DrainGroup group);

	/**
	 * Return whether jobs that are left in a database may vanish with the process.
	 * @return whether any {@link DataSource} is embedded
	 */
	boolean hasDatabaseInMemory();

	/**
	 * Return whether any of some members has work in progress.
	 * @param among which to ask
	 * @return whether one has
	 */
	boolean anyHasWork(Predicate<BusyMember> among);

	/**
	 * Block while a condition holds. The drain ends the wait with an interrupt.
	 * @param busy the condition
	 * @throws InterruptedException if the work has been abandoned
	 */
	default void awaitWhile(Condition busy) throws InterruptedException {
		Poll.whileTrue(busy::holds);
	}

	/**
	 * Rule out exit code 0, because some of a library's work cannot be seen.
	 * @param work the work
	 * @param group the group that it counts in
	 * @param advice what the application can do about it
	 */
	void cannotVouchFor(String work, DrainGroup group, String advice);

	boolean isCaller(Thread thread);

	default boolean areAllCallers(Collection<Thread> threads) {
		return threads.stream().allMatch(this::isCaller);
	}

	default long countCallers(Collection<Thread> threads) {
		return threads.stream().filter(this::isCaller).count();
	}

	/**
	 * Count the callers among the jobs of a library that hides its threads. Virtual
	 * threads are not seen.
	 * @param job the library's code that runs a job
	 * @return how many there are
	 */
	default long countCallersInside(Frame job) {
		return Stacks.liveThreads().stream().filter((thread) -> isCaller(thread) && job.isOnTheStackOf(thread)).count();
	}

	/**
	 * Wait until no thread is busy, other than callers.
	 * @param busy supplies the threads that have work in progress
	 */
	default void awaitAllButCallers(Supplier<Collection<Thread>> busy) throws InterruptedException {
		Poll.whileTrue(() -> !areAllCallers(busy.get()));
	}

	void interruptAllButCallers(Collection<Thread> threads);

	/**
	 * Run a library's stop and wait for it, unless it is waiting for a caller and so will
	 * never end. It gets a thread of its own, which the drain does not interrupt.
	 * @param stop the stop
	 * @param waitsForCaller whether a caller holds up the stop
	 */
	default void awaitStop(Callable<?> stop, BooleanSupplier waitsForCaller) throws Exception {
		awaitStop(new FutureTask<>(stop), waitsForCaller);
	}

	// For a stop that may have been begun earlier, since a FutureTask runs only once
	default void awaitStop(FutureTask<?> task, BooleanSupplier waitsForCaller) throws Exception {
		spawn(Thread.currentThread().getName() + "-stop", task);
		boolean over = false;
		while (!over) {
			over = hasEnded(task) || waitsForCaller.getAsBoolean();
		}
	}

	private static boolean hasEnded(Future<?> stop) throws Exception {
		try {
			stop.get(100, TimeUnit.MILLISECONDS);
			return true;
		}
		catch (ExecutionException ex) {
			throw (ex.getCause() instanceof Exception cause) ? cause : ex;
		}
		catch (TimeoutException ex) {
			return false;
		}
	}

	/**
	 * A condition that may itself wait a little.
	 */
	@FunctionalInterface
	interface Condition {

		boolean holds() throws InterruptedException;

	}

}
