package dev.drain.internal.support;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/**
 * Tells what threads are doing, for the libraries that do not say. Code is named by the
 * start of a class's name, or by that, a dot and the start of a method's.
 */
public final class Stacks {

	private static final String LAMBDA = "$$Lambda";

	private Stacks() {
	}

	public static boolean isInside(Thread thread, String code) {
		return contains(thread.getStackTrace(), code);
	}

	public static List<Thread> threadsWhere(Predicate<StackTraceElement[]> matches) {
		return Thread.getAllStackTraces()
			.entrySet()
			.stream()
			.filter((thread) -> matches.test(thread.getValue()))
			.map(Map.Entry::getKey)
			.toList();
	}

	public static List<Thread> liveThreads() {
		// Unlike Thread.getAllStackTraces(), this does not stop the world
		ThreadGroup root = Thread.currentThread().getThreadGroup();
		while (root.getParent() != null) {
			root = root.getParent();
		}
		Thread[] threads = new Thread[2 * root.activeCount() + 16];
		return Arrays.asList(threads).subList(0, root.enumerate(threads));
	}

	public static boolean contains(StackTraceElement[] stack, String code) {
		for (StackTraceElement frame : stack) {
			if (isIn(frame, code)) {
				return true;
			}
		}
		return false;
	}

	// Without joining the two names, since this runs for every frame of every thread
	public static boolean isIn(StackTraceElement frame, String code) {
		String type = frame.getClassName();
		int method = type.length() + 1;
		return type.startsWith(code) || (code.startsWith(type) && code.charAt(type.length()) == '.'
				&& frame.getMethodName().regionMatches(0, code, method, code.length() - method));
	}

	/**
	 * Return a number that divides the threads made so far from those to come.
	 * @return an id above that of every thread so far, platform or virtual
	 */
	public static long nextThreadId() {
		return new Thread(null, null, "drain-id", 0, false).getId();
	}

	public static boolean isLambda(String className) {
		return className.contains(LAMBDA);
	}

	/**
	 * Name the class in whose source a lambda stands.
	 * @param className the name of a lambda's class, or of any other
	 * @return the name, without what the JVM adds for a lambda
	 */
	public static String withoutLambda(String className) {
		return isLambda(className) ? className.substring(0, className.indexOf(LAMBDA)) : className;
	}

	/**
	 * Describe a frame without its class loader and its module.
	 * @param frame the frame
	 * @return the text
	 */
	public static String describe(StackTraceElement frame) {
		return new StackTraceElement(frame.getClassName(), frame.getMethodName(), frame.getFileName(),
				frame.getLineNumber())
			.toString();
	}

}
