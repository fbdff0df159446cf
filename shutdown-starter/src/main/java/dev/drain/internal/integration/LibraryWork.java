package dev.drain.internal.integration;

import java.util.List;
import java.util.concurrent.CompletableFuture;

import org.jspecify.annotations.Nullable;

import dev.drain.DrainBacklog;
import dev.drain.Drainable;
import dev.drain.internal.engine.Engine;
import dev.drain.internal.support.Stacks;

/**
 * The work of a library that is known by its threads: one has work in hand while it is
 * inside some code of the library's.
 */
public abstract class LibraryWork implements Drainable {

	private final String name;

	private final String workCode;

	private final Engine engine;

	/**
	 * Create one.
	 * @param name what to call it, if the bean is a library's own with an unwieldy name
	 * @param workCode the code that a thread is inside of while it has work in hand
	 * @param engine the drain
	 */
	protected LibraryWork(String name, String workCode, Engine engine) {
		this.name = name;
		this.workCode = workCode;
		this.engine = engine;
	}

	@Override
	public String drainName(String beanName) {
		return (beanName.startsWith("org.springframework.") || beanName.startsWith("io.awspring.")) ? this.name
				: beanName;
	}

	protected List<Thread> working() {
		return Stacks.threadsInside(this.workCode);
	}

	protected final boolean isWorking(Thread thread) {
		return Stacks.isInside(thread, this.workCode);
	}

	/**
	 * Wait until no thread has work, other than those that are waiting for the drain.
	 * @throws InterruptedException if the work has been abandoned
	 */
	protected final void awaitWorking() throws InterruptedException {
		for (List<Thread> busy = working(); !this.engine.callers().includeAll(busy); busy = working()) {
			do {
				Thread.sleep(20);
			}
			while (!this.engine.callers().includeAll(busy.stream().filter(this::isWorking).toList()));
		}
	}

	/**
	 * Run an action on a thread of its own.
	 * @param action the action
	 * @return its end
	 */
	protected final CompletableFuture<?> aside(Runnable action) {
		return CompletableFuture.runAsync(action,
				(task) -> this.engine.process().spawn("drain-stop-" + this.name, task));
	}

	protected final Engine engine() {
		return this.engine;
	}

	// Reading stacks pauses the JVM, which is too dear for each scrape of a running
	// application
	@Override
	public int remaining() {
		return this.engine.progress().hasBegun() ? working().size() : 0;
	}

	@Override
	public boolean needsDraining(int left) {
		return false;
	}

	@Override
	public @Nullable DrainBacklog drainBacklog() {
		List<Thread> working = working();
		return working.isEmpty() ? null
				: new DrainBacklog(working.size(), "has " + working.size() + " in hand", working);
	}

	@Override
	public void onDrainGivenUp(boolean dropWork) {
		if (dropWork) {
			this.engine.callers().interruptOthers(working());
		}
	}

}
