package dev.drain.library;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;

import org.springframework.context.SmartLifecycle;

/**
 * Stands in for a library's bean. Its stop cuts the parcel in progress, unless it is told
 * to finish that first.
 */
public class Conveyor implements SmartLifecycle {

	final List<String> events = new CopyOnWriteArrayList<>();

	final CountDownLatch delivered = new CountDownLatch(1);

	private volatile boolean running;

	volatile boolean finishesOnStop;

	@Override
	public void start() {
		this.events.add("started, finishing " + this.finishesOnStop);
		this.running = true;
	}

	@Override
	public void stop() {
		this.events.add("stopped");
		this.running = false;
	}

	@Override
	public boolean isRunning() {
		return this.running;
	}

	@Override
	public int getPhase() {
		return 0;
	}

}
