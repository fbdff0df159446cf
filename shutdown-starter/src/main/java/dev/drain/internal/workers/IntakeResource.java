package dev.drain.internal.workers;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;

import org.jspecify.annotations.Nullable;

import org.springframework.context.SmartLifecycle;

import dev.drain.DrainGroup;
import dev.drain.internal.policy.Backlog;
import dev.drain.internal.policy.Resource;
import dev.drain.internal.policy.Stacks;

/**
 * A lifecycle bean that brings work in, such as a listener container. It is told to stop
 * with all other intake and awaited with its group, whatever its phase. Its {@code stop}
 * may block, on a call in flight or a frozen broker, so that gets a thread of its own.
 */
class IntakeResource implements Resource {

	private final String name;

	private final String beanName;

	private final SmartLifecycle bean;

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
	 * @param workCode the code that a thread is inside of while it has work in hand
	 */
	IntakeResource(String name, String beanName, SmartLifecycle bean, String workCode, Workplace workplace) {
		this.name = beanName.startsWith("org.springframework.") ? name : beanName;
		this.beanName = beanName;
		this.bean = bean;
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
		return BeanStop.BY_RESOURCE;
	}

	@Override
	public final void stopIntake() {
		this.stopping = true;
		this.workplace.process().spawn("drain-stop-" + this.name, () -> {
			this.stopper = Thread.currentThread();
			try {
				this.consumers = consumerThreads().toList();
				if (this.bean.isRunning()) {
					stop(() -> this.stopped.complete(true));
				}
				else {
					this.stopped.complete(true);
				}
			}
			catch (Throwable ex) {
				this.stopped.completeExceptionally(ex);
			}
			this.stopper = null;
		});
	}

	void stop(Runnable callback) throws InterruptedException {
		this.bean.stop(callback);
	}

	@Override
	public final void drain(Duration timeLeft) throws InterruptedException, ExecutionException {
		while (true) {
			try {
				this.stopped.get(100, TimeUnit.MILLISECONDS);
				return;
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
	public final int remaining() {
		return (this.stopping && !this.stopped.isDone()) ? working().size() : working(consumerThreads()).size();
	}

	/**
	 * Return the threads that consume, as far as the library shows them. Virtual ones
	 * cannot be found otherwise.
	 */
	Stream<Thread> consumerThreads() {
		return Stream.empty();
	}

	private List<Thread> working() {
		return Stream.concat(working(this.consumers.stream()).stream(), Stacks.threadsInside(this.workCode).stream())
			.distinct()
			.toList();
	}

	private List<Thread> working(Stream<Thread> threads) {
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
	public final void abandon() {
		this.workplace.callers().interruptOthers(working());
	}

}
