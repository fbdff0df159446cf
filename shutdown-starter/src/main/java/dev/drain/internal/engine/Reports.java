package dev.drain.internal.engine;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;

import org.jspecify.annotations.Nullable;

import dev.drain.internal.process.ManagedProcess;

/**
 * The first and the last line of a drain, each told once, and what it is waiting for in
 * between.
 */
public final class Reports {

	private final ManagedProcess process;

	private final Progress progress;

	private final StepRunner runner;

	private final Waits waits;

	private final Supplier<Application> application;

	private final AtomicBoolean begun = new AtomicBoolean();

	private final AtomicBoolean ending = new AtomicBoolean();

	private final CompletableFuture<Boolean> ended = new CompletableFuture<>();

	Reports(ManagedProcess process, Progress progress, StepRunner runner, Waits waits,
			Supplier<Application> application) {
		this.process = process;
		this.progress = progress;
		this.runner = runner;
		this.waits = waits;
		this.application = application;
	}

	void begin(String cause, Watchdog watchdog) {

		if (this.begun.compareAndSet(false, true)) {
			this.progress.begin();
			watchdog.reportProgressFrom(this.progress.deadlines().start());
			this.progress.observers()
				.tell((observer) -> observer.began(cause, this.progress.deadlines().untilDeadline()));
		}
	}

	void end(Supplier<@Nullable Integer> exitCode) {
		if (this.begun.get() && this.ending.compareAndSet(false, true)) {
			Summary summary = this.progress.summarize(null, exitCode);
			this.progress.observers().tell((observer) -> observer.ended(summary));
			this.ended.complete(true);
		}
	}

	void awaitEnd() {
		this.process.await(this.ended);
	}

	/**
	 * Return what the process is waiting for, without blocking.
	 * @return the things, none before a drain
	 */
	public List<Awaited> awaited() {
		List<Awaited> awaited = new ArrayList<>(this.waits.awaited());
		Optional.ofNullable(this.runner.awaited()).ifPresent(awaited::add);
		startUp().ifPresent(awaited::add);
		if (awaited.isEmpty() && !this.runner.isClosing() && this.progress.group() == null
				&& this.process.isExiting()) {
			for (Thread hook : this.process.runningHooks()) {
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
