package dev.drain.internal.scan;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.function.Predicate;
import java.util.regex.Pattern;

import org.jspecify.annotations.Nullable;

import org.springframework.util.ClassUtils;

import dev.drain.internal.engine.Internals;
import dev.drain.internal.support.Stacks;

/**
 * What a stack says about its thread. It says what code runs, never whose thread it is.
 */
public final class Activity {

	/**
	 * The methods that wait for work, each with words of which its class's name has one.
	 */
	private static final Map<String, List<String>> WAITS_FOR_WORK = Map.of("take",
			List.of("Queue", "Deque", "WatchService"), "poll", List.of("Queue", "Deque", "WatchService", "Consumer"),
			"accept", List.of("ServerSocket"), "select", List.of("Selector"), "receive",
			List.of("Consumer", "Datagram", "JmsTemplate"));

	private static final List<String> WAITS_FOR_THE_DRAIN = List.of("java.lang.Shutdown.",
			"org.springframework.context.support.AbstractApplicationContext.close",
			"dev.drain.internal.process.NullProcess.settle", "dev.drain.internal.process.RecordedExits.awaitCode");

	private static final List<String> PARKS = List.of("park", "wait", "sleep");

	/**
	 * The methods that a loop calls between two rounds. {@code Process.waitFor} and
	 * {@code awaitTermination} are not among them, since they wait for work to finish.
	 */
	private static final Pattern SLEEPS = Pattern
		.compile("sleep.*|park.*|wait|timedWait|await(Nanos|Until|Uninterruptibly)?");

	/**
	 * The classes whose {@code runWorker} method takes tasks and runs them.
	 */
	private static final Set<String> POOLS = Set.of(ThreadPoolExecutor.class.getName(), ForkJoinPool.class.getName(),
			"org.apache.tomcat.util.threads.ThreadPoolExecutor",
			"kotlinx.coroutines.scheduling.CoroutineScheduler$Worker");

	private final Predicate<String> isApplicationClass;

	private final StackTraceElement[] stack;

	/**
	 * How many frames are above a pool's own. Those below it, such as a thread factory's
	 * wrapper, are there for good.
	 */
	private final int depth;

	private final int innermost;

	private final int outermost;

	private final String entry;

	private final boolean inProxy;

	private final boolean async;

	private final boolean waitingForWork;

	private final boolean takingFromAQueue;

	private final boolean repeatedByItsScheduler;

	private final boolean periodicRun;

	private final boolean waitingForTheDrain;

	Activity(StackTraceElement[] stack, Predicate<String> isApplicationClass) {
		int depth = 0;
		int innermost = -1;
		int outermost = -1;
		StackTraceElement entry = null;
		boolean inProxy = false;
		boolean async = false;
		for (; depth < stack.length && !isPoolsOwn(stack[depth]); depth++) {
			String type = stack[depth].getClassName();
			async |= Internals.ASYNC_CALL.matches(stack[depth]);
			inProxy |= type.startsWith("org.springframework.aop.framework.");
			// Only task decorators lie beyond an @Async method
			if (isApplicationClass.test(type) && !(async && innermost >= 0)) {
				innermost = (innermost < 0) ? depth : innermost;
				outermost = depth;
				// Only some of the ways to get a stack show the frames of a lambda's
				// class
				entry = Stacks.isLambda(type) ? entry : stack[depth];
			}
		}
		this.isApplicationClass = isApplicationClass;
		this.stack = stack;
		this.depth = depth;
		this.innermost = innermost;
		this.outermost = outermost;
		this.entry = (entry != null) ? entry.getClassName() + "." + entry.getMethodName() : "";
		this.inProxy = inProxy;
		this.async = async;
		// Once, since thousands of virtual threads can share a stack
		this.waitingForWork = callsAWaitForWork();
		this.takingFromAQueue = callsTake();
		this.repeatedByItsScheduler = Internals.PERIODIC_RUN.isIn(stack) || Internals.SCHEDULED_METHOD.isIn(stack);
		this.periodicRun = this.repeatedByItsScheduler || Internals.TRIGGER_RUN.isIn(stack);
		this.waitingForTheDrain = isInsideAny(WAITS_FOR_THE_DRAIN);
	}

	private static boolean isPoolsOwn(StackTraceElement frame) {
		String type = frame.getClassName();
		return (frame.getMethodName().equals("runWorker") && POOLS.contains(type))
				|| type.startsWith("java.util.concurrent.ThreadPerTaskExecutor$")
				|| type.startsWith("io.netty.util.concurrent.SingleThreadEventExecutor$");
	}

	public boolean isOnAPool() {
		return this.depth < this.stack.length;
	}

	boolean isOnAThreadPoolExecutor() {
		return isOnAPool() && this.stack[this.depth].getClassName().equals(ThreadPoolExecutor.class.getName());
	}

	/**
	 * Return {@code false} for a pool's thread that has no task.
	 */
	public boolean isInTask() {
		if (!isOnAPool()) {
			return true;
		}
		if (this.stack[this.depth].getClassName().equals(ForkJoinPool.class.getName())) {
			return Stacks.contains(this.stack, "java.util.concurrent.ForkJoinTask.doExec");
		}
		return this.depth > 0 && !this.stack[this.depth - 1].getMethodName().equals("getTask");
	}

	/**
	 * Spring's proxies count, since a commit runs after the method has returned.
	 */
	public boolean isInApplication() {
		return (this.innermost >= 0 || this.inProxy) && isInTask();
	}

	boolean isAsyncCall() {
		return this.async;
	}

	/**
	 * Return whether the thread was made for this one piece of the application's code.
	 */
	public boolean isWholeThread() {
		return this.outermost >= 0 && !isOnAPool()
				&& Arrays.stream(this.stack, this.outermost + 1, this.stack.length)
					.map(StackTraceElement::getClassName)
					.allMatch((type) -> type.startsWith("java.lang.") || type.startsWith("kotlin.concurrent."));
	}

	public boolean isPeriodicRun() {
		return this.periodicRun;
	}

	/**
	 * Return whether it is a periodic run that leaves no one-time task behind once a
	 * drain has begun.
	 */
	public boolean isRepeatedByItsScheduler() {
		return this.repeatedByItsScheduler;
	}

	public boolean isWaitingForTheDrain() {
		return this.waitingForTheDrain;
	}

	boolean isWaitingForWork() {
		return this.waitingForWork;
	}

	/**
	 * Return whether it waits for work without a time limit. A timed wait may be for a
	 * reply.
	 */
	boolean isTakingFromAQueue() {
		return this.takingFromAQueue;
	}

	private boolean callsTake() {
		if (this.innermost >= 0) {
			return this.waitingForWork && this.stack[this.innermost - 1].getMethodName().startsWith("take");
		}
		return isOnAPool() && isParked() && Arrays.stream(this.stack, 0, this.depth)
			.anyMatch((frame) -> frame.getMethodName().equals("take") && frame.getClassName().endsWith("Queue"));
	}

	/**
	 * Return whether the application's code is waiting for a latch, a pool or a thread.
	 */
	public boolean isWaitingForAnotherThread() {
		if (this.innermost <= 0 || !isParked()) {
			return false;
		}
		StackTraceElement called = this.stack[this.innermost - 1];
		return called.getMethodName().startsWith("await") || called.getMethodName().equals("wait")
				|| (called.getMethodName().equals("join") && called.getClassName().equals(Thread.class.getName()));
	}

	boolean isInsideAny(List<String> codes) {
		for (String code : codes) {
			if (Stacks.contains(this.stack, code)) {
				return true;
			}
		}
		return false;
	}

	/**
	 * Only the application's own call counts. A library waits on a queue for much else,
	 * such as a pooled connection.
	 */
	private boolean callsAWaitForWork() {
		if (this.innermost <= 0 || isComputing()) {
			return false;
		}
		StackTraceElement called = this.stack[this.innermost - 1];
		String method = called.getMethodName().replace("First", "").replace("Last", "");
		for (String word : WAITS_FOR_WORK.getOrDefault(method, List.of())) {
			if (called.getClassName().contains(word)) {
				return true;
			}
		}
		return false;
	}

	/**
	 * A thread that waits, for whatever, is in a native method or, if virtual, parked.
	 */
	boolean isComputing() {
		return this.stack.length == 0
				|| !(this.stack[0].isNativeMethod() || this.stack[0].getClassName().equals("java.lang.VirtualThread"));
	}

	/**
	 * The thread's state would not do, since it is from a later moment than the stack.
	 */
	boolean isParked() {
		return !isComputing() && PARKS.stream().anyMatch(this.stack[0].getMethodName()::startsWith);
	}

	/**
	 * Return where the application's code is sleeping or waiting. A call that only blocks
	 * inside a library, as for a reply, is work and no sleep.
	 * @return all of the application's frames, with their lines, or none if it is awake
	 */
	List<String> sleepingAt() {
		if (this.innermost <= 0 || !isParked()
				|| !SLEEPS.matcher(this.stack[this.innermost - 1].getMethodName()).matches()) {
			return List.of();
		}
		return Arrays.stream(this.stack, this.innermost, this.outermost + 1)
			.filter((frame) -> this.isApplicationClass.test(frame.getClassName())
					&& !Stacks.isLambda(frame.getClassName()))
			.map(Stacks::describe)
			.toList();
	}

	/**
	 * Return the method in which the task entered the application's code.
	 * @return its name, or an empty string if the task is a library's
	 */
	public String entry() {
		return this.entry;
	}

	/**
	 * Return the class of the {@link #entry()}, or an empty string.
	 */
	public String entryClass() {
		return ClassUtils.getPackageName(this.entry);
	}

	/**
	 * Return whether the task entered the application's code in a class, or in one that
	 * is nested in it.
	 */
	boolean beganIn(Class<?> type) {
		return this.entry.startsWith(type.getName() + ".") || this.entry.startsWith(type.getName() + "$");
	}

	public @Nullable StackTraceElement innermostFrame() {
		return (this.stack.length > 0) ? this.stack[Math.max(this.innermost, 0)] : null;
	}

}
