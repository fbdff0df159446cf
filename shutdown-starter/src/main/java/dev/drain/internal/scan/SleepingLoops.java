package dev.drain.internal.scan;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

import org.jspecify.annotations.Nullable;

import dev.drain.internal.engine.Deadlines;
import dev.drain.internal.process.ManagedProcess;
import dev.drain.internal.support.Durations;

/**
 * Decides when a task from start-up that is asleep is left running. With an owner, that
 * is a short time after the owner has been told of the stop. With none, it is once the
 * task is older than the timeout, since a younger one may be a job that has yet to
 * finish.
 */
final class SleepingLoops {

	private static final Duration TIME_TO_END = Duration.ofSeconds(2);

	private final ApplicationThreads application;

	private final ManagedProcess process;

	private final Deadlines deadlines;

	/**
	 * When each loop's time is up. The key has the pending callbacks, since the callback
	 * of an owner that was notified at the signal may be what ends the loop.
	 */
	private final Map<List<?>, Instant> ends = new ConcurrentHashMap<>();

	SleepingLoops(ApplicationThreads application, ManagedProcess process, Deadlines deadlines) {
		this.deadlines = deadlines;
		this.application = application;
		this.process = process;
	}

	boolean isAsleep(ThreadSample thread) {
		return this.application.startUp().sleepsAsAtStartUp(thread)
				&& !this.application.owners().hasQueuedItems(thread);
	}

	/**
	 * Return whether a loop that is asleep is no longer awaited. The first call after its
	 * owner has been told starts its time.
	 */
	boolean isLeftRunning(ThreadSample thread, Owners.@Nullable Owner owner) {
		if (owner == null) {
			return this.deadlines.hasOutlivedTheTimeout(this.application.endOfStartUp());
		}
		Instant now = this.process.now();
		return owner.hasBeenTold() && !now.isBefore(this.ends
			.computeIfAbsent(List.of(thread.id(), owner.pendingCallbacks()), (key) -> now.plus(TIME_TO_END)));
	}

	/**
	 * Return when the next loop's time is up.
	 */
	Instant nextEnd() {
		return this.ends.values().stream().filter(this.process.now()::isBefore).reduce(Instant.MAX, Durations::min);
	}

}
