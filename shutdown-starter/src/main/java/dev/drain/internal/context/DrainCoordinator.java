package dev.drain.internal.context;

import org.springframework.context.SmartLifecycle;

import dev.drain.DrainGroup;

/**
 * Gives a group its place among Spring's phases. The starter's lifecycle processor has
 * those places in its plan; under an application's own, this is what moves the plan on.
 */
public final class DrainCoordinator implements SmartLifecycle {

	private final DrainGroup group;

	private final ContextDrain drain;

	public DrainCoordinator(DrainGroup group, ContextDrain drain) {
		this.group = group;
		this.drain = drain;
	}

	@Override
	public int getPhase() {
		return switch (this.group) {
			case WEB -> Phases.WEB;
			case WORKERS -> Phases.WORKERS;
			// Last, since the stores close among the destroy callbacks
			case STORES -> Integer.MIN_VALUE;
		};
	}

	@Override
	public void start() {
	}

	@Override
	public void stop() {
		this.drain.stopThrough(switch (this.group) {
			case WEB -> Plan.Part.WEB;
			case WORKERS -> Plan.Part.WORKERS;
			case STORES -> Plan.Part.LOWER_PHASES;
		});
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
