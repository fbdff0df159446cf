package dev.drain.internal.engine;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;

import dev.drain.internal.process.ManagedProcess;

/**
 * Keeps the deadline, and says every few seconds what is still awaited. Its timers only
 * start threads and halt, so nothing that blocks can stop them.
 */
final class Watchdog {

	private static final Duration PROGRESS_INTERVAL = Duration.ofSeconds(5);

	/**
	 * Short of the half second that is promised, since halting takes time too.
	 */
	private static final Duration FLUSH_LIMIT = Duration.ofMillis(400);

	private static final Duration LATE_FLUSH = Duration.ofMillis(300);

	private final ManagedProcess process;

	private final Deadlines deadlines;

	private final Findings findings;

	private final Observers observers;

	private final Reports reports;

	private final StepRunner runner;

	private final CompletableFuture<Boolean> processEnded = new CompletableFuture<>();

	private final AtomicBoolean halting = new AtomicBoolean();

	private final AtomicBoolean ended = new AtomicBoolean();

	private final Runnable haltNow = this::haltNow;

	private volatile boolean quiet;

	private volatile int code = 1;

	Watchdog(ManagedProcess process, Deadlines deadlines, Findings findings, Observers observers, StepRunner runner,
			Reports reports) {
		this.process = process;
		this.deadlines = deadlines;
		this.findings = findings;
		this.observers = observers;
		this.runner = runner;
		this.reports = reports;
	}

	void arm(Instant deadline) {
		this.process.atAllCosts(deadline.plus(FLUSH_LIMIT), this.haltNow);
		this.process.at(deadline, () -> halt("the deadline has passed"));
	}

	void reportProgressFrom(Instant last) {
		Instant next = last.plus(PROGRESS_INTERVAL);
		this.process.at(next, () -> {
			if (!this.ended.get() && !this.halting.get() && !this.quiet) {
				reportProgressFrom(next);
				this.process.spawn("drain-report", this.reports::tellWhatIsAwaited);
			}
		});
	}

	void stopReportingProgress() {
		this.quiet = true;
	}

	void halt(String reason) {
		Instant late = this.process.now().plus(LATE_FLUSH);
		reportAndHalt(1, () -> {
			this.findings.markFailed();
			Duration elapsed = this.deadlines.elapsed();
			List<Failure.Abandoned> culprits = this.reports.awaited()
				.stream()
				.map((culprit) -> Failure.Abandoned.of(culprit, elapsed))
				.toList();
			culprits.forEach(this.findings::add);
			Summary summary = this.reports.summarize(reason, () -> 1);
			this.process.at(late, () -> this.process.spawn("drain-report", () -> tellThatTheFlushIsLate(summary)));
			this.observers.tellWithin(FLUSH_LIMIT, (observer) -> {
				culprits.forEach(observer::failed);
				observer.ended(summary);
				observer.flush();
			});
		});
	}

	private void tellThatTheFlushIsLate(Summary summary) {
		if (!this.ended.get()) {
			this.observers.tell((observer) -> observer.flushIsLate(summary));
		}
	}

	/**
	 * Flush and halt after a drain that has been reported already. Does not return.
	 */
	void haltQuietly(int code) {
		reportAndHalt(code, () -> this.observers.tellWithin(FLUSH_LIMIT, Observer::flush));
		this.process.await(this.processEnded);
	}

	private void reportAndHalt(int code, Runnable report) {
		if (this.ended.get() || !this.halting.compareAndSet(false, true)) {
			return;
		}
		this.code = code;
		try {
			this.process.atAllCosts(this.process.now().plus(FLUSH_LIMIT), this.haltNow);
			this.process.spawn("drain-halt", () -> {
				try {
					report.run();
					this.observers.tell(Observer::processEnds);
				}
				finally {
					haltNow();
				}
			});
		}
		catch (Throwable ex) {
			// No memory or no threads left
			haltNow();
		}
	}

	private void haltNow() {
		if (this.ended.compareAndSet(false, true)) {
			this.process.halt(this.code);
			onProcessEnded();
		}
	}

	/**
	 * Only a nulled process gets here.
	 */
	void onProcessEnded() {
		standDown();
		this.runner.onProcessEnded();
		this.processEnded.complete(true);
	}

	boolean isHalting() {
		return this.halting.get();
	}

	void standDown() {
		this.ended.set(true);
	}

}
