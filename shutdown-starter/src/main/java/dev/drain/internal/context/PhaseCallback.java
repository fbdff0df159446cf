package dev.drain.internal.context;

import org.springframework.context.SmartLifecycle;

/**
 * Runs an action in one of Spring's stop phases. Under an application's own lifecycle
 * processor, two of these hand control back to the {@link DrainCoordinator}.
 */
public final class PhaseCallback implements SmartLifecycle {

	private final int phase;

	private final Runnable action;

	public PhaseCallback(int phase, Runnable action) {
		this.phase = phase;
		this.action = action;
	}

	@Override
	public int getPhase() {
		return this.phase;
	}

	@Override
	public void start() {
	}

	@Override
	public void stop() {
		this.action.run();
	}

	@Override
	public boolean isRunning() {
		return true;
	}

}
