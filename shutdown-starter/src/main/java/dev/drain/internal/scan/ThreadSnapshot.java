package dev.drain.internal.scan;

import java.util.List;
import java.util.function.Predicate;

/**
 * The application's threads at one moment.
 *
 * @param threads the threads
 */
public record ThreadSnapshot(List<ClassifiedThread> threads) {

	static final ThreadSnapshot EMPTY = new ThreadSnapshot(List.of());

	public List<ClassifiedThread> matching(Predicate<ClassifiedThread> filter) {
		return this.threads.stream().filter(filter).toList();
	}

	/**
	 * Return the threads of an executor that have a task.
	 */
	public List<ClassifiedThread> tasksOf(WatchedExecutor executor) {
		return matching((thread) -> thread.executor() == executor && thread.sample().activity().isInTask());
	}

}
