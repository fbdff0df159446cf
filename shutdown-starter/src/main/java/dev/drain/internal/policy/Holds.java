package dev.drain.internal.policy;

import java.time.Duration;
import java.util.List;

import dev.drain.Drain;
import dev.drain.DrainGroup;

/**
 * The work that the application has asked a drain to wait for.
 */
public final class Holds implements Resource {

	private final InFlight<Held> held = new InFlight<>();

	private final Callers callers;

	private volatile boolean sealed;

	public Holds(Callers callers) {
		this.callers = callers;
	}

	Drain.Hold take(String name) {
		Runnable release = this.held.add(new Held(name, Thread.currentThread()));
		// In this order, the drain sees the hold or the caller sees the seal
		if (this.sealed && !this.callers.include(Thread.currentThread())) {
			release.run();
			throw new IllegalStateException("Too late to begin '" + name + "': the stores are closing");
		}
		return release::run;
	}

	@Override
	public String name() {
		return "holds";
	}

	@Override
	public DrainGroup group() {
		return DrainGroup.WORKERS;
	}

	@Override
	public void drain(Duration timeLeft) throws InterruptedException {
		Poll.whileTrue(this::isBusy);
	}

	// Even one that the closing thread took, since it may have been handed on
	@Override
	public boolean isBusy() {
		return remaining() > 0;
	}

	@Override
	public void seal() {
		this.sealed = true;
	}

	@Override
	public int remaining() {
		return this.held.list().size();
	}

	@Override
	public Backlog backlog() {
		List<Held> open = this.held.list();
		List<String> names = open.stream().map(Held::name).limit(Backlog.SHOWN).toList();
		List<Thread> threads = open.stream().map(Held::thread).distinct().toList();
		String advice = threads.stream().anyMatch(this.callers::include)
				? "The thread that took one is waiting for the drain; close a hold before close() or System.exit" : "";
		return new Backlog(open.size(), "has " + open.size() + " open: " + String.join(", ", names), threads, advice);
	}

	private record Held(String name, Thread thread) {
	}

}
