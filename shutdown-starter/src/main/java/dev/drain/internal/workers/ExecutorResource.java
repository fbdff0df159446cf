package dev.drain.internal.workers;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.ThreadPoolExecutor;

import dev.drain.DrainGroup;
import dev.drain.internal.policy.Backlog;
import dev.drain.internal.policy.Poll;
import dev.drain.internal.policy.Resource;

/**
 * What all executors have in common.
 */
abstract class ExecutorResource implements Resource {

	private final String name;

	ExecutorResource(String name) {
		this.name = name;
	}

	@Override
	public final String name() {
		return this.name;
	}

	@Override
	public final DrainGroup group() {
		return DrainGroup.WORKERS;
	}

	@Override
	public void drain(Duration timeLeft) throws InterruptedException {
		Poll.whileTrue(this::isBusy);
	}

	final Backlog backlog(int count, String text, List<Thread> threads) {
		return new Backlog(count, text, threads,
				"If it runs an endless loop, add " + this.name + " to drain.ignore; else allow more in drain.timeout");
	}

	/**
	 * Whether a thread belongs to a pool of the JDK's and is inside a task.
	 */
	static boolean isInsideTask(Thread thread) {
		StackTraceElement[] stack = thread.getStackTrace();
		for (int i = 1; i < stack.length; i++) {
			if (stack[i].getClassName().equals(ThreadPoolExecutor.class.getName())
					&& stack[i].getMethodName().equals("runWorker")) {
				return !stack[i - 1].getMethodName().equals("getTask");
			}
			if (stack[i].getClassName().equals(ForkJoinTask.class.getName())) {
				return true;
			}
		}
		return false;
	}

}
