package dev.drain.internal.scan;

import java.util.Set;

/**
 * Everything that decides a thread's {@link ThreadKind}.
 *
 * @param activity what its stack shows
 * @param place the kind of pool that it belongs to
 * @param atStartUp what its task was doing as start-up ended
 * @param traits whatever else is known of it
 */
public record ThreadFacts(Activity activity, Place place, AtStartUp atStartUp, Set<Trait> traits) {

	boolean is(Trait trait) {
		return this.traits.contains(trait);
	}

	enum Trait {

		MAIN, DAEMON,

		/**
		 * A bean that owns its task has yet to be stopped or destroyed.
		 */
		OWNED,

		/**
		 * It is a loop that is asleep, and has had its time to end.
		 */
		LEFT_ASLEEP,

		/**
		 * It runs a periodic task that this wait has seen finish.
		 */
		REPEATED,

		/**
		 * It is in {@code drain.ignore}, or has been given up.
		 */
		IGNORED,

		/**
		 * Only a thread dump shows it, and dumps are too slow to notice its end in time.
		 */
		SELDOM_SEEN

	}

	public enum Place {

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
