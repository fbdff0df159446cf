package dev.drain.internal.integration;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.FutureTask;

import org.jspecify.annotations.Nullable;

import org.springframework.context.Lifecycle;

import dev.drain.DrainBacklog;
import dev.drain.DrainGroup;
import dev.drain.DrainTurn;
import dev.drain.Drainable;
import dev.drain.internal.support.Durations;
import dev.drain.internal.support.Stacks;

/**
 * Stops a bean as its {@link LibraryRow} says, and waits for its work. It interrupts
 * nothing, since a stack does not say which bean a thread works for.
 */
final class LibraryDrainable implements Drainable {

	private final Object bean;

	private final LibraryRow row;

	private final DrainTurn turn;

	private final boolean stopsAtTheSignal;

	private final AdapterSupport support;

	private final @Nullable MemberPath state;

	private final FutureTask<Boolean> stop;

	private volatile List<Thread> handlers = List.of();

	LibraryDrainable(String name, Object bean, LibraryRow row, AdapterSupport support) {
		boolean named = support.isNamedInAGroup(name);
		DrainTurn turn = named ? turnInAGroup(bean) : AdapterSupport.turnOf(bean, row.defaultPhase, row.turn);
		this.stopsAtTheSignal = row.stopsAtTheSignal && !named && turn == row.turn;
		this.bean = bean;
		this.row = row;
		this.turn = turn;
		this.support = support;
		this.state = (row.state != null) ? MemberPath.of(bean.getClass(), row.state) : null;
		MemberPath stop = (row.stop != null) ? MemberPath.of(bean.getClass(), row.stop) : null;
		this.stop = new FutureTask<>(() -> {
			if (row.preparation != null) {
				row.preparation.run(bean, support);
			}
			if (stop != null) {
				stop.follow(bean);
			}
			else if (turn != DrainTurn.KEPT_RUNNING && bean instanceof Lifecycle lifecycle) {
				Drainable.stopping(lifecycle).drain(Durations.FOR_EVER);
			}
			return true;
		});
	}

	// The user has chosen the moment. Either turn follows the bean into its group.
	private static DrainTurn turnInAGroup(Object bean) {
		return (bean instanceof Lifecycle) ? DrainTurn.WITH_INTAKE : DrainTurn.WITH_GROUP;
	}

	@Override
	public DrainTurn drainTurn() {
		return this.turn;
	}

	@Override
	public DrainGroup group() {
		return (this.turn == DrainTurn.AT_STOP && this.row.turn == DrainTurn.AT_STOP) ? DrainGroup.STORES
				: DrainGroup.WORKERS;
	}

	@Override
	public void onDrainStart() {
		if (this.stopsAtTheSignal) {
			this.support.spawn("drain-stop-" + this.bean.getClass().getSimpleName(), this.stop);
		}
	}

	@Override
	public void drain(Duration timeLeft) throws Exception {
		String frame = this.row.frame;
		this.support.awaitStop(this.stop, () -> frame != null && this.support.countCallersInside(frame) > 0);
		while (isBusy(frame)) {
			// Not more often, since reading the stacks pauses the JVM
			Thread.sleep(100);
		}
	}

	// The library counts a handler that has called System.exit, but that never returns
	private boolean isBusy(@Nullable String frame) {
		this.handlers = (frame != null) ? Stacks.threadsInside(frame) : List.of();
		return !this.support.areAllCallers(this.handlers) || remaining() > this.handlers.size();
	}

	@Override
	public int remaining() {
		return (this.state == null) ? 0
				: (int) this.state.follow(this.bean)
					.stream()
					.filter((value) -> value.toString().equals(this.row.busyValue))
					.count();
	}

	@Override
	public @Nullable DrainBacklog drainBacklog() {
		List<Thread> handlers = this.handlers;
		return handlers.isEmpty() ? null : Backlogs.ofMessages(handlers);
	}

}
