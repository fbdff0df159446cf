package dev.drain.internal.lifecycle;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;

import org.springframework.context.Lifecycle;
import org.springframework.context.Phased;
import org.springframework.context.SmartLifecycle;
import org.springframework.scheduling.concurrent.ExecutorConfigurationSupport;

import dev.drain.internal.policy.Awaited;
import dev.drain.internal.policy.Backlog;
import dev.drain.internal.policy.Progress;
import dev.drain.internal.policy.Relay;
import dev.drain.internal.policy.Resource;
import dev.drain.internal.policy.ShutdownPolicy;
import dev.drain.internal.policy.Waits;

/**
 * Stops {@link Lifecycle} beans in Spring's order: by phase, dependents first, and
 * waiting for a phase's callbacks together. Unlike Spring, it limits every call and
 * reports what it throws.
 */
final class LifecycleStop {

	private final Progress progress;

	private final Relay relay;

	private final Waits waits;

	private final Dependencies dependencies;

	private final Map<String, Lifecycle> beans;

	private final Set<String> running = ConcurrentHashMap.newKeySet();

	private final Set<String> notAwaited = new HashSet<>();

	private final Map<String, Resource> intake = new LinkedHashMap<>();

	private final Map<String, Resource> stoppedByResource = new HashMap<>();

	private final Runnable awaitIntake;

	private final NavigableMap<Integer, List<String>> phases = new TreeMap<>(Comparator.reverseOrder());

	private final Queue<CompletableFuture<?>> callbacks = new ConcurrentLinkedQueue<>();

	LifecycleStop(ShutdownPolicy policy, Progress progress, Dependencies dependencies, Map<String, Lifecycle> beans,
			Runnable awaitIntake) {
		this.progress = progress;
		this.relay = policy.relay();
		this.waits = policy.waits();
		this.dependencies = dependencies;
		this.beans = beans;
		this.running.addAll(beans.keySet());
		this.awaitIntake = awaitIntake;
		this.notAwaited.addAll(progress.settings().ignored());
		for (Resource resource : progress.resources()) {
			if (resource.beanStop() == Resource.BeanStop.NOT_AWAITED || progress.settings().ignores(resource)) {
				this.notAwaited.add(resource.beanName());
			}
			else if (resource.beanStop() == Resource.BeanStop.BY_RESOURCE) {
				this.intake.put(resource.beanName(), resource);
				this.running.remove(resource.beanName());
			}
			else if (resource.beanStop() == Resource.BeanStop.BY_RESOURCE_IN_PHASE) {
				this.stoppedByResource.put(resource.beanName(), resource);
			}
		}
		for (Map.Entry<String, Lifecycle> bean : beans.entrySet()) {
			int phase = (bean.getValue() instanceof Phased phased) ? phased.getPhase() : 0;
			this.phases.computeIfAbsent(phase, (key) -> new ArrayList<>()).add(bean.getKey());
		}
	}

	/**
	 * Go through the phases.
	 * @param elsewhere the beans that are stopped at another point of the drain. What
	 * they depend on runs until then.
	 */
	void stopByPhase(Collection<String> elsewhere) {
		List<String> due = new ArrayList<>();
		for (Map.Entry<Integer, List<String>> phase : this.phases.entrySet()) {
			this.progress.enter(DrainCoordinator.groupOf(phase.getKey()));
			List<String> notYet = new ArrayList<>(elsewhere);
			notYet.retainAll(this.running);
			if (phase.getKey() >= DrainCoordinator.WORKERS_PHASE) {
				notYet.addAll(this.intake.keySet());
			}
			if (phase.getKey() < DrainCoordinator.WEB_SERVER_STOP_PHASE
					&& phase.getKey() > ExecutorConfigurationSupport.DEFAULT_PHASE) {
				this.awaitIntake.run();
			}
			Set<String> stillNeeded = this.dependencies.withDependencies(notYet);
			due.addAll(phase.getValue());
			List<String> now = new ArrayList<>(due);
			now.removeAll(stillNeeded);
			due.retainAll(stillNeeded);
			stop(now);
			for (String name : phase.getValue()) {
				if (this.intake.containsKey(name)) {
					this.intake.get(name).stopBean();
				}
			}
		}
	}

	boolean isRunning(String name) {
		return this.running.contains(name);
	}

	/**
	 * Stop beans, each after the running beans that depend on it, and wait for them.
	 */
	void stop(List<String> names) {
		Set<String> seen = new HashSet<>();
		for (String name : this.dependencies.dependentsFirst(names, (next) -> isRunning(next) && seen.add(next))) {
			stop(name);
		}
		awaitCallbacks();
	}

	private void stop(String name) {
		Lifecycle bean = Objects.requireNonNull(this.beans.get(name));
		if (bean instanceof DrainCoordinator) {
			// It limits its own steps
			bean.stop();
			return;
		}
		this.relay.once(name, "is stopping", () -> {
			this.running.remove(name);
			Resource resource = this.stoppedByResource.get(name);
			if (resource != null) {
				resource.stopBean();
				this.callbacks.add(this.waits.drain(resource, this.progress.limit(resource, this.progress.group())));
				return;
			}
			if (!bean.isRunning()) {
				return;
			}
			if (bean instanceof SmartLifecycle smart) {
				stopWithCallback(name, smart);
			}
			else {
				bean.stop();
			}
		});
	}

	private void stopWithCallback(String name, SmartLifecycle bean) {
		CompletableFuture<Boolean> stopped = new CompletableFuture<>();
		bean.stop(() -> stopped.complete(true));
		if (!stopped.isDone() && !this.notAwaited.contains(name)
				&& this.relay.isClosingThread(Thread.currentThread())) {
			Backlog backlog = new Backlog(1, "has not called back from stop(callback)", List.of());
			this.callbacks.add(this.waits.watch(new Awaited.Fixed(name, this.progress.group(), backlog), stopped));
		}
	}

	private void awaitCallbacks() {
		for (CompletableFuture<?> callback = this.callbacks.poll(); callback != null; callback = this.callbacks
			.poll()) {
			this.relay.await(callback);
		}
	}

}
