package dev.drain.internal.scan;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;

import org.jspecify.annotations.Nullable;

/**
 * Keeps a wait from following periodic tasks for ever. The runs that are in progress are
 * awaited, and a method that has been seen to finish a run is not awaited again.
 */
final class PeriodicRuns {

	private final Map<Long, Run> inProgress = new HashMap<>();

	private final Set<String> finishedMethods = new HashSet<>();

	private final Set<Long> seen = new HashSet<>();

	/**
	 * Follow a thread through one scan.
	 * @return whether it runs a periodic task that has finished a run already
	 */
	boolean isRepeated(ThreadSample thread, @Nullable Pool pool) {
		this.seen.add(thread.id());
		String method = thread.activity().isPeriodicRun() ? thread.activity().entry() : null;
		Run run = this.inProgress.get(thread.id());
		if (run != null && (run.method().equals(method) || "".equals(method)) && !run.hasEnded().getAsBoolean()) {
			return false;
		}
		finish(thread.id());
		if (method == null) {
			return false;
		}
		if (this.finishedMethods.contains(method)) {
			return true;
		}
		this.inProgress.put(thread.id(), new Run(method, (pool != null) ? pool.watchCurrentRuns() : () -> false));
		return false;
	}

	/**
	 * Note that a scan is over. The threads that it did not find have ended.
	 */
	void endScan() {
		List.copyOf(this.inProgress.keySet()).stream().filter((id) -> !this.seen.contains(id)).forEach(this::finish);
		this.seen.clear();
	}

	private void finish(long threadId) {
		Run run = this.inProgress.remove(threadId);
		if (run != null) {
			this.finishedMethods.add(run.method());
		}
	}

	private record Run(String method, BooleanSupplier hasEnded) {

	}

}
