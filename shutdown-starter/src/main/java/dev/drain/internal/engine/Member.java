package dev.drain.internal.engine;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Stream;

import org.jspecify.annotations.Nullable;

import dev.drain.DrainBacklog;
import dev.drain.DrainGroup;
import dev.drain.DrainTurn;
import dev.drain.Drainable;
import dev.drain.internal.adapter.BusyMember;
import dev.drain.internal.process.ManagedProcess;

/**
 * A {@link Drainable} in one drain. It runs each call of {@code drain} on a thread of its
 * own, and knows whether there should be another.
 */
public final class Member implements Awaited, BusyMember {

	private static final Duration COUNT_LIMIT = Duration.ofMillis(100);

	private final String name;

	private final @Nullable String beanName;

	private final Drainable drainable;

	private final @Nullable DrainGroup namedIn;

	private final DrainGroup group;

	private final boolean ignored;

	private final ManagedProcess process;

	private final Members members;

	private volatile State state = State.NEW;

	private volatile CompletableFuture<Boolean> run = CompletableFuture.completedFuture(true);

	private volatile @Nullable Thread thread;

	private volatile int left;

	private volatile boolean dropLater;

	Member(@Nullable String beanName, Drainable drainable, Settings settings, Members members, ManagedProcess process) {
		this.members = members;
		this.name = drainable.drainName(Objects.requireNonNullElse(beanName, ""));
		this.beanName = beanName;
		this.drainable = drainable;
		this.namedIn = settings.groupOf(beanName);
		this.group = (this.namedIn != null && drainable.drainTurn() == DrainTurn.WITH_GROUP) ? this.namedIn
				: Objects.requireNonNullElse(drainable.group(), DrainGroup.WORKERS);
		this.ignored = settings.ignores(this.name) || settings.ignores(beanName);
		this.process = process;
	}

	@Override
	public String name() {
		return this.name;
	}

	public @Nullable String beanName() {
		return this.beanName;
	}

	public Drainable drainable() {
		return this.drainable;
	}

	@Override
	public DrainGroup group() {
		return this.group;
	}

	public DrainTurn turn() {
		DrainTurn turn = this.drainable.drainTurn();
		// The user has said where its bean stops
		return (turn == DrainTurn.WITH_INTAKE && this.namedIn != null) ? DrainTurn.AT_STOP : turn;
	}

	public boolean isIgnored() {
		return this.ignored;
	}

	public int remaining() {
		return this.drainable.remaining();
	}

	@Override
	public Duration springsWait(Duration phase) {
		return this.drainable.drainLimit(phase);
	}

	/**
	 * Return whether it drains with its group, and has not been awaited yet.
	 * @return whether it is due
	 */
	public boolean isDue() {
		return (this.state == State.NEW || this.state == State.BEGUN) && turn() != DrainTurn.ON_DEMAND
				&& turn() != DrainTurn.AT_STOP;
	}

	/**
	 * Return whether it should be drained now that its group has begun.
	 * @return whether it is due, or has more work
	 */
	public boolean needsDraining() {
		State before = this.state;
		if (before == State.FAILED || isDue()) {
			return before != State.FAILED;
		}
		// If the question hangs, the thread that takes over must not ask it again
		this.state = State.FAILED;
		if (this.left > 0 && count() < this.left) {
			// Once the count has fallen, there is no telling new work from what was left
			this.left = 0;
		}
		boolean needs = hasMoreThan(
				(before == State.NEW && turn() == DrainTurn.AT_STOP) ? Integer.MAX_VALUE : this.left);
		this.state = before;
		return needs;
	}

	@Override
	public boolean isWorking() {
		return !this.run.isDone() || hasMoreThan(Integer.MAX_VALUE);
	}

	@Override
	public List<Thread> threads() {
		DrainBacklog backlog = reportedBacklog();
		return (backlog != null) ? backlog.threads() : List.of();
	}

	private boolean hasMoreThan(int left) {
		return ask(() -> this.drainable.needsDraining(left), false);
	}

	/**
	 * Ask the {@code Drainable} about its work. If it throws, the drain goes on, but
	 * cannot exit 0.
	 */
	private <T> T ask(Supplier<T> question, T otherwise) {
		try {
			return question.get();
		}
		catch (RuntimeException | LinkageError ex) {
			// A count may well fail once its bean has closed
			if (!this.members.isClosed(this.beanName)) {
				this.members.couldNotCount(this.name, ex);
			}
			return otherwise;
		}
	}

	/**
	 * Call {@code drain} ahead of the wait for it.
	 * @param timeLeft how long the call may take
	 */
	public void begin(Duration timeLeft) {
		CompletableFuture<Boolean> run = new CompletableFuture<>();
		this.run = run;
		this.state = State.BEGUN;
		this.process.spawn("drain-" + this.name, () -> {
			this.thread = Thread.currentThread();
			try {
				this.drainable.drain(timeLeft);
				this.left = count();
				run.complete(true);
			}
			catch (Throwable ex) {
				run.completeExceptionally(ex);
			}
		});
	}

	/**
	 * Return the call to wait for: the one that has been begun, or else a new one.
	 */
	CompletableFuture<?> drain(Duration timeLeft) {
		if (this.state != State.BEGUN) {
			begin(timeLeft);
		}
		this.state = State.AWAITED;
		return this.run;
	}

	boolean hasFailed() {
		return this.state == State.FAILED;
	}

	void markFailed() {
		this.state = State.FAILED;
	}

	/**
	 * Stop waiting for it. Its running work is left alone until the destroy callbacks
	 * have run, since one of those may ask that work to save its state.
	 */
	void giveUp(boolean dropWork) {
		markFailed();
		Thread thread = this.thread;
		if (thread != null) {
			thread.interrupt();
		}
		this.dropLater = dropWork && this.group != DrainGroup.STORES;
		this.drainable.onDrainGivenUp(dropWork && !this.dropLater);
	}

	/**
	 * Interrupt its work, if that was given up at the cut-off.
	 */
	public void dropAbandonedWork() {
		if (this.dropLater) {
			this.drainable.onDrainGivenUp(true);
		}
	}

	private @Nullable DrainBacklog reportedBacklog() {
		return ask(() -> Optional.ofNullable(this.drainable.drainBacklog()), Optional.<DrainBacklog>empty())
			.orElse(null);
	}

	Map<String, Long> tally() {
		return ask(this.drainable::drainTally, Map.of());
	}

	@Override
	public DrainBacklog backlog() {
		DrainBacklog backlog = reportedBacklog();
		if (backlog != null) {
			return backlog;
		}
		int count = countWithoutBlocking();
		return new DrainBacklog(Math.max(count, 1), (count > 0) ? "has " + count + " remaining" : "is draining",
				Stream.ofNullable(this.thread).toList());
	}

	/**
	 * Return {@link #remaining()}, but not if that blocks: it may need a lock that a hung
	 * {@code drain} holds.
	 * @return the count, or zero
	 */
	public int countWithoutBlocking() {
		CompletableFuture<Integer> counted = CompletableFuture.supplyAsync(this::count,
				(action) -> this.process.spawn("drain-count", action));
		Waits.atMost(this.process, COUNT_LIMIT, counted);
		return counted.getNow(0);
	}

	public int count() {
		return ask(this::remaining, 0);
	}

	private enum State {

		NEW, BEGUN, AWAITED, FAILED

	}

}
