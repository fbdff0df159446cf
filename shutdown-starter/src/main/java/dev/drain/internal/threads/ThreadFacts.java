package dev.drain.internal.threads;

/**
 * Everything that decides a thread's {@link ThreadKind}.
 *
 * @param activity what its stack shows
 * @param daemon whether it is a daemon thread
 * @param place the kind of pool that it belongs to
 * @param atStartUp what its task was doing as start-up ended
 * @param owned whether a bean that owns its task has yet to be stopped or destroyed
 * @param repeatedRun whether it runs a periodic task that this wait has seen finish
 * @param ignored whether it is in {@code drain.ignore}, or has been given up
 */
record ThreadFacts(Activity activity, boolean daemon, Place place, AtStartUp atStartUp, boolean owned,
		boolean repeatedRun, boolean ignored) {

	enum Place {

		/**
		 * No pool, or one that the application's beans do not hold.
		 */
		ELSEWHERE,

		/**
		 * A pool in a field of one of the application's beans.
		 */
		FIELD_POOL,

		EXECUTOR_BEAN,

		/**
		 * One of Spring's schedulers, before its own phase.
		 */
		SPRING_SCHEDULER,

		/**
		 * An executor bean whose tasks plain Spring Boot would be waiting for by now.
		 */
		STOPPING_EXECUTOR;

		boolean isExecutorBean() {
			return this != ELSEWHERE && this != FIELD_POOL;
		}

	}

	enum AtStartUp {

		NOT_RUNNING, WAITING_FOR_WORK, BUSY

	}

}
