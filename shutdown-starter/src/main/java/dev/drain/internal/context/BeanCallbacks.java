package dev.drain.internal.context;

import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Supplier;

import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.context.Lifecycle;
import org.springframework.context.SmartLifecycle;

import dev.drain.DrainBacklog;
import dev.drain.internal.engine.Awaited;
import dev.drain.internal.engine.Findings;
import dev.drain.internal.engine.Members;
import dev.drain.internal.engine.Progress;
import dev.drain.internal.engine.Settings;
import dev.drain.internal.engine.StepRunner;
import dev.drain.internal.engine.Waits;

/**
 * Calls the stop and destroy callbacks of beans. Unlike Spring, it limits every call and
 * reports what it throws.
 */
public final class BeanCallbacks {

	private final ConfigurableListableBeanFactory beanFactory;

	private final Supplier<Settings> settings;

	private final Progress progress;

	private final Members members;

	private final Findings findings;

	private final StepRunner runner;

	private final Waits waits;

	private final ContextBeans beans;

	private final Queue<CompletableFuture<?>> stops = new ConcurrentLinkedQueue<>();

	public BeanCallbacks(ConfigurableListableBeanFactory beanFactory, ContextBeans beans, Supplier<Settings> settings,
			Progress progress, Members members, Findings findings, StepRunner runner, Waits waits) {
		this.beanFactory = beanFactory;
		this.settings = settings;
		this.progress = progress;
		this.members = members;
		this.findings = findings;
		this.runner = runner;
		this.waits = waits;
		this.beans = beans;
	}

	void stop(String name) {
		this.members.markClosed(name);
		Lifecycle bean = Objects.requireNonNull(this.beans.lifecycles().get(name));
		this.runner.call(name, "is stopping", () -> {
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
		if (!stopped.isDone() && !this.members.isIgnored(name) && this.runner.isClosingThread(Thread.currentThread())) {
			DrainBacklog backlog = new DrainBacklog(1, "has not called back from stop(callback)", List.of());
			expect(this.waits.watch(new Awaited.Described(name, this.progress.group(), () -> backlog), stopped));
		}
	}

	void expect(CompletableFuture<?> stop) {
		this.stops.add(stop);
	}

	void awaitStops() {
		for (CompletableFuture<?> stop = this.stops.poll(); stop != null; stop = this.stops.poll()) {
			this.runner.await(stop);
		}
	}

	void destroy(String name) {
		this.members.markClosed(name);
		Disposables callbacks = this.beans.callbacks();
		if (this.findings.hasAbandoned(name) && this.beans.late().stores().contains(name)) {
			// Its close would wait for the same server, in the other stores' time
			callbacks.remove(name);
		}
		else if (callbacks.contains(name)) {
			this.runner.call(name, "is closing", () -> callbacks.destroy(name));
		}
		else if (this.settings.get().groupOf(name) != null) {
			Object bean = this.beanFactory.getSingleton(name);
			// A lifecycle bean has been stopped already
			if (bean instanceof AutoCloseable || (bean != null && !(bean instanceof Lifecycle))) {
				this.runner.call(name, "is closing", () -> StopMethod.call(bean));
			}
		}
	}

}
