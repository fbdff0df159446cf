package dev.drain.internal.scan;

/**
 * Which of the JVM's threads an application answers for.
 */
public enum ThreadScope {

	/**
	 * The application has the JVM to itself.
	 */
	WHOLE_JVM,

	/**
	 * What was running before the application started is a parent context's or, on a
	 * nulled process, a test's.
	 */
	STARTED_SINCE,

	/**
	 * The application does not end the process, as in a WAR or under a test framework.
	 */
	EXECUTOR_BEANS_ONLY;

	public static ThreadScope of(boolean ownsJvm, boolean hasAParent, boolean declaresAProcess) {
		if (ownsJvm && !hasAParent) {
			return WHOLE_JVM;
		}
		return (ownsJvm || declaresAProcess) ? STARTED_SINCE : EXECUTOR_BEANS_ONLY;
	}

}
