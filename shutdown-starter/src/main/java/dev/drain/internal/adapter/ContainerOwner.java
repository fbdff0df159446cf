package dev.drain.internal.adapter;

import java.time.Duration;
import java.util.List;

import org.springframework.context.SmartLifecycle;

/**
 * A bean that is stopped once the listener containers that it holds have drained.
 */
public final class ContainerOwner extends ListenerIntake {

	private final HeldContainers containers;

	public ContainerOwner(String name, SmartLifecycle owner, HeldContainers containers, AdapterSupport support) {
		super(name, owner, SmartLifecycle.DEFAULT_PHASE, support);
		this.containers = containers;
	}

	@Override
	public String drainName(String beanName) {
		return this.name;
	}

	@Override
	public Duration configuredDrainWait() {
		return this.containers.configuredWait();
	}

	@Override
	protected boolean pause() {
		this.containers.drain();
		return this.containers.isAnyPaused();
	}

	@Override
	protected void stop() throws Exception {
		this.containers.drain();
		super.stop();
	}

	@Override
	List<Thread> busyThreads() {
		return this.containers.busyThreads();
	}

}
