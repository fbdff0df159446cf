package dev.drain.internal.workers;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.stream.Stream;

/**
 * Finds threads by what they are doing, for the libraries that do not show theirs.
 */
final class BusyThreads {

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
		return Thread.getAllStackTraces()
			.entrySet()
			.stream()
			.filter((thread) -> isInsideTask(thread.getValue()) && !claimed.contains(thread.getKey())
					&& !thread.getKey().getName().startsWith("drain-"))
			.map(Map.Entry::getKey)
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
		return contains(stack, ForkJoinTask.class.getName() + ".doExec");
	}

	/**
	 * Return the platform threads that are inside some code.
	 * @param prefix the start of a class's name, or that followed by a method's
	 */
	static List<Thread> inside(String prefix) {
		return Thread.getAllStackTraces()
			.entrySet()
			.stream()
			.filter((thread) -> contains(thread.getValue(), prefix))
			.map(Map.Entry::getKey)
			.toList();
	}

	static boolean isInside(Thread thread, String prefix) {
		return contains(thread.getStackTrace(), prefix);
	}

	private static boolean contains(StackTraceElement[] stack, String prefix) {
		return Stream.of(stack)
			.anyMatch((frame) -> (frame.getClassName() + "." + frame.getMethodName()).startsWith(prefix));
	}

}
