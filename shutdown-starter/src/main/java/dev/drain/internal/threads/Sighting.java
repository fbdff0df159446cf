package dev.drain.internal.threads;

import org.jspecify.annotations.Nullable;

import dev.drain.internal.support.Stacks;

/**
 * One thread at one moment.
 *
 * @param id its id, which is higher the later it was made
 * @param name its name
 * @param daemon whether it is a daemon, as all virtual threads are
 * @param thread the thread itself, unless it is a virtual one known only from a dump
 * @param container the executor that a dump lists it under, or an empty string
 * @param activity what it is doing
 */
record Sighting(long id, String name, boolean daemon, @Nullable Thread thread, String container, Activity activity) {

	/**
	 * Return whether it is computing outside the application's code, and so may be on its
	 * way there with a task that nothing counts.
	 */
	boolean isStirring() {
		return !this.activity.isInApplication() && this.activity.isComputing()
				&& (this.thread == null || (this.thread.isAlive() && this.thread.getState() != Thread.State.BLOCKED));
	}

	String describe() {
		StackTraceElement frame = this.activity.innermostFrame();
		return "thread \"" + (this.name.isEmpty() ? "#" + this.id : this.name) + "\""
				+ ((frame != null) ? " at " + Stacks.describe(frame) : "");
	}

}
