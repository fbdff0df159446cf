package dev.drain.internal.waiting;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;

import dev.drain.internal.scan.ClassifiedThread;

/**
 * The timed polls that some threads are in. A consumer may hold part of a batch while it
 * polls, and flush that once the poll has returned and it has seen its owner's flag.
 */
final class TimedPolls {

	private final Map<Long, Long> waitsSoFar = new HashMap<>();

	TimedPolls(Collection<Long> threadIds) {
		for (long id : threadIds) {
			this.waitsSoFar.put(id, timedWaitOf(id));
		}
	}

	boolean goesOnIn(ClassifiedThread thread) {
		long wait = this.waitsSoFar.getOrDefault(thread.sample().id(), -1L);
		return wait >= 0 && wait == timedWaitOf(thread.sample().id());
	}

	/**
	 * Return the number of the timed wait that a thread is in, or -1.
	 */
	private static long timedWaitOf(long threadId) {
		ThreadInfo thread = ManagementFactory.getThreadMXBean().getThreadInfo(threadId);
		return (thread != null && thread.getThreadState() == Thread.State.TIMED_WAITING) ? thread.getWaitedCount() : -1;
	}

}
