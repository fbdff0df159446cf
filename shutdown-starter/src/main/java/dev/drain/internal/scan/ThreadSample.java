package dev.drain.internal.scan;

import java.util.ArrayList;
import java.util.List;

import org.jspecify.annotations.Nullable;

import dev.drain.internal.process.ManagedProcess;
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
public record ThreadSample(long id, String name, boolean daemon, @Nullable Thread thread, String container,
		Activity activity) {

	/**
	 * Return whether it is computing outside the application's code, and so may be on its
	 * way there with a task that nothing counts.
	 */
	boolean isRunnableOutsideAppCode() {
		return !this.activity.isInApplication() && this.activity.isComputing()
				&& (this.thread == null || (this.thread.isAlive() && this.thread.getState() != Thread.State.BLOCKED));
	}

	/**
	 * Return whether it is waiting on a queue for a limited time. A thread that only a
	 * dump shows cannot be followed through that.
	 */
	public boolean isInATimedPoll() {
		return this.thread != null && this.activity.isWaitingForWork() && this.activity.isParked()
				&& !this.activity.isTakingFromAQueue();
	}

	static ThreadSample of(Thread thread, StackTraceElement[] stack, ApplicationCode code) {
		return new ThreadSample(thread.getId(), thread.getName(), thread.isDaemon(), thread, "",
				new Activity(stack, code::includes));
	}

	public static List<ThreadSample> ofPlatformThreads(ApplicationCode code) {
		List<ThreadSample> samples = new ArrayList<>();
		Thread.getAllStackTraces().forEach((thread, stack) -> samples.add(of(thread, stack, code)));
		return samples;
	}

	/**
	 * Return whether it is the starter's, or one of the JVM's that runs no Java code and
	 * so would always seem to be runnable.
	 */
	boolean isInfrastructure() {
		if (this.thread == null) {
			return false;
		}
		ThreadGroup group = this.thread.getThreadGroup();
		return ManagedProcess.isOwn(this.thread) || this.name.equals("DestroyJavaVM")
				|| (group != null && group.getParent() == null && this.activity.innermostFrame() == null);
	}

	/**
	 * Return a key that the threads of one pool share while they run the same code.
	 */
	public List<String> taskKey() {
		return List.of(Pool.withoutNumber(this.name), this.activity.entry());
	}

	public String describe() {
		StackTraceElement frame = this.activity.innermostFrame();
		return "thread \"" + (this.name.isEmpty() ? "#" + this.id : this.name) + "\""
				+ ((frame != null) ? " at " + Stacks.describe(frame) : "");
	}

}
