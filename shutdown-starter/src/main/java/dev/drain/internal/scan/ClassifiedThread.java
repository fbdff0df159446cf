package dev.drain.internal.scan;

import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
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
 * @param asleep whether it is a loop from start-up that is between two rounds
 */
public record ClassifiedThread(ThreadSample sample, ThreadKind kind, @Nullable WatchedExecutor executor,
		@Nullable Pool pool, Owners.@Nullable Owner owner, boolean asleep) {

	/**
	 * What is left of a thread's name without its number, unless the JDK chose the name.
	 */
	private static final Pattern OWN_NAME = Pattern.compile("(?!Thread-$)\\p{L}[\\p{L}_.-]*");

	/**
	 * Return whether it is only awaited in case its owner has ended it. It is then no
	 * reason for doubt.
	 */
	public boolean isAsleepWithAnOwner() {
		return this.asleep && this.owner != null;
	}

	/**
	 * Return the entry of {@code drain.ignore} that covers its task, and as little else
	 * as possible. The name of a thread on a shared pool would cover other work too.
	 */
	public String entryToIgnore() {
		Activity activity = this.sample.activity();
		String name = Pool.withoutNumber(this.sample.name());
		boolean shared = this.executor != null || (this.sample.daemon() && !activity.isWholeThread());
		if (!activity.entryClass().isEmpty() && (shared || !OWN_NAME.matcher(name).matches())) {
			return activity.entryClass();
		}
		return name.matches("[^\\s,]+") ? name : ThreadScanner.RESOURCE;
	}

	public static List<Thread> threadsOf(List<ClassifiedThread> threads) {
		return threads.stream().map((thread) -> thread.sample().thread()).filter(Objects::nonNull).toList();
	}

	public static String describe(List<ClassifiedThread> threads) {
		return threads.stream()
			.limit(Failure.SHOWN)
			.map((thread) -> thread.sample().describe())
			.collect(Collectors.joining(", "));
	}

}
