package dev.drain.internal.engine;

import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;

import org.jspecify.annotations.Nullable;

import dev.drain.DrainBacklog;
import dev.drain.DrainGroup;

/**
 * Something that the drain is waiting for.
 */
public interface Awaited {

	String name();

	/**
	 * Return the group that it counts in.
	 * @return the group, or {@code null} ahead of the groups and after them
	 */
	@Nullable DrainGroup group();

	DrainBacklog backlog();

	/**
	 * Return how long plain Spring Boot would wait for it.
	 * @param phase the time that Spring gives a phase of its stop
	 * @return the time
	 */
	default Duration springsWait(Duration phase) {
		return phase;
	}

	/**
	 * Describe a callback that a thread is inside of.
	 * @param name the bean's name
	 * @param group the group that it counts in
	 * @param activity words that follow the name, such as {@code is stopping}
	 * @param thread the thread
	 * @return the description
	 */
	static Awaited callback(String name, @Nullable DrainGroup group, String activity, Thread thread) {
		return new Described(name, group, () -> new DrainBacklog(1, activity, List.of(thread)));
	}

	/**
	 * Something that is not a member.
	 */
	record Described(String name, @Nullable DrainGroup group, Supplier<DrainBacklog> description) implements Awaited {

		@Override
		public DrainBacklog backlog() {
			return this.description.get();
		}

	}

}
