package dev.drain.internal.waiting;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

import dev.drain.internal.executors.ExecutorBean;
import dev.drain.internal.pending.PendingWork;
import dev.drain.internal.scan.BeanFields;
import dev.drain.internal.scan.ClassifiedThread;
import dev.drain.internal.scan.Pool;
import dev.drain.internal.scan.ThreadSnapshot;

/**
 * The unfinished work of the whole application, at one moment.
 *
 * @param threads the busy threads that are awaited
 * @param executors the awaited executor beans that have tasks
 * @param queuedTasks the tasks that are sure to get a thread of a pool that a bean holds
 * @param pending the work that holds no thread, by its kind
 * @param size those threads, that work, and all that is in those executors and in the
 * pools and queues that beans hold
 */
record Backlog(List<ClassifiedThread> threads, List<ExecutorBean> executors, int queuedTasks,
		Map<PendingWork, List<PendingWork.Item>> pending, int size) {

	static final Backlog NONE = new Backlog(List.of(), List.of(), 0, Map.of(), 0);

	static Backlog of(ThreadSnapshot snapshot, Predicate<ClassifiedThread> awaited, Collection<ExecutorBean> executors,
			BeanFields fields, List<PendingWork> pendingWork) {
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
		Map<PendingWork, List<PendingWork.Item>> pending = new LinkedHashMap<>();
		for (PendingWork kind : pendingWork) {
			List<PendingWork.Item> items = kind.awaited();
			size += items.size();
			if (!items.isEmpty()) {
				pending.put(kind, items);
			}
		}
		return new Backlog(threads, busy, queuedTasks, pending, size + fields.queuedItems());
	}

	/**
	 * Return whether there is nothing to wait for. Items in a queue do not count here,
	 * since a queue with no busy thread behind it is a buffer or a pool of objects.
	 */
	boolean isIdle() {
		return this.threads.isEmpty() && this.executors.isEmpty() && this.queuedTasks == 0 && this.pending.isEmpty();
	}

}
