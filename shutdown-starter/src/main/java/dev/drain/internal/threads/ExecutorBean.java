package dev.drain.internal.threads;

import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.function.Supplier;
import java.util.stream.Stream;

import org.jspecify.annotations.Nullable;

import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.context.Lifecycle;
import org.springframework.util.Assert;
import org.springframework.util.function.SingletonSupplier;

import dev.drain.DrainBacklog;
import dev.drain.DrainSnapshot;
import dev.drain.DrainTurn;
import dev.drain.Drainable;
import dev.drain.internal.engine.Budget;
import dev.drain.internal.process.ManagedProcess;

/**
 * An executor bean. Its work is what its pools count, less those of their threads that
 * the {@link Rule} says are no work.
 */
class ExecutorBean implements Drainable {

	private static final Duration POLL = Duration.ofMillis(5);

	private final String name;

	private final List<Pool> pools;

	private final Threads threads;

	private final Supplier<Refilling> refilling;

	private volatile long completedBefore = -1;

	private volatile long completedInTime = Long.MAX_VALUE;

	private volatile boolean destroyed;

	private volatile boolean busyAtStartUp;

	private volatile boolean letGo;

	private volatile boolean abandoned;

	private volatile boolean awaited;

	ExecutorBean(String name, List<Pool> pools, Threads threads) {
		this.name = name;
		this.pools = pools;
		this.threads = threads;
		this.refilling = SingletonSupplier.of(() -> new Refilling(threads.engine().settings().patience()));
	}

	final String name() {
		return this.name;
	}

	final List<Pool> pools() {
		return this.pools;
	}

	final @Nullable Pool poolOf(Sighting thread) {
		return Pool.owning(thread, this.pools);
	}

	final void letGo() {
		this.letGo = true;
	}

	/**
	 * Return whether it is ignored, cut short by its owner's choice, or has been given
	 * up.
	 */
	final boolean isLetGo() {
		return this.letGo;
	}

	final void onStartUpEnded() {
		if (!isCounted() || remaining() > 0) {
			this.busyAtStartUp = true;
		}
	}

	final boolean hadTasksAtStartUp() {
		return this.busyAtStartUp;
	}

	/**
	 * The application's listeners are about to hear of the close.
	 */
	void onWebBegins() {
		this.completedBefore = completed();
	}

	final void beforeDestroy() {
		this.destroyed = true;
		reconsider();
		for (Pool pool : this.pools) {
			if (pool instanceof ScheduledPool scheduler) {
				scheduler.close(this.threads.engine().progress().isProcessEnding());
			}
		}
	}

	/**
	 * Return whether one of its tasks is there to serve other work, and is awaited later.
	 */
	boolean isServing(Activity task) {
		return false;
	}

	/**
	 * Return whether it may have such a task.
	 */
	boolean mayBeServing() {
		return false;
	}

	/**
	 * Return whether stock Spring would be waiting for all of its tasks by now.
	 */
	boolean isAwaitedByStock() {
		return this.destroyed && waitsInClose();
	}

	// Since Java 19 Spring calls close() on a fork-join pool and on a thread-per-task
	// executor
	private boolean waitsInClose() {
		return !isCounted() && !hidesItsThreads() && this.pools.get(0).isPlain()
				&& AutoCloseable.class.isAssignableFrom(ExecutorService.class);
	}

	/**
	 * Return whether a lifecycle bean that is injected with it has yet to be stopped.
	 */
	final boolean hasRunningHolder() {
		ConfigurableListableBeanFactory beanFactory = this.threads.context().getBeanFactory();
		return Stream.of(beanFactory.getDependentBeans(this.name))
			.anyMatch((dependent) -> beanFactory.getSingleton(dependent) instanceof Lifecycle holder
					&& holder.isRunning());
	}

	final boolean isBeingRefilled() {
		return this.refilling.get().isFound() && !isAwaitedByStock();
	}

	/**
	 * Allow that whatever fed it, or ran a loop on it, has been stopped.
	 * @return whether it was being refilled
	 */
	final boolean reconsider() {
		if (remaining() > 0 || !isCounted()) {
			this.threads.lookout().expire();
		}
		return this.refilling.get().reconsider(completed() + remaining());
	}

	@Override
	public DrainTurn drainTurn() {
		return DrainTurn.ON_DEMAND;
	}

	@Override
	public final boolean needsDraining(int left) {
		return hasWork();
	}

	boolean hasWork() {
		if (this.letGo) {
			return false;
		}
		// In this order, a task that ends meanwhile is not taken for a new one
		long completed = completed();
		int backlog = queued() + runningWork();
		if (this.threads.engine().progress().stage().compareTo(DrainSnapshot.Stage.WORKERS) >= 0) {
			this.refilling.get().note(completed, backlog, this.threads.engine().process().now());
		}
		return backlog > 0 && !isBeingRefilled();
	}

	private int runningWork() {
		int running = running();
		if (isCounted() && running == 0) {
			return running;
		}
		if (hidesItsThreads() && this.pools.size() == 1) {
			return 0;
		}
		int others = 0;

		int uncounted = 0;
		for (Look.Entry entry : this.threads.lookout().recent().of(this)) {
			boolean counted = entry.pool() != null && entry.pool().isCounted();
			boolean work = entry.kind() == Kind.WORK;
			others += (counted && !work) ? 1 : 0;
			uncounted += (!counted && work) ? 1 : 0;
		}
		return Math.max(running - others, 0) + uncounted;
	}

	@Override
	public final void drain(Duration timeLeft) throws InterruptedException {
		ManagedProcess process = this.threads.engine().process();
		while (hasWork()) {
			this.awaited = true;
			failIfStuckBehindTheClose();
			process.sleep(POLL, Instant.MAX);
		}
	}

	private void failIfStuckBehindTheClose() {
		List<Look.Entry> tasks = this.threads.lookout().latest().of(this);
		if (!tasks.isEmpty() && tasks.size() == running()
				&& tasks.stream().allMatch((task) -> task.thread().activity().isWaitingForTheDrain())
				&& this.pools.stream().allMatch((pool) -> pool.queued() == 0 || pool.isFull())) {
			int queued = queued();
			this.letGo = queued > 0;
			Assert.state(queued == 0,
					() -> "The task that called close() or System.exit has " + queued + " queued behind it");
		}
	}

	@Override
	public final int remaining() {
		return this.pools.stream().mapToInt(Pool::running).sum() + queued();
	}

	private int running() {
		return this.pools.stream().filter(Pool::isCounted).mapToInt(Pool::running).sum();
	}

	private int queued() {
		return this.pools.stream().mapToInt(Pool::queued).sum();
	}

	private long completed() {
		return this.pools.stream().mapToLong(Pool::completed).sum();
	}

	private boolean isCounted() {
		return this.pools.stream().allMatch(Pool::isCounted);
	}

	final boolean hidesItsThreads() {
		return this.pools.stream().anyMatch(Pool::hidesItsThreads);
	}

	@Override
	public final DrainBacklog drainBacklog() {
		List<Look.Entry> seen = this.threads.lookout().latest().of(this);
		int running = isCounted() ? running() : seen.size();
		int queued = queued();
		Set<Thread> busy = new LinkedHashSet<>(this.threads.lookout().busyThreadsOf(this));
		busy.addAll(Look.threadsOf(seen));
		// A report has no stack of those that are known only from a dump
		String text = "has " + running + " running" + ((queued > 0) ? ", " + queued + " queued" : "")
				+ ((busy.isEmpty() && !seen.isEmpty()) ? ": " + Look.describe(seen) : "");
		return new DrainBacklog(running + queued, text, List.copyOf(busy),
				"If it runs an endless loop, add " + this.name + " to drain.ignore; else allow more in drain.timeout");
	}

	@Override
	public Duration drainLimit(Duration phaseTimeout) {
		return waitsInClose() ? Budget.FOR_EVER : phaseTimeout;
	}

	@Override
	public void onDrainGivenUp(boolean dropWork) {
		this.letGo = true;
		this.completedInTime = Math.min(completed(), this.completedInTime);
		if (dropWork) {
			this.pools.forEach(Pool::drop);
		}
		else if (this.threads.engine().progress().isPastCutOff()) {
			this.abandoned = true;
			this.pools.forEach(Pool::dropQueue);
		}
	}

	final boolean hasAbandonedTasks() {
		return this.abandoned && remaining() > 0;
	}

	@Override
	public final Map<String, Long> drainTally() {
		long completed = Math.min(completed(), this.completedInTime);
		long cancelled = this.pools.stream()
			.mapToLong((pool) -> (pool instanceof ScheduledPool scheduler) ? scheduler.unrun() : 0)
			.sum();
		// A scheduler's ticks, and the end of a consumer that was waiting, are no work
		boolean hadTasks = this.completedBefore >= 0 && (this.awaited
				|| !(this.busyAtStartUp || this.pools.stream().anyMatch(ScheduledPool.class::isInstance)));
		return Map.of("task", !hadTasks ? 0 : completed - this.completedBefore, "cancelled task",
				this.threads.engine().progress().isProcessEnding() ? cancelled : 0);
	}

}
