package dev.drain.internal.adapter;

import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Predicate;
import java.util.stream.Stream;

import org.jspecify.annotations.Nullable;

import org.springframework.context.SmartLifecycle;
import org.springframework.util.function.ThrowingConsumer;

import dev.drain.DrainBacklog;
import dev.drain.DrainGroup;
import dev.drain.Drainable;
import dev.drain.internal.support.Durations;

/**
 * Drains a listener container, or a registry of them, by stopping it and waiting. One
 * whose messages are acknowledged by hand is only paused until the workers have finished,
 * since a task may be the one to do that.
 * <p>
 * Only the container's own consumer threads are inspected, and none is interrupted: an
 * error handler could take the interrupt for a bad message, and discard that.
 */
public class ListenerIntake extends PhasedDrainable<SmartLifecycle> {

	private volatile @Nullable Thread stopper;

	private volatile boolean wasRunning;

	private volatile boolean paused;

	private volatile boolean pausedForOtherWork;

	/**
	 * Read before the stop, since a container forgets its consumers as that begins.
	 */
	private volatile List<ConsumerThread> consumers = List.of();

	protected ListenerIntake(String name, SmartLifecycle bean, int defaultPhase, AdapterSupport support) {
		super(name, bean, defaultPhase, support);
	}

	@Override
	public final void stopIntake() {
		this.wasRunning = this.bean.isRunning();
	}

	@Override
	public final void drain(Duration timeLeft) throws Exception {
		this.support.awaitStop(() -> {
			this.stopper = Thread.currentThread();
			this.consumers = consumerThreads().toList();
			if (this.pausedForOtherWork && !this.bean.isRunning()) {
				reportUnseen(
						"the acknowledgements of " + this.name + ", which was stopped before the tasks had finished",
						"If you have a lifecycleProcessor bean, remove it");
			}
			this.paused = !this.support.haveWorkersFinished() && pause();
			this.pausedForOtherWork = this.paused && this.wasRunning && isOtherWorkRunning();
			if (!this.paused) {
				stop();
			}
			return true;
		}, this::isBusyOnlyWithCallers);
		if (!this.paused) {
			// A container that was already stopping calls back at once
			awaitListeners();
		}
	}

	protected final void awaitListeners() throws InterruptedException {
		this.support.awaitAllButCallers(this::busyThreads);
	}

	private boolean isBusyOnlyWithCallers() {
		List<Thread> busy = busyThreads();
		return !busy.isEmpty() && this.support.areAllCallers(busy);
	}

	/**
	 * Have the containers whose messages are acknowledged by hand take no more, and stop
	 * the others.
	 * @return {@code false} if there is no such container, and nothing has been done
	 * @throws Exception if work was lost
	 */
	protected boolean pause() throws Exception {
		return false;
	}

	/**
	 * Do that for a bean's containers, side by side.
	 * @param <C> the type of container
	 * @param containers the containers
	 * @param manual tells those whose messages are acknowledged by hand
	 * @param pause pauses one, and waits until its listener has returned
	 * @param stop stops one
	 * @return what {@link #pause()} returns
	 */
	protected final <C> boolean pauseOrStopEach(Collection<C> containers, Predicate<C> manual,
			ThrowingConsumer<C> pause, ThrowingConsumer<C> stop) {
		if (containers.stream().noneMatch(manual)) {
			return false;
		}
		stopEach(containers, (container) -> (manual.test(container) ? pause : stop).accept(container));
		return true;
	}

	/**
	 * Return whether a task or other work is known to be running, which may acknowledge a
	 * message.
	 * @return whether any is
	 */
	protected final boolean isOtherWorkRunning() {
		return this.support.anyHasWork(
				(member) -> member.group() == DrainGroup.WORKERS && !busyThreads().containsAll(member.threads()));
	}

	final boolean isPaused() {
		return this.paused;
	}

	/**
	 * Stop the bean, and wait until its work is done.
	 * @throws Exception if work was lost
	 */
	protected void stop() throws Exception {
		Drainable.stopping(this.bean).drain(Durations.FOR_EVER);
	}

	/**
	 * Stop a bean's containers side by side, since each may have a limit of its own.
	 * @param <C> the type of container
	 * @param containers the containers
	 * @param stop stops one
	 */
	protected final <C> void stopEach(Collection<C> containers, ThrowingConsumer<C> stop) {
		stopEach(containers, stop, this.name, this.support);
	}

	static <C> void stopEach(Collection<C> containers, ThrowingConsumer<C> stop, String name, AdapterSupport support) {
		Executor newThread = (task) -> support.spawn("drain-stop-" + name, task);
		CompletableFuture
			.allOf(containers.stream()
				.map((container) -> CompletableFuture.runAsync(() -> stop.accept(container), newThread))
				.toArray(CompletableFuture[]::new))
			.join();
	}

	/**
	 * Rule out exit code 0, since some of the bean's work cannot be seen.
	 * @param work what cannot be seen, and why
	 * @param advice what the application can do about it
	 */
	protected final void reportUnseen(String work, String advice) {
		this.support.cannotVouchFor(work, group(), advice);
	}

	/**
	 * Return the container's consumer threads, as far as the library shows them.
	 * @return the threads
	 */
	protected Stream<ConsumerThread> consumerThreads() {
		return Stream.empty();
	}

	List<Thread> busyThreads() {
		return ConsumerThread.busyAmong(this.consumers);
	}

	@Override
	public int remaining() {
		return busyThreads().size();
	}

	@Override
	public final boolean needsDraining(int left) {
		return this.paused && this.support.haveWorkersFinished();
	}

	// No second call of drain will come
	@Override
	public final void onDrainGivenUp(boolean dropWork) {
		if (this.paused && !this.support.isProcessEnding()) {
			this.support.spawn("drain-stop-" + this.name, this.bean::stop);
		}
	}

	@Override
	public final DrainBacklog drainBacklog() {
		List<Thread> busy = busyThreads();
		return busy.isEmpty() ? new DrainBacklog(1, "has not stopped", Stream.ofNullable(this.stopper).toList())
				: Backlogs.ofMessages(busy);
	}

}
