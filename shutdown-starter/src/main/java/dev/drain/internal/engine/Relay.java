package dev.drain.internal.engine;

import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

import org.jspecify.annotations.Nullable;

import dev.drain.DrainGroup;
import dev.drain.internal.process.ManagedProcess;

/**
 * Takes steps on the closing thread, as stock Spring does. While the process is ending, a
 * callback that outstays its limit is abandoned together with its thread, and a fresh
 * thread goes on from the next step.
 * <p>
 * The time between callbacks is limited too, because Spring runs listeners there.
 */
public final class Relay {

	private static final Duration PASSING = Duration.ofSeconds(1);

	private final ManagedProcess process;

	private final Progress progress;

	private final Set<Thread> abandoned = new HashSet<>();

	private final Function<Thread, String> blame;

	private final CompletableFuture<Boolean> processEnded = new CompletableFuture<>();

	private @Nullable Leg leg;

	private @Nullable Runnable takeOver;

	private @Nullable Instant nextCheck;

	private int cursor;

	private boolean over;

	Relay(ManagedProcess process, Progress progress, Function<Thread, String> blame) {
		this.blame = blame;

		this.process = process;
		this.progress = progress;
	}

	/**
	 * Take the steps that no thread has taken yet.
	 * @param <S> the type of step
	 * @param plan gives the steps, from the first
	 * @param action takes a step
	 */
	public <S> void follow(Supplier<List<S>> plan, Consumer<S> action) {
		parkIfAbandoned();
		List<S> steps = plan.get();
		for (int next = advance(steps.size()); next >= 0; next = advance(steps.size())) {
			action.accept(steps.get(next));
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
		startLeg(Awaited.callback(name, group, activity, Thread.currentThread()), true);
		try {
			callback.run();
		}
		catch (Throwable ex) {
			startLeg(null, false);
			if (!this.processEnded.isDone()) {
				this.progress.fail(new Failure.Threw(name, group, ex));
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
			startLeg(null, false);
			this.process.await(event);
			watchCurrentThread();
		}
	}

	/**
	 * Limit the time until the calling thread next comes by.
	 */
	public void watchCurrentThread() {
		startLeg(null, true);
	}

	/**
	 * Do the same, unless another thread is closing already.
	 */
	synchronized void watchCurrentThreadIfFirst() {
		if (this.leg == null) {
			watchCurrentThread();
		}
	}

	/**
	 * Return the name of the bean whose callback is running.
	 * @return the name, or {@code null} between callbacks
	 */
	public synchronized @Nullable String currentBean() {
		return (this.leg != null && this.leg.callback() != null) ? this.leg.callback().name() : null;
	}

	public synchronized boolean isClosingThread(Thread thread) {
		return this.leg != null && this.leg.thread() == thread;
	}

	private void startLeg(@Nullable Awaited callback, boolean limited) {
		Instant limit = limited ? this.progress.limit(this.progress.group()) : null;
		synchronized (this) {
			if (!this.abandoned.contains(Thread.currentThread())) {
				this.leg = this.over ? null : new Leg(Thread.currentThread(), callback, this.process.now(), limit);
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
		if (this.leg != null && this.leg.limit() != null) {
			// It began in a plain close, before the deadline was set
			this.leg = new Leg(this.leg.thread(), this.leg.callback(), this.leg.start(),
					this.progress.limit(this.progress.group()));
		}
		scheduleCheck();
	}

	// Limits seldom move closer, so thousands of callbacks share one timer
	private void scheduleCheck() {
		Instant limit = (this.leg != null && this.takeOver != null) ? this.leg.limit() : null;
		if (limit != null && (this.nextCheck == null || limit.isBefore(this.nextCheck))) {
			this.nextCheck = limit;
			this.process.at(limit, this::check);
		}
	}

	private synchronized void check() {
		this.nextCheck = null;
		Leg hung = this.leg;
		Runnable takeOver = this.takeOver;
		if (this.processEnded.isDone()) {
			return;
		}
		if (hung == null || takeOver == null || hung.limit() == null || this.process.now().isBefore(hung.limit())) {
			scheduleCheck();
			return;
		}
		this.progress.findings().markFailed();
		this.abandoned.add(hung.thread());
		this.leg = null;
		this.process.spawn("drain-relay", () -> {
			this.progress.giveUpOn(describe(hung));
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
		return this.leg != null;
	}

	/**
	 * Return what the closing thread is busy with, unless it is only waiting.
	 */
	@Nullable Awaited awaited() {
		Leg leg;
		synchronized (this) {
			leg = this.leg;
		}
		// Between two callbacks it is only passing through, unless that lasts
		boolean busy = leg != null && leg.limit() != null
				&& (leg.callback() != null || !this.process.now().isBefore(leg.start().plus(PASSING)));
		return (leg != null && busy) ? describe(leg) : null;
	}

	private Awaited describe(Leg leg) {
		if (leg.callback() != null) {
			return leg.callback();
		}
		String name = this.blame.apply(leg.thread());
		return Awaited.callback(name, this.progress.group(), "holds up the closing thread", leg.thread());
	}

	/**
	 * Stop watching.
	 * @return whether the drain got by without abandoning a thread
	 */
	boolean finish() {
		parkIfAbandoned();
		synchronized (this) {
			this.over = true;
			this.leg = null;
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

	private record Leg(Thread thread, @Nullable Awaited callback, Instant start, @Nullable Instant limit) {
	}

}
