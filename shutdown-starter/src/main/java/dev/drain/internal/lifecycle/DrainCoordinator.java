package dev.drain.internal.lifecycle;

import org.springframework.context.SmartLifecycle;
import org.springframework.scheduling.concurrent.ExecutorConfigurationSupport;

import dev.drain.DrainGroup;

/**
 * Drains one group when its phase comes. Being a {@link SmartLifecycle}, it does so under
 * an application's own lifecycle processor too.
 */
public final class DrainCoordinator implements SmartLifecycle {

	// Spring Boot's constants for these two moved between 3.5 and 4
	static final int WEB_SERVER_DRAIN_PHASE = DEFAULT_PHASE - 1024;

	static final int WEB_SERVER_STOP_PHASE = DEFAULT_PHASE - 2048;

	// After the beans that depend on an executor, since they may end a loop on it
	static final int WORKERS_PHASE = ExecutorConfigurationSupport.DEFAULT_PHASE - 1;

	private final DrainGroup group;

	private final ContextDrain drain;

	public DrainCoordinator(DrainGroup group, ContextDrain drain) {
		this.group = group;
		this.drain = drain;
	}

	static DrainGroup groupOf(int phase) {
		if (phase >= WEB_SERVER_STOP_PHASE) {
			return DrainGroup.WEB;
		}
		return (phase > 0) ? DrainGroup.WORKERS : DrainGroup.STORES;
	}

	@Override
	public int getPhase() {
		return switch (this.group) {
			// Ahead of Spring Boot's own, which drops the requests that wait for a thread
			case WEB -> WEB_SERVER_DRAIN_PHASE + 1;
			case WORKERS -> WORKERS_PHASE;
			// Last, since the stores close among the destroy callbacks
			case STORES -> Integer.MIN_VALUE;
		};
	}

	@Override
	public void start() {
	}

	@Override
	public void stop() {
		this.drain.drain(this.group);
	}

	/**
	 * Always {@code true}: a context that is paused or stopped may still hold work when
	 * it closes, and only what is running is asked to stop.
	 */
	@Override
	public boolean isRunning() {
		return true;
	}

}
