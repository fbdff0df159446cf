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
import dev.drain.internal.engine.Budget;
import dev.drain.internal.engine.Engine;
import dev.drain.internal.support.Stacks;

/**
 * A lifecycle bean that brings work in, such as a listener container. It is stopped with
 * the intake, unless the user has lowered its phase. Beyond {@link Drainable#stopping},
 * it knows the threads that have the work.
 */
public class Intake implements Drainable {

	private final String name;

	private final SmartLifecycle bean;

	private final int defaultPhase;

	private final String workCode;

	private final Engine engine;

	private volatile @Nullable Thread stopper;

	/**
	 * Noted before the stop, since a container forgets them as that begins.
	 */
	private volatile List<Thread> consumers = List.of();

	/**
	 * Create one.
	 * @param name what to call it, if the bean is a library's own with an unwieldy name
	 * @param bean the bean
	 * @param defaultPhase the phase that the library gives such a bean
	 * @param workCode the code that a thread is inside of while it has work in hand
	 * @param engine the drain
	 */
	public Intake(String name, SmartLifecycle bean, int defaultPhase, String workCode, Engine engine) {
		this.name = name;
		this.bean = bean;
		this.defaultPhase = defaultPhase;
		this.workCode = workCode;
		this.engine = engine;
	}

	@Override
	public final String drainName(String beanName) {
		return beanName.startsWith("org.springframework.") ? this.name : beanName;
	}

	@Override
	public final DrainTurn drainTurn() {
		return (group() == DrainGroup.STORES || this.bean.getPhase() < this.defaultPhase) ? DrainTurn.AT_STOP
				: DrainTurn.WITH_INTAKE;
	}

	@Override
	public final void drain(Duration timeLeft) throws Exception {
		// On a further thread, since it never returns if a listener is waiting for the
		// drain
		FutureTask<Boolean> stop = new FutureTask<>(() -> {
			this.stopper = Thread.currentThread();
			this.consumers = consumerThreads().toList();
			stop();
			this.stopper = null;
			return true;
		});
		this.engine.process().spawn("drain-stop-" + this.name, stop);
		while (!hasEnded(stop)) {
			List<Thread> working = working();
			if (!working.isEmpty() && this.engine.callers().includeAll(working)) {
				return;
			}
		}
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
		Drainable.stopping(this.bean).drain(Budget.FOR_EVER);
	}

	/**
	 * Stop a bean's containers side by side, since each may have a limit of its own.
	 * @param <C> the type of container
	 * @param containers the containers
	 * @param stop stops one
	 */
	protected final <C> void stopEach(Collection<C> containers, ThrowingConsumer<C> stop) {
		Executor threads = (action) -> this.engine.process().spawn("drain-stop-" + this.name, action);
		CompletableFuture
			.allOf(containers.stream()
				.map((container) -> CompletableFuture.runAsync(() -> stop.accept(container), threads))
				.toArray(CompletableFuture[]::new))
			.join();
	}

	@Override
	public final boolean needsDraining(int left) {
		return false;
	}

	// Reading a stack pauses the JVM, which is too dear for each scrape of a running
	// application
	@Override
	public int remaining() {
		if (this.stopper != null) {
			return working().size();
		}
		return this.engine.progress().hasBegun() ? working(consumerThreads()).size() : 0;
	}

	/**
	 * Return the threads that consume, as far as the library shows them. Virtual ones
	 * cannot be found otherwise.
	 * @return the threads
	 */
	protected Stream<Thread> consumerThreads() {
		return Stream.empty();
	}

	protected List<Thread> working() {
		Stream<Thread> known = (this.stopper != null) ? this.consumers.stream() : consumerThreads();
		return Stream.concat(working(known).stream(), Stacks.threadsInside(this.workCode).stream()).distinct().toList();
	}

	private List<Thread> working(Stream<Thread> threads) {
		return threads.filter((thread) -> Stacks.isInside(thread, this.workCode)).toList();
	}

	@Override
	public final DrainBacklog drainBacklog() {
		List<Thread> working = working();
		if (!working.isEmpty()) {
			return new DrainBacklog(working.size(), "has " + working.size() + " in hand", working);
		}
		return new DrainBacklog(1, "has not stopped", Stream.ofNullable(this.stopper).toList());
	}

	@Override
	public void onDrainGivenUp(boolean dropWork) {
		if (dropWork) {
			this.engine.callers().interruptOthers(working());
		}
	}

}
