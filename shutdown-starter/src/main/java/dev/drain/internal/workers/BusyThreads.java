package dev.drain.internal.workers;

import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.regex.Pattern;

import dev.drain.internal.policy.Stacks;

/**
 * Finds the threads that are running a task for a pool of the JDK's, which does not show
 * them.
 */
final class BusyThreads {

	private static final Pattern NUMBER = Pattern.compile("\\d+$");

	private static final Set<Thread> claimed = Collections
		.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));

	private BusyThreads() {
	}

	/**
	 * Note that a thread's pool is known.
	 */
	static void claim(Thread thread) {
		claimed.add(thread);
	}

	/**
	 * Return the threads that are running a task for some pool that is not known.
	 */
	static List<Thread> ofUnknownPools() {
		return Stacks.threadsWhere(BusyThreads::isInsideTask)
			.stream()
			.filter((thread) -> !claimed.contains(thread) && !thread.getName().startsWith("drain-"))
			.toList();
	}

	/**
	 * Whether a thread belongs to a pool of the JDK's and is inside a task.
	 */
	static boolean isInsideTask(Thread thread) {
		return isInsideTask(thread.getStackTrace());
	}

	private static boolean isInsideTask(StackTraceElement[] stack) {
		for (int i = 1; i < stack.length; i++) {
			if (stack[i].getClassName().equals(ThreadPoolExecutor.class.getName())
					&& stack[i].getMethodName().equals("runWorker")) {
				return !stack[i - 1].getMethodName().equals("getTask");
			}
		}
		return Stacks.contains(stack, ForkJoinTask.class.getName() + ".doExec");
	}

	/**
	 * Return the part of a thread's name that it shares with the others of its pool.
	 */
	static String withoutNumber(Thread thread) {
		return NUMBER.matcher(thread.getName()).replaceFirst("");
	}

}
