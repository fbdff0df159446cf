package dev.drain.internal.engine;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

import org.jspecify.annotations.Nullable;

import dev.drain.DrainBacklog;
import dev.drain.DrainGroup;

/**
 * A reason for exit code 1.
 */
public sealed interface Failure {

	/**
	 * How many stacks, requests or holds one report shows.
	 */
	int SHOWN = 10;

	String name();

	@Nullable DrainGroup group();

	/**
	 * Work that the drain stopped waiting for.
	 *
	 * @param name the culprit's name
	 * @param group the group that it counts in
	 * @param after how far into the drain it was given up
	 * @param backlog what it had in progress
	 * @param stacks where its threads were, by thread name
	 * @param cause what ended the wait
	 */
	record Abandoned(String name, @Nullable DrainGroup group, Duration after, DrainBacklog backlog,
			Map<String, List<StackTraceElement>> stacks, Limit.Cause cause) implements Failure {

		static Abandoned of(Awaited culprit, Duration after) {
			DrainBacklog backlog = culprit.backlog();
			Map<String, List<StackTraceElement>> stacks = new LinkedHashMap<>();
			backlog.threads()
				.stream()
				.limit(SHOWN)
				.forEach((thread) -> stacks.put(thread.getName(), List.of(thread.getStackTrace())));
			return new Abandoned(culprit.name(), culprit.group(), after, backlog, stacks, Limit.Cause.DEADLINE);
		}

		Abandoned advising(String advice, Limit.Cause cause) {
			return new Abandoned(this.name, this.group, this.after,
					new DrainBacklog(this.backlog.count(), this.backlog.text(), this.backlog.threads(), advice),
					this.stacks, cause);
		}

	}

	/**
	 * A callback that threw.
	 *
	 * @param name the bean's name
	 * @param group the group that it counts in
	 * @param message what went wrong
	 * @param cause the exception, unless Spring kept it to itself
	 */
	record Threw(String name, @Nullable DrainGroup group, String message,
			@Nullable Throwable cause) implements Failure {

		public Threw(String name, @Nullable DrainGroup group, Throwable cause) {
			this(name, group, cause.toString(), cause);
		}

	}

}
