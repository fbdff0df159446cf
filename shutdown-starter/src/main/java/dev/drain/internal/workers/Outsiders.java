package dev.drain.internal.workers;

import java.util.Collections;
import java.util.List;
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

	static void exempt(List<Thread> threads) {
		insiders.addAll(threads);
	}

	static boolean includeCurrentThread() {
		return !insiders.contains(Thread.currentThread());
	}

}
