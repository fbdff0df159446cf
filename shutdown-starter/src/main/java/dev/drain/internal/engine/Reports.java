package dev.drain.internal.engine;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;

import org.jspecify.annotations.Nullable;

/**
 * The first and the last line of a drain, each told once, and what it is waiting for in
 * between.
 */
public final class Reports {

	private final Engine engine;

	private final Supplier<Application> application;

	private final AtomicBoolean begun = new AtomicBoolean();

	private final AtomicBoolean ending = new AtomicBoolean();

	private final CompletableFuture<Boolean> ended = new CompletableFuture<>();

	Reports(Engine engine, Supplier<Application> application) {
		this.engine = engine;
		this.application = application;
	}

	void begin(String cause, Watchdog watchdog) {
		Progress progress = this.engine.progress();
		if (this.begun.compareAndSet(false, true)) {
			watchdog.reportProgressFrom(progress.begin().start());
			progress.observers().tell((observer) -> observer.began(cause, progress.untilDeadline()));
		}
	}

	void end(Supplier<@Nullable Integer> exitCode) {
		if (this.begun.get() && this.ending.compareAndSet(false, true)) {
			Summary summary = this.engine.progress().summarize(null, exitCode);
			this.engine.progress().observers().tell((observer) -> observer.ended(summary));
			this.ended.complete(true);
		}
	}

	void awaitEnd() {
		this.engine.process().await(this.ended);
	}

	/**
	 * Return what the process is waiting for, without blocking.
	 * @return the things, none before a drain
	 */
	public List<Awaited> awaited() {
		List<Awaited> awaited = new ArrayList<>(this.engine.waits().awaited());
		Optional.ofNullable(this.engine.relay().awaited()).ifPresent(awaited::add);
		startUp().ifPresent(awaited::add);
		if (awaited.isEmpty() && !this.engine.relay().isClosing() && this.engine.progress().group() == null
				&& this.engine.process().isExiting()) {
			for (Thread hook : this.engine.process().runningHooks()) {
				awaited.add(Awaited.callback(hook.getName(), null, "holds up the JVM's exit", hook));
			}
		}
		return awaited;
	}

	Optional<Awaited> startUp() {
		Application application = this.application.get();
		return Optional.ofNullable(application.startingThread())
			.map((thread) -> Awaited.callback(application.blame(thread), null, "is still starting", thread));
	}

}
