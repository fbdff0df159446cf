package dev.drain.internal.threads;

import java.util.List;
import java.util.function.Predicate;

/**
 * The application's threads at one moment.
 *
 * @param threads the threads
 */
record ThreadSnapshot(List<ClassifiedThread> threads) {

	static final ThreadSnapshot EMPTY = new ThreadSnapshot(List.of());

	List<ClassifiedThread> matching(Predicate<ClassifiedThread> filter) {
		return this.threads.stream().filter(filter).toList();
	}

	/**
	 * Return the threads of an executor that have a task.
	 */
	List<ClassifiedThread> tasksOf(ExecutorBean executor) {
		return matching((thread) -> thread.executor() == executor && thread.sample().activity().isInTask());
	}

}
