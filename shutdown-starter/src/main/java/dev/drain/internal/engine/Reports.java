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

	private final Deadlines deadlines;

	private final Progress progress;

	private final Members members;

	private final Findings findings;

	private final Observers observers;

	private final StepRunner runner;

	private final Waits waits;

	private final Supplier<Application> application;

	private final AtomicBoolean begun = new AtomicBoolean();

	private final AtomicBoolean ending = new AtomicBoolean();

	private final CompletableFuture<Boolean> ended = new CompletableFuture<>();

	public Reports(ManagedProcess process, Deadlines deadlines, Progress progress, Members members, Findings findings,
			Observers observers, StepRunner runner, Waits waits, Supplier<Application> application) {
		this.process = process;
		this.deadlines = deadlines;
		this.progress = progress;
		this.members = members;
		this.findings = findings;
		this.observers = observers;
		this.runner = runner;
		this.waits = waits;
		this.application = application;
	}

	void begin(String cause, Watchdog watchdog) {

		if (this.begun.compareAndSet(false, true)) {
			this.progress.begin();
			watchdog.reportProgressFrom(this.deadlines.start());
			this.observers.tell((observer) -> observer.began(cause, this.deadlines.untilDeadline()));
		}
	}

	void end(Supplier<@Nullable Integer> exitCode) {
		if (this.begun.get() && this.ending.compareAndSet(false, true)) {
			Summary summary = summarize(null, exitCode);
			this.observers.tell((observer) -> observer.ended(summary));
			this.ended.complete(true);
		}
	}

	Summary summarize(@Nullable String haltReason, Supplier<@Nullable Integer> exitCode) {
		List<Summary.Group> groups = new ArrayList<>();
		this.progress.groupDurations()
			.forEach((group, duration) -> groups.add(new Summary.Group(group, duration, this.members.tally(group))));
		// The code comes last, since a tally that throws changes it
		Integer code = exitCode.get();
		return new Summary(this.findings.outcome(), this.deadlines.elapsed(), this.progress.delay(), groups,
				this.findings.failures(), this.findings.doubts(), this.findings.remarks(), haltReason, code);
	}

	void tellWhatIsAwaited() {
		List<Awaited> awaited = awaited();
		this.observers
			.tell((observer) -> observer.stillWaiting(this.progress.stage(), this.deadlines.elapsed(), awaited));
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
