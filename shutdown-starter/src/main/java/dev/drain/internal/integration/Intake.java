package dev.drain.internal.integration;

import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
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

/**
 * A lifecycle bean that brings work in, such as a listener container. It is stopped with
 * the intake, unless the user has lowered its phase. Beyond {@link Drainable#stopping},
 * it knows the threads that have the work.
 */
public class Intake extends LibraryWork {

	private final SmartLifecycle bean;

	private final int defaultPhase;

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
		super(name, workCode, engine);
		this.bean = bean;
		this.defaultPhase = defaultPhase;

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
		engine().process().spawn(Thread.currentThread().getName() + "-stop", stop);
		while (!hasEnded(stop)) {
			List<Thread> working = working();
			if (!working.isEmpty() && engine().callers().includeAll(working)) {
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

		CompletableFuture
			.allOf(containers.stream()
				.map((container) -> aside(() -> stop.accept(container)))
				.toArray(CompletableFuture[]::new))
			.join();
	}

	@Override
	public int remaining() {
		if (this.stopper != null) {
			return working().size();
		}
		return engine().progress().hasBegun() ? working(consumerThreads()).size() : 0;
	}

	/**
	 * Return the threads that consume, as far as the library shows them. Virtual ones
	 * cannot be found otherwise.
	 * @return the threads
	 */
	protected Stream<Thread> consumerThreads() {
		return Stream.empty();
	}

	@Override
	protected List<Thread> working() {
		Stream<Thread> known = (this.stopper != null) ? this.consumers.stream() : consumerThreads();
		return Stream.concat(working(known).stream(), super.working().stream()).distinct().toList();
	}

	private List<Thread> working(Stream<Thread> threads) {
		return threads.filter(this::isWorking).toList();
	}

	@Override
	public final DrainBacklog drainBacklog() {
		return Objects.requireNonNullElseGet(super.drainBacklog(),
				() -> new DrainBacklog(1, "has not stopped", Stream.ofNullable(this.stopper).toList()));
	}

}
