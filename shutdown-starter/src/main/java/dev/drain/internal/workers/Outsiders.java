package dev.drain.internal.workers;

import java.util.Collections;
import java.util.Set;
import java.util.WeakHashMap;

/**
 * Tells a task's follow-up from what some other thread submits. The threads of the
 * executors that are awaited are made known as a drain begins, so it costs nothing
 * before.
 */
final class Outsiders {

	private static final Set<Thread> insiders = Collections
		.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));

	private Outsiders() {
	}

	static void exempt(Thread thread) {
		insiders.add(thread);
	}

	static boolean includeCurrentThread() {
		return !insiders.contains(Thread.currentThread());
	}

}
