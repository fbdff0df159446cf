package dev.drain.internal.threads;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.ForkJoinWorkerThread;
import java.util.function.Predicate;

/**
 * Tells which threads are not this application's, in a JVM that it shares with a test
 * framework, a container or other contexts.
 */
public final class Neighbours {

	/**
	 * The starts of the packages that run tests.
	 */
	public static final List<String> TEST_FRAMEWORKS = List.of("org.junit.", "org.testng.", "org.spockframework.",
			"io.cucumber.", "io.kotest.", "org.scalatest.", "org.awaitility.", "org.springframework.boot.test.",
			"org.springframework.test.");

	private static final Set<Neighbours> all = Collections
		.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));

	private final StartUp startUp;

	private final ExecutorBeans executors;

	private final Standing standing;

	Neighbours(StartUp startUp, ExecutorBeans executors, Standing standing) {
		this.startUp = startUp;
		this.executors = executors;
		this.standing = standing;
		all.add(this);
	}

	void leave() {
		all.remove(this);
	}

	boolean areOlderThreadsShared() {
		return this.standing != Standing.ALONE;
	}

	/**
	 * Return a test for the threads that belong to none of this application's executor
	 * beans.
	 */
	Predicate<Sighting> own() {
		List<Neighbours> others = new ArrayList<>(all);
		others.remove(this);
		boolean hidesThreads = this.executors.anyHidesItsThreads();
		return (thread) -> {
			if (this.standing == Standing.GUEST && !(hidesThreads && thread.activity().isOnAPool())) {
				return true;
			}
			if (areOlderThreadsShared() && (thread.activity().isInsideAny(TEST_FRAMEWORKS)
					|| (this.startUp.isOlder(thread) && this.startUp.isTask(thread)))) {
				return true;
			}
			for (Neighbours other : others) {
				if (other.owns(thread) && !this.startUp.madeThread(thread)) {
					return true;
				}
			}
			return false;
		};
	}

	private boolean owns(Sighting thread) {
		// The common pool serves everybody, whoever made its thread
		return this.executors.ownerOf(thread) != null
				|| (this.startUp.madeThread(thread) && !(thread.thread() instanceof ForkJoinWorkerThread));
	}

	/**
	 * An application's place in its JVM.
	 */
	public enum Standing {

		/**
		 * Every thread may be its own.
		 */
		ALONE,

		/**
		 * What was running before it started is a parent's or, on a nulled process, a
		 * test's.
		 */
		SHARING,

		/**
		 * It does not end the process, and answers only for its executor beans.
		 */
		GUEST

	}

}
