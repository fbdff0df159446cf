package dev.drain.internal.engine;

import java.util.Collection;

import org.jspecify.annotations.Nullable;

import dev.drain.internal.process.ManagedProcess;

/**
 * Knows the threads that called {@code close()} or {@code System.exit}. They are waiting
 * for the drain, so it must not wait for them.
 */
@FunctionalInterface
public interface Callers {

	boolean include(@Nullable Thread thread);

	static Callers of(ManagedProcess process, StepRunner runner) {
		return (thread) -> thread != null && (runner.isClosingThread(thread) || process.isInsideExit(thread));
	}

	/**
	 * Interrupt abandoned work, so that it lets go of its connections and locks before
	 * the stores close.
	 * @param threads the threads that have work in progress
	 */
	default void interruptOthers(Collection<Thread> threads) {
		threads.stream().filter((thread) -> !include(thread)).forEach(Thread::interrupt);
	}

}
