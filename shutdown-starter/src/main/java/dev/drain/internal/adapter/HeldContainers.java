package dev.drain.internal.adapter;

import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;

import org.springframework.beans.factory.ObjectProvider;
import org.springframework.context.Lifecycle;

import dev.drain.DrainAdapter;
import dev.drain.Drainable;
import dev.drain.internal.support.Durations;

/**
 * The listener containers that another bean holds, and would stop in a way that cuts
 * their messages. Each is drained by the adapter for its broker, as if it were a bean.
 */
public final class HeldContainers {

	private final String name;

	private final Supplier<Collection<Lifecycle>> containers;

	private final ObjectProvider<DrainAdapter> adapters;

	private final AdapterSupport support;

	private volatile List<Drainable> stopping = List.of();

	public HeldContainers(String name, Supplier<Collection<Lifecycle>> containers,
			ObjectProvider<DrainAdapter> adapters, AdapterSupport support) {
		this.support = support;
		this.name = name;
		this.containers = containers;
		this.adapters = adapters;
	}

	public Duration configuredWait() {
		return adaptContainers().stream().map(Drainable::configuredDrainWait).reduce(Duration.ZERO, Durations::max);
	}

	public void drain() {
		this.stopping = adaptContainers();
		ListenerIntake.stopEach(this.stopping, (container) -> container.drain(OwnLimit.NONE), this.name, this.support);
	}

	boolean isAnyPaused() {
		return this.stopping.stream()
			.anyMatch((container) -> container instanceof ListenerIntake intake && intake.isPaused());
	}

	public List<Thread> busyThreads() {
		return this.stopping.stream()
			.filter(ListenerIntake.class::isInstance)
			.flatMap((container) -> ((ListenerIntake) container).busyThreads().stream())
			.toList();
	}

	private List<Drainable> adaptContainers() {
		return this.containers.get().stream().map(this::adapt).toList();
	}

	private Drainable adapt(Lifecycle container) {
		return this.adapters.orderedStream()
			.map((adapter) -> adapter.adapt(this.name, container))
			.filter(Objects::nonNull)
			.findFirst()
			.orElseGet(() -> Drainable.stopping(container));
	}

}
