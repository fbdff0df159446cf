package dev.drain.internal.policy;

import java.util.List;

/**
 * What something that is awaited has in hand.
 *
 * @param count how many requests, tasks or the like
 * @param text the same in words that follow its name, such as {@code has 2 running}
 * @param threads the threads whose stacks would show why it is stuck
 * @param advice what to change if it never finishes, or an empty string
 */
public record Backlog(int count, String text, List<Thread> threads, String advice) {

	/**
	 * How many stacks, requests or holds one report shows.
	 */
	public static final int SHOWN = 10;

	public Backlog(int count, String text, List<Thread> threads) {
		this(count, text, threads, "");
	}

	/**
	 * Return the same with other advice, unless that is empty.
	 */
	Backlog advising(String advice) {
		return advice.isEmpty() ? this : new Backlog(this.count, this.text, this.threads, advice);
	}

}
