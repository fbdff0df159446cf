package dev.drain.internal.threads;

import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;

import org.jspecify.annotations.Nullable;

import dev.drain.internal.engine.Failure;

/**
 * A thread with its kind.
 *
 * @param sample the thread
 * @param kind what it is to a drain
 * @param executor the executor bean that it belongs to, if any
 * @param pool the pool that it belongs to, if that is known
 * @param owner the bean that owns its task, if it has been busy since start-up
 */
record ClassifiedThread(ThreadSample sample, ThreadKind kind, @Nullable ExecutorBean executor, @Nullable Pool pool,
		Owners.@Nullable Owner owner) {

	static List<Thread> threadsOf(List<ClassifiedThread> threads) {
		return threads.stream().map((thread) -> thread.sample().thread()).filter(Objects::nonNull).toList();
	}

	static String describe(List<ClassifiedThread> threads) {
		return threads.stream()
			.limit(Failure.SHOWN)
			.map((thread) -> thread.sample().describe())
			.collect(Collectors.joining(", "));
	}

}
