package dev.drain.internal.policy;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;

import dev.drain.ProcessWrapper;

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

	private static final Duration HURRIED_FLUSH_LIMIT = Duration.ofMillis(150);

	private final ProcessWrapper process;

	private final Progress progress;

	private final Supplier<List<Awaited>> awaited;

	private final Runnable afterHalt;

	private final AtomicBoolean barking = new AtomicBoolean();

	private final AtomicBoolean ended = new AtomicBoolean();

	private final Runnable haltNow = this::haltNow;

	private volatile boolean quiet;

	Watchdog(ProcessWrapper process, Progress progress, Supplier<List<Awaited>> awaited, Runnable afterHalt) {
		this.process = process;
		this.progress = progress;
		this.awaited = awaited;
		this.afterHalt = afterHalt;
	}

	void arm(Instant deadline) {
		this.process.atAllCosts(deadline.plus(FLUSH_LIMIT), this.haltNow);
		this.process.at(deadline, () -> halt("the deadline has passed", FLUSH_LIMIT));
	}

	void reportProgressFrom(Instant last) {
		Instant next = last.plus(PROGRESS_INTERVAL);
		this.process.at(next, () -> {
			if (!this.ended.get() && !this.barking.get() && !this.quiet) {
				reportProgressFrom(next);
				this.process.spawn("drain-report", this::reportProgress);
			}
		});
	}

	void stopReportingProgress() {
		this.quiet = true;
	}

	private void reportProgress() {
		List<Awaited> awaited = this.awaited.get();
		this.progress.observers()
			.tell((observer) -> observer.stillWaiting(this.progress.stage(), this.progress.elapsed(), awaited));
	}

	void haltAtOnce(String reason) {
		halt(reason, HURRIED_FLUSH_LIMIT);
	}

	private void halt(String reason, Duration patience) {
		bark(patience, () -> {
			Duration elapsed = this.progress.elapsed();
			List<Failure.Abandoned> culprits = this.awaited.get()
				.stream()
				.map((culprit) -> Failure.Abandoned.of(culprit, elapsed))
				.toList();
			culprits.forEach(this.progress::record);
			Summary summary = this.progress.summarize(reason, 1);
			this.progress.observers().tellWithin(patience, (observer) -> {
				culprits.forEach(observer::failed);
				observer.ended(summary);
				observer.flush();
			});
		});
	}

	/**
	 * Flush and halt after a drain that has been reported already.
	 */
	void haltQuietly() {
		bark(FLUSH_LIMIT, () -> this.progress.observers().tellWithin(FLUSH_LIMIT, Observer::flush));
	}

	private void bark(Duration patience, Runnable lastWords) {
		if (this.ended.get() || !this.barking.compareAndSet(false, true)) {
			return;
		}
		this.progress.markFailed();
		try {
			this.process.atAllCosts(this.process.now().plus(patience), this.haltNow);
			this.process.spawn("drain-last-words", () -> {
				try {
					lastWords.run();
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
			this.process.halt(1);
			this.afterHalt.run();
		}
	}

	boolean isHalting() {
		return this.barking.get();
	}

	void standDown() {
		this.ended.set(true);
	}

}
