package dev.drain.internal.scan;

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
public final class OtherThreads {

	/**
	 * The starts of the packages that run tests.
	 */
	public static final List<String> TEST_FRAMEWORKS = List.of("org.junit.", "org.testng.", "org.spockframework.",
			"io.cucumber.", "io.kotest.", "org.scalatest.", "org.awaitility.", "org.springframework.boot.test.",
			"org.springframework.test.");

	private static final Set<OtherThreads> applications = Collections
		.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));

	private final StartUpTasks startUp;

	private final ApplicationThreads application;

	private final ThreadScope scope;

	OtherThreads(StartUpTasks startUp, ApplicationThreads application, ThreadScope scope) {
		this.startUp = startUp;
		this.application = application;
		this.scope = scope;
		applications.add(this);
	}

	void close() {
		applications.remove(this);
	}

	/**
	 * Return whether a thread was there before the application, in a JVM that it shares.
	 */
	boolean cameFirst(ThreadSample thread) {
		return this.scope != ThreadScope.WHOLE_JVM && this.startUp.isOlderThanTheContext(thread);
	}

	/**
	 * Return a test for the threads that belong to none of this application's executor
	 * beans. It matches those that are not the application's.
	 */
	Predicate<ThreadSample> matcher() {
		List<OtherThreads> others = new ArrayList<>(applications);
		others.remove(this);
		boolean hidesThreads = this.application.executors().stream().anyMatch(WatchedExecutor::hidesItsThreads);
		return (thread) -> {
			if (this.scope == ThreadScope.EXECUTOR_BEANS_ONLY && !(hidesThreads && thread.activity().isOnAPool())) {
				return true;
			}
			if (this.scope != ThreadScope.WHOLE_JVM && (thread.activity().isInsideAny(TEST_FRAMEWORKS)
					|| (cameFirst(thread) && this.startUp.stateOf(thread) != ThreadFacts.AtStartUp.NOT_RUNNING))) {
				return true;
			}
			return !this.startUp.madeThread(thread) && others.stream().anyMatch((other) -> other.owns(thread));
		};
	}

	private boolean owns(ThreadSample thread) {
		// The common pool serves everybody, whoever made its thread
		return this.application.executorOf(thread) != null
				|| (this.startUp.madeThread(thread) && !(thread.thread() instanceof ForkJoinWorkerThread));
	}

}
