package dev.drain.internal.integration;

import dev.drain.internal.engine.Callers;
import dev.drain.internal.support.Stacks;

/**
 * Counts the jobs that have called {@code System.exit} or {@code close()}, for libraries
 * that count their jobs but hide their threads. Such a job waits for the drain, so the
 * drain must not wait for it. Virtual threads are not seen.
 *
 * @param callers tells which threads wait for the drain
 * @param jobFrame the library's code that runs a job
 */
record ExitCallers(Callers callers, String jobFrame) {

	long count() {
		return Stacks.liveThreads()
			.stream()
			.filter((thread) -> this.callers.include(thread) && Stacks.isInside(thread, this.jobFrame))
			.count();
	}

}
