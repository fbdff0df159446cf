package dev.drain.internal.engine;

import java.time.Duration;
import java.util.List;

import dev.drain.Drain;
import dev.drain.DrainBacklog;
import dev.drain.Drainable;
import dev.drain.internal.support.InFlight;
import dev.drain.internal.support.Poll;

/**
 * The work that the application has asked a drain to wait for.
 */
public final class Holds implements Drainable {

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
	public String drainName(String beanName) {
		return "holds";
	}

	@Override
	public void drain(Duration timeLeft) throws InterruptedException {
		Poll.whileTrue(() -> remaining() > 0);
	}

	// Even one that the closing thread took, since it may have been handed on
	@Override
	public boolean needsDraining(int left) {
		return remaining() > 0;
	}

	/**
	 * Refuse holds from now on, because the stores are about to close.
	 */
	public void seal() {
		this.sealed = true;
	}

	@Override
	public int remaining() {
		return this.held.list().size();
	}

	@Override
	public DrainBacklog drainBacklog() {
		List<Held> open = this.held.list();
		List<String> names = open.stream().map(Held::name).limit(Failure.SHOWN).toList();
		List<Thread> threads = open.stream().map(Held::thread).distinct().toList();
		String advice = threads.stream().anyMatch(this.callers::include)
				? "The thread that took one is waiting for the drain; close a hold before close() or System.exit"
				: "Check that each Drain.Hold is closed, also when its work fails";
		return new DrainBacklog(open.size(), "has " + open.size() + " open: " + String.join(", ", names), threads,
				advice);
	}

	private record Held(String name, Thread thread) {
	}

}
