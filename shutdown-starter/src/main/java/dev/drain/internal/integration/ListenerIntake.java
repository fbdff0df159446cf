package dev.drain.internal.integration;

import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;

import org.jspecify.annotations.Nullable;

import org.springframework.context.SmartLifecycle;
import org.springframework.util.function.ThrowingConsumer;

import dev.drain.DrainBacklog;
import dev.drain.DrainGroup;
import dev.drain.DrainTurn;
import dev.drain.Drainable;
import dev.drain.internal.support.Durations;
import dev.drain.internal.support.Poll;

/**
 * Drains a listener container, or a registry of them, by stopping it and waiting. It is
 * stopped with the intake, unless the user has lowered its phase.
 * <p>
 * Only the container's own consumer threads are inspected, and none is interrupted: an
 * error handler could take the interrupt for a bad message, and discard that.
 */
public class ListenerIntake implements Drainable {

	private final String name;

	private final SmartLifecycle bean;

	private final int defaultPhase;

	private final AdapterSupport support;

	private volatile @Nullable Thread stopper;

	/**
	 * Read before the stop, since a container forgets its consumers as that begins.
	 */
	private volatile List<ConsumerThread> consumers = List.of();

	/**
	 * Create one.
	 * @param name what to call it, if the bean is a library's own with an unwieldy name
	 * @param bean the bean
	 * @param defaultPhase the phase that the library gives such a bean
	 * @param support what the adapter may use of the drain
	 */
	protected ListenerIntake(String name, SmartLifecycle bean, int defaultPhase, AdapterSupport support) {
		this.name = name;
		this.bean = bean;
		this.defaultPhase = defaultPhase;
		this.support = support;
	}

	@Override
	public String drainName(String beanName) {
		return (beanName.startsWith("org.springframework.") || beanName.startsWith("io.awspring.")) ? this.name
				: beanName;
	}

	@Override
	public DrainTurn drainTurn() {
		return (group() == DrainGroup.STORES || this.bean.getPhase() < this.defaultPhase) ? DrainTurn.AT_STOP
				: DrainTurn.WITH_INTAKE;
	}

	@Override
	public final void drain(Duration timeLeft) throws Exception {
		// On another thread, since the stop never ends if a listener has called
		// System.exit or close()
		FutureTask<Boolean> stop = new FutureTask<>(() -> {
			this.stopper = Thread.currentThread();
			this.consumers = consumerThreads().toList();
			stop();
			return true;
		});
		this.support.spawn(Thread.currentThread().getName() + "-stop", stop);
		while (!hasEnded(stop)) {
			List<Thread> busy = busyThreads();
			if (!busy.isEmpty() && this.support.callers().includeAll(busy)) {
				return;
			}
		}
		// A container that was already stopping calls back at once
		Poll.whileTrue(() -> !this.support.callers().includeAll(busyThreads()));
	}

	private static boolean hasEnded(Future<Boolean> stop) throws Exception {
		try {
			return stop.get(100, TimeUnit.MILLISECONDS);
		}
		catch (ExecutionException ex) {
			throw (ex.getCause() instanceof Exception cause) ? cause : ex;
		}
		catch (TimeoutException ex) {
			return false;
		}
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
		return this.consumers.stream().filter(ConsumerThread::isBusy).map(ConsumerThread::thread).toList();
	}

	@Override
	public int remaining() {
		return busyThreads().size();
	}

	@Override
	public final boolean needsDraining(int left) {
		return false;
	}

	@Override
	public final DrainBacklog drainBacklog() {
		List<Thread> busy = busyThreads();
		return busy.isEmpty() ? new DrainBacklog(1, "has not stopped", Stream.ofNullable(this.stopper).toList())
				: new DrainBacklog(busy.size(), "has " + busy.size() + " in progress", busy);
	}

}
