package dev.drain;

import java.util.List;

/**
 * What a {@link Drainable} has in progress.
 *
 * @param count how many requests, tasks or the like
 * @param text the same in words that follow its name, such as {@code has 2 running}
 * @param threads the threads that have the work, whose stacks show where it is stuck
 * @param advice what to change if it never finishes, or an empty string
 */
public record DrainBacklog(int count, String text, List<Thread> threads, String advice) {

	public DrainBacklog {
		threads = List.copyOf(threads);
	}

	public DrainBacklog(int count, String text, List<Thread> threads) {
		this(count, text, threads, "");
	}

}
