package dev.drain.internal.context;

import java.util.Locale;

import org.jspecify.annotations.Nullable;

import dev.drain.internal.engine.Member;

/**
 * One step of a {@link Plan}. It makes one call to the application at most, so a hang
 * loses no other.
 *
 * @param action what to do
 * @param subject the bean, member or group to do it to, or an empty string
 * @param member the member, if it is one
 */
record Step(Action action, String subject, @Nullable Member member) {

	@Override
	public String toString() {
		return (this.action.name().toLowerCase(Locale.ROOT).replace('_', ' ') + " " + this.subject).strip();
	}

	enum Action {

		REFUSE_TRAFFIC, NOTIFY, DELAY, ENTER, KEEP_EXECUTORS_OPEN, STOP_INTAKE,

		/**
		 * Call a member's {@code drain}, which is awaited with its group.
		 */
		BEGIN,

		/**
		 * Call a member's {@code drain}, or a lifecycle bean's {@code stop}, which the
		 * next {@link #AWAIT_STOPS} waits for.
		 */
		DRAIN, STOP, AWAIT_STOPS,

		START_GROUP, AWAIT_GROUP, END_PERIODIC_TASKS, END_KEPT_PERIODIC_TASKS,

		/**
		 * Wait until no member has work, by their counts.
		 */
		SETTLE,

		/**
		 * The same, with a look at the threads.
		 */
		LOOK, LOOK_AGAIN, VOUCH, COUNT_IGNORED, RECONSIDER, RELEASE, DESTROY, START_HOOKS, LAST_LOOK, INTERRUPT,
		REFUSE_HOLDS, END_GROUP

	}

}
