package dev.drain.internal.workers;

import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;

import org.jspecify.annotations.Nullable;

import org.springframework.context.SmartLifecycle;
import org.springframework.util.function.ThrowingConsumer;

import dev.drain.DrainGroup;
import dev.drain.internal.policy.Backlog;
import dev.drain.internal.policy.Resource;
import dev.drain.internal.policy.Stacks;

/**
 * A lifecycle bean that brings work in, such as a listener container. It is told to stop
 * in its phase, and awaited with its group, unless the user has lowered that phase. Its
 * {@code stop} may block, on a call in flight or a frozen broker, so that gets a thread
 * of its own.
 */
class IntakeResource implements Resource {

	private final String name;

	private final String beanName;

	private final SmartLifecycle bean;

	private final int defaultPhase;

	private final String workCode;

	private final Workplace workplace;

	private final CompletableFuture<Boolean> stopped = new CompletableFuture<>();

	private volatile @Nullable Thread stopper;

	private volatile boolean stopping;

	/**
	 * Noted before the stop, since a container forgets them as that begins.
	 */
	private volatile List<Thread> consumers = List.of();

	/**
	 * Create the resource.
	 * @param name what to call it, if the bean is a library's own with an unwieldy name
	 * @param defaultPhase the phase that the library gives such a bean
	 * @param workCode the code that a thread is inside of while it has work in hand
	 */
	IntakeResource(String name, String beanName, SmartLifecycle bean, int defaultPhase, String workCode,
			Workplace workplace) {
		this.name = beanName.startsWith("org.springframework.") ? name : beanName;
		this.beanName = beanName;
		this.bean = bean;
		this.defaultPhase = defaultPhase;
		this.workCode = workCode;
		this.workplace = workplace;
	}

	@Override
	public final String name() {
		return this.name;
	}

	@Override
	public final String beanName() {
		return this.beanName;
	}

	@Override
	public DrainGroup group() {
		return DrainGroup.WORKERS;
	}

	@Override
	public final BeanStop beanStop() {
		return (servesReplies() || this.bean.getPhase() < this.defaultPhase) ? BeanStop.BY_RESOURCE_IN_PHASE
				: BeanStop.BY_RESOURCE;
	}

	@Override
	public final synchronized void stopBean() {
		if (this.stopping) {
			return;
		}
		this.stopping = true;
		this.workplace.process().spawn("drain-stop-" + this.name, () -> {
			this.stopper = Thread.currentThread();
			try {
				this.consumers = consumerThreads().toList();
				stop();
				this.stopped.complete(true);
			}
			catch (Throwable ex) {
				this.stopped.completeExceptionally(ex);
			}
			this.stopper = null;
		});
	}

	/**
	 * Stop the bean, and wait until its work is done.
	 * @throws Exception if work was lost
	 */
	void stop() throws Exception {
		if (this.bean.isRunning()) {
			CountDownLatch stopped = new CountDownLatch(1);
			this.bean.stop(stopped::countDown);
			stopped.await();
		}
	}

	/**
	 * Stop a bean's containers side by side, since each may have a limit of its own.
	 */
	final <C> void stopEach(Collection<C> containers, ThrowingConsumer<C> stop) {
		Executor threads = (action) -> this.workplace.process().spawn("drain-stop-" + this.name, action);
		CompletableFuture
			.allOf(containers.stream()
				.map((container) -> CompletableFuture.runAsync(() -> stop.accept(container), threads))
				.toArray(CompletableFuture[]::new))
			.join();
	}

	/**
	 * Return the longest of some containers' limits that the user has set.
	 */
	static Duration longestOwnLimit(Stream<Long> millis, long librarysDefault) {
		return Duration
			.ofMillis(millis.filter((limit) -> limit != librarysDefault && limit != Workplace.NO_LIMIT.toMillis())
				.reduce(0L, Math::max));
	}

	@Override
	public final boolean isWorking() {
		return this.stopping && !this.stopped.isDone();
	}

	@Override
	public final void drain(Duration timeLeft) throws Exception {
		while (this.stopping) {
			try {
				this.stopped.get(100, TimeUnit.MILLISECONDS);
				return;
			}
			catch (ExecutionException ex) {
				throw (ex.getCause() instanceof Exception cause) ? cause : ex;
			}
			catch (TimeoutException ex) {
				List<Thread> working = working();
				if (!working.isEmpty() && this.workplace.callers().includeAll(working)) {
					return;
				}
			}
		}
	}

	/**
	 * Looking at every thread is too dear for each scrape of a running application.
	 */
	@Override
	public int remaining() {
		return isWorking() ? working().size() : working(consumerThreads()).size();
	}

	/**
	 * Return the threads that consume, as far as the library shows them. Virtual ones
	 * cannot be found otherwise.
	 */
	Stream<Thread> consumerThreads() {
		return Stream.empty();
	}

	List<Thread> working() {
		return Stream.concat(working(this.consumers.stream()).stream(), Stacks.threadsInside(this.workCode).stream())
			.distinct()
			.toList();
	}

	final List<Thread> working(Stream<Thread> threads) {
		return threads.filter((thread) -> Stacks.isInside(thread, this.workCode)).toList();
	}

	@Override
	public final Backlog backlog() {
		List<Thread> working = working();
		if (!working.isEmpty()) {
			return new Backlog(working.size(), "has " + working.size() + " in hand", working);
		}
		return new Backlog(1, "has not stopped", Stream.ofNullable(this.stopper).toList());
	}

	@Override
	public void abandon() {
		this.workplace.callers().interruptOthers(working());
	}

}
