package dev.drain.internal.adapter;

import java.util.List;

import dev.drain.DrainBacklog;

/**
 * The wording that the adapters share for their backlogs.
 */
public final class Backlogs {

	private Backlogs() {
	}

	// It counts as one at least, since a library that has no job may not have stopped yet
	public static DrainBacklog ofJobs(int count, List<Thread> threads) {
		return new DrainBacklog(Math.max(count, 1), "has " + count + " running", threads);
	}

	public static DrainBacklog ofJobs(List<Thread> threads) {
		return ofJobs(threads.size(), threads);
	}

	public static DrainBacklog ofMessages(List<Thread> threads) {
		return new DrainBacklog(threads.size(), "has " + threads.size() + " in progress", threads);
	}

}
