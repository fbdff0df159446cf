package dev.drain.internal.engine;

import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Supplier;

import org.jspecify.annotations.Nullable;

import dev.drain.DrainGroup;
import dev.drain.internal.process.ManagedProcess;
import dev.drain.internal.support.Durations;

/**
 * The waits for work that finishes on other threads. Each has a {@link Limit}, on a plain
 * {@code close()} too.
 */
public final class Waits {

	private final ManagedProcess process;

	private final Supplier<Settings> settings;

	private final Deadlines deadlines;

	private final Findings findings;

	private final Set<Wait> pending = Collections.synchronizedSet(new LinkedHashSet<>());

	private final AtomicReference<List<Awaited>> shown = new AtomicReference<>(List.of());

	public Waits(ManagedProcess process, Supplier<Settings> settings, Deadlines deadlines, Findings findings) {
		this.process = process;
		this.settings = settings;
		this.deadlines = deadlines;
		this.findings = findings;
	}

	/**
	 * Wait for an event or for some time, whichever comes first.
	 * @param process the process whose clock counts
	 * @param limit the time
	 * @param event the event
	 */
	public static void atMost(ManagedProcess process, Duration limit, CompletableFuture<?> event) {
		CompletableFuture<Boolean> timeUp = new CompletableFuture<>();
		Runnable cancel = process.at(process.now().plus(limit), () -> timeUp.complete(true));
		process.await(CompletableFuture.anyOf(event.exceptionally((ex) -> null), timeUp));
		cancel.run();
	}

	public void atMost(Duration limit, CompletableFuture<?> event) {
		atMost(this.process, limit, event);
	}

	/**
	 * Let time pass.
	 * @param duration how much
	 * @return completes afterwards
	 */
	public CompletableFuture<?> pause(Duration duration) {
		if (duration.isZero()) {
			return CompletableFuture.completedFuture(true);
		}
		CompletableFuture<Boolean> over = new CompletableFuture<>();
		this.process.at(this.process.now().plus(duration), () -> over.complete(true));
		return over;
	}

	/**
	 * Limit the wait for a callback.
	 * @param awaited what is to call back
	 * @param callback completes when it has
	 * @return completes when it has, or has been abandoned
	 */
	@SuppressWarnings("FutureReturnValueIgnored")
	public CompletableFuture<?> watch(Awaited awaited, CompletableFuture<?> callback) {
		Wait wait = new Wait(awaited, this.deadlines.limit(awaited, awaited.group()), (cause) -> {
		});
		callback.thenRun(wait::succeed);
		return wait.over;
	}

	/**
	 * Drain a member, unless it has failed before.
	 * @param member the member
	 * @param limit when to give it up
	 * @return completes when it has drained, failed or been abandoned
	 */
	@SuppressWarnings("FutureReturnValueIgnored")
	public CompletableFuture<?> drain(Member member, Limit limit) {
		if (member.hasFailed()) {
			return CompletableFuture.completedFuture(true);
		}
		Wait wait = new Wait(member, limit, (cause) -> member.giveUp(cause == Limit.Cause.DEADLINE));
		member.drain(Durations.until(limit.time(), this.process.now())).whenComplete((result, ex) -> {
			if (ex == null) {
				wait.succeed();
			}
			else {
				member.markFailed();
				wait.fail(ex);
			}
		});
		return wait.over;
	}

	/**
	 * Have the waits of a plain close keep to the deadline that has just been set.
	 */
	void keepToTheDeadline() {
		for (Wait wait : List.copyOf(this.pending)) {
			Limit deadline = new Limit(this.deadlines.limit(wait.awaited.group()), Limit.Cause.DEADLINE);
			this.process.at(deadline.time(), () -> wait.expire(deadline));
		}
	}

	/**
	 * Say what a wait with limits of its own is waiting for.
	 * @param awaited the things, for the log and the endpoint
	 */
	public void show(List<Awaited> awaited) {
		this.shown.set(awaited);
	}

	List<Awaited> awaited() {
		List<Awaited> limited = List.copyOf(this.pending).stream().map((wait) -> wait.awaited).toList();
		return limited.isEmpty() ? Objects.requireNonNull(this.shown.get()) : limited;
	}

	/**
	 * One wait. Whoever takes it off the pending set decides how it ended.
	 */
	private final class Wait {

		private final CompletableFuture<@Nullable Void> over = new CompletableFuture<>();

		private final Awaited awaited;

		private final Limit limit;

		private final Consumer<Limit.Cause> abandon;

		private final Runnable cancelTimer;

		Wait(Awaited awaited, Limit limit, Consumer<Limit.Cause> abandon) {
			this.awaited = awaited;
			this.limit = limit;
			this.abandon = abandon;
			Waits.this.pending.add(this);
			this.cancelTimer = Waits.this.process.at(limit.time(), () -> expire(limit));
		}

		void succeed() {
			// A method that waits for all the time it was given and then returns has not
			// finished, even if it beats the timer
			if (!Waits.this.process.now().isBefore(this.limit.time())) {
				expire(this.limit);
			}
			else if (Waits.this.pending.remove(this)) {
				this.cancelTimer.run();
				this.over.complete(null);
			}
		}

		void fail(Throwable cause) {
			if (Waits.this.pending.remove(this)) {
				this.cancelTimer.run();
				end(() -> Waits.this.findings
					.fail(new Failure.Threw(this.awaited.name(), this.awaited.group(), cause)));
			}
		}

		void expire(Limit limit) {
			if (Waits.this.pending.remove(this)) {
				Waits.this.process.spawn("drain-abandon", () -> end(() -> giveUp(limit.cause())));
			}
		}

		// The stacks are taken first, since abandoning interrupts
		private void giveUp(Limit.Cause cause) {
			Failure.Abandoned failure = Failure.Abandoned.of(this.awaited, Waits.this.deadlines.elapsed());
			try {
				this.abandon.accept(cause);
			}
			finally {
				Waits.this.findings.fail(failure.advising(advice(cause, failure.backlog().advice()), cause));
			}
		}

		private String advice(Limit.Cause cause, String ownAdvice) {
			Settings settings = Waits.this.settings.get();
			DrainGroup group = this.awaited.group();
			return switch (cause) {
				case DEADLINE -> (ownAdvice.isEmpty() ? "" : ownAdvice + ". ") + settings.adviceToWaitLonger(group);
				case CONFIGURED -> settings.adviceToRaiseSpringsWait(group);
				case CLOSE -> ownAdvice;
			};
		}

		private void end(Runnable report) {
			Waits.this.findings.markFailed();
			try {
				report.run();
			}
			finally {
				this.over.complete(null);
			}
		}

	}

}
