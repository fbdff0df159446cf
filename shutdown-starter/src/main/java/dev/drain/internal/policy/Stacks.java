package dev.drain.internal.policy;

import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Tells what threads are doing, for the libraries that do not say. Code is named by the
 * start of a class's name, or by that, a dot and the start of a method's.
 */
public final class Stacks {

	private Stacks() {
	}

	public static boolean isInside(Thread thread, String code) {
		return contains(thread.getStackTrace(), code);
	}

	/**
	 * Find the platform threads that are inside some code. This pauses the whole JVM.
	 * @param code the code
	 * @return the threads
	 */
	public static List<Thread> threadsInside(String code) {
		return threadsWhere((stack) -> contains(stack, code));
	}

	public static List<Thread> threadsWhere(Predicate<StackTraceElement[]> matches) {
		return Thread.getAllStackTraces()
			.entrySet()
			.stream()
			.filter((thread) -> matches.test(thread.getValue()))
			.map(Map.Entry::getKey)
			.toList();
	}

	public static boolean contains(StackTraceElement[] stack, String code) {
		return Stream.of(stack)
			.anyMatch((frame) -> (frame.getClassName() + "." + frame.getMethodName()).startsWith(code));
	}

}
