package dev.drain.internal.threads;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Predicate;

/**
 * The unfinished work of the whole application, at one moment.
 *
 * @param threads the busy threads that are awaited
 * @param executors the awaited executor beans that have tasks
 * @param queuedTasks the tasks that are sure to get a thread of a pool that a bean holds
 * @param size those threads, and all that is in those executors and in the pools and
 * queues that beans hold
 */
record Backlog(List<ClassifiedThread> threads, List<ExecutorBean> executors, int queuedTasks, int size) {

	static final Backlog NONE = new Backlog(List.of(), List.of(), 0, 0);

	static Backlog of(ThreadSnapshot snapshot, Predicate<ClassifiedThread> awaited, Collection<ExecutorBean> executors,
			BeanFields fields) {
		List<ClassifiedThread> threads = snapshot.matching(awaited);
		List<ExecutorBean> busy = new ArrayList<>();
		int size = threads.size();
		for (ExecutorBean executor : executors) {
			int tasks = executor.awaitedTasks();
			size += tasks;
			if (tasks > 0) {
				busy.add(executor);
			}
		}
		int queuedTasks = 0;
		for (Pool pool : fields.pools()) {
			int queued = pool.queued();
			size += queued;
			// What is queued behind a loop or an ignored thread may never run
			if (queued > 0 && snapshot.threads()
				.stream()
				.noneMatch((thread) -> thread.pool() == pool && thread.sample().activity().isInTask()
						&& !awaited.test(thread))) {
				queuedTasks += queued;
			}
		}
		return new Backlog(threads, busy, queuedTasks, size + fields.queuedItems());
	}

	/**
	 * Return whether there is nothing to wait for. Items in a queue do not count here,
	 * since a queue with no busy thread behind it is a buffer or a pool of objects.
	 */
	boolean isIdle() {
		return this.threads.isEmpty() && this.executors.isEmpty() && this.queuedTasks == 0;
	}

}
