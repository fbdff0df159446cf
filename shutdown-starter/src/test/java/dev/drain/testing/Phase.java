package dev.drain.testing;

import java.util.function.Consumer;

import org.springframework.context.SmartLifecycle;

/**
 * A running lifecycle bean whose {@code stop} is given.
 */
public class Phase implements SmartLifecycle {

	private final int phase;

	private final Consumer<Runnable> onStop;

	private volatile boolean running;

	public Phase(int phase, Consumer<Runnable> onStop) {
		this.phase = phase;
		this.onStop = onStop;
	}

	public Phase(int phase, Runnable onStop) {
		this(phase, (callback) -> {
			onStop.run();
			callback.run();
		});
	}

	@Override
	public void start() {
		this.running = true;
	}

	@Override
	public void stop() {
		throw new UnsupportedOperationException("Spring calls stop(callback)");
	}

	@Override
	public void stop(Runnable callback) {
		this.onStop.accept(() -> {
			this.running = false;
			callback.run();
		});
	}

	@Override
	public boolean isRunning() {
		return this.running;
	}

	@Override
	public int getPhase() {
		return this.phase;
	}

}
