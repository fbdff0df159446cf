package dev.drain.internal.engine;

import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;

import org.jspecify.annotations.Nullable;

import dev.drain.DrainGroup;
import dev.drain.internal.process.ManagedProcess;

/**
 * Runs the steps of a drain on the closing thread, as Spring does. While the process is
 * ending, a callback that outstays its limit is abandoned together with its thread, and a
 * fresh thread goes on from the next step.
 * <p>
 * The time between callbacks is limited too, because Spring runs listeners there.
 */
public final class StepRunner {

	private static final Duration PASSING = Duration.ofSeconds(1);

	private final ManagedProcess process;

	private final Deadlines deadlines;

	private final Progress progress;

	private final Findings findings;

	private final Set<Thread> abandoned = new HashSet<>();

	private final Function<Thread, String> blame;

	private final CompletableFuture<Boolean> processEnded = new CompletableFuture<>();

	private @Nullable RunningStep running;

	private @Nullable Runnable takeOver;

	private @Nullable Instant nextCheck;

	private int cursor;

	private boolean over;

	public StepRunner(ManagedProcess process, Deadlines deadlines, Progress progress, Findings findings,
			Function<Thread, String> blame) {
		this.blame = blame;

		this.process = process;
		this.deadlines = deadlines;
		this.progress = progress;
		this.findings = findings;
	}

	/**
	 * Run the steps that no thread has run yet.
	 * @param plan gives the steps, from the first
	 */
	public void run(Supplier<List<Step>> plan) {
		parkIfAbandoned();
		List<Step> steps = plan.get();
		for (int next = advance(steps.size()); next >= 0; next = advance(steps.size())) {
			this.progress.enter(steps.get(next).stage());
			steps.get(next).callback().run();
		}
	}

	private int advance(int end) {
		parkIfAbandoned();
		synchronized (this) {
			return (this.cursor < end) ? this.cursor++ : -1;
		}
	}

	/**
	 * Run a callback. What it throws is a failure of the drain, which goes on.
	 * @param name the bean's name
	 * @param activity what the bean does meanwhile, such as {@code is stopping}
	 * @param callback the callback
	 */
	public void call(String name, String activity, Callback callback) {

		DrainGroup group = this.progress.group();
		start(Awaited.callback(name, group, activity, Thread.currentThread()), true);
		try {
			callback.run();
		}
		catch (Throwable ex) {
			start(null, false);
			if (!this.processEnded.isDone()) {
				this.findings.fail(new Failure.Threw(name, group, ex));
			}
		}
		watchCurrentThread();
	}

	/**
	 * Wait for something that has a time limit of its own.
	 * @param event what to wait for
	 */
	public void await(CompletableFuture<?> event) {
		if (!event.isDone()) {
			start(null, false);
			this.process.await(event);
			watchCurrentThread();
		}
	}

	/**
	 * Sleep between two polls of a wait that has a time limit of its own.
	 * @param duration how long, in real time
	 * @param wakeBy when to wake at the latest
	 * @return {@code false} if the thread was interrupted, which ends the wait
	 */
	public boolean sleep(Duration duration, Instant wakeBy) {
		// A callback may have left the flag set, and that is not meant for this wait
		boolean interrupted = Thread.interrupted();
		start(null, false);
		try {
			this.process.sleep(duration, wakeBy);
			return true;
		}
		catch (InterruptedException ex) {
			interrupted = true;
			return false;
		}
		finally {
			watchCurrentThread();
			if (interrupted) {
				Thread.currentThread().interrupt();
			}
		}
	}

	/**
	 * Limit the time until the calling thread next comes by.
	 */
	public void watchCurrentThread() {
		start(null, true);
	}

	/**
	 * Do the same, unless another thread is closing already.
	 */
	synchronized void watchCurrentThreadIfFirst() {
		if (this.running == null) {
			watchCurrentThread();
		}
	}

	/**
	 * Return the name of the bean whose callback is running.
	 * @return the name, or {@code null} between callbacks
	 */
	public synchronized @Nullable String currentBean() {
		return (this.running != null && this.running.callback() != null) ? this.running.callback().name() : null;
	}

	public synchronized boolean isClosingThread(Thread thread) {
		return this.running != null && this.running.thread() == thread;
	}

	private void start(@Nullable Awaited callback, boolean limited) {
		Instant limit = limited ? this.deadlines.limit(this.progress.group()) : null;
		synchronized (this) {
			if (!this.abandoned.contains(Thread.currentThread())) {
				this.running = this.over ? null
						: new RunningStep(Thread.currentThread(), callback, this.process.now(), limit);
				scheduleCheck();
				return;
			}
		}
		parkIfAbandoned();
	}

	private void parkIfAbandoned() {
		synchronized (this) {
			if (!this.abandoned.contains(Thread.currentThread())) {
				return;
			}
		}
		// Were it to go on, it would close beans under the thread that took over
		this.process.await(this.processEnded);
	}

	/**
	 * Enforce the limits from now on.
	 * @param takeOver what a fresh thread does after a hang
	 */
	synchronized void arm(Runnable takeOver) {
		this.takeOver = takeOver;
		if (this.running != null && this.running.limit() != null) {
			// It began in a plain close, before the deadline was set
			this.running = new RunningStep(this.running.thread(), this.running.callback(), this.running.start(),
					this.deadlines.limit(this.progress.group()));
		}
		scheduleCheck();
	}

	// Limits seldom move closer, so thousands of callbacks share one timer
	private void scheduleCheck() {
		Instant limit = (this.running != null && this.takeOver != null) ? this.running.limit() : null;
		if (limit != null && (this.nextCheck == null || limit.isBefore(this.nextCheck))) {
			this.nextCheck = limit;
			this.process.at(limit, this::check);
		}
	}

	private synchronized void check() {
		this.nextCheck = null;
		RunningStep hung = this.running;
		Runnable takeOver = this.takeOver;
		if (this.processEnded.isDone()) {
			return;
		}
		if (hung == null || takeOver == null || hung.limit() == null || this.process.now().isBefore(hung.limit())) {
			scheduleCheck();
			return;
		}
		this.findings.markFailed();
		this.abandoned.add(hung.thread());
		this.running = null;
		this.process.spawn("drain-takeover", () -> {
			this.findings.giveUpOn(describe(hung), this.deadlines.elapsed());
			watchCurrentThread();
			takeOver.run();
		});
	}

	/**
	 * Let the abandoned threads go. Only a nulled process outlives its end.
	 */
	void onProcessEnded() {
		this.processEnded.complete(true);
	}

	synchronized boolean isClosing() {
		return this.running != null;
	}

	/**
	 * Return what the closing thread is busy with, unless it is only waiting.
	 */
	@Nullable Awaited awaited() {
		RunningStep running;
		synchronized (this) {
			running = this.running;
		}
		// Between two callbacks it is only passing through, unless that lasts
		boolean busy = running != null && running.limit() != null
				&& (running.callback() != null || !this.process.now().isBefore(running.start().plus(PASSING)));
		return (running != null && busy) ? describe(running) : null;
	}

	private Awaited describe(RunningStep running) {
		if (running.callback() != null) {
			return running.callback();
		}
		String name = this.blame.apply(running.thread());
		return Awaited.callback(name, this.progress.group(), "holds up the closing thread", running.thread());
	}

	/**
	 * Stop watching.
	 * @return whether the drain got by without abandoning a thread
	 */
	boolean finish() {
		parkIfAbandoned();
		synchronized (this) {
			this.over = true;
			this.running = null;
			return this.abandoned.isEmpty();
		}
	}

	/**
	 * Code of the application or a library.
	 */
	@FunctionalInterface
	public interface Callback {

		void run() throws Exception;

	}

	private record RunningStep(Thread thread, @Nullable Awaited callback, Instant start, @Nullable Instant limit) {
	}

}
