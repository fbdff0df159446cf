package dev.drain.internal.threads;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

import org.springframework.util.function.SingletonSupplier;

import dev.drain.DrainBacklog;
import dev.drain.DrainTurn;
import dev.drain.Drainable;
import dev.drain.internal.engine.Budget;
import dev.drain.internal.process.ManagedProcess;

/**
 * The wait for what only a look can find. It takes part in the drain like any other
 * member, but has work only while the plan has it look.
 */
final class LooseThreads implements Drainable {

	static final String NAME = "threads";

	/**
	 * What the destroy callbacks and the stores are left, if the patience does not fit.
	 */
	private static final Duration MARGIN = Duration.ofSeconds(1);

	private final Threads threads;

	private final ExecutorBeans executors;

	private final BeanFields fields;

	private final Supplier<Trend> trend;

	private volatile Round round = Round.NONE;

	private volatile boolean outOfTime;

	LooseThreads(Threads threads, ExecutorBeans executors, BeanFields fields) {
		this.threads = threads;
		this.executors = executors;
		this.fields = fields;
		this.trend = SingletonSupplier.of(() -> new Trend(threads.engine().settings().patience()));
	}

	void during(Round round, Runnable awaitMembers) {
		// What has had its patience gets it again only at the last look
		if (round == Round.LAST || this.trend.get().hasBeenEmpty()) {
			this.trend.get().restart();
			this.outOfTime = false;
		}
		// After a hang the stores need the reserve more
		this.outOfTime |= round != Round.LAST && this.threads.engine().progress().isInReserve();
		this.round = round;
		awaitMembers.run();
		this.round = Round.NONE;
	}

	@Override
	public String drainName(String beanName) {
		return NAME;
	}

	@Override
	public DrainTurn drainTurn() {
		return DrainTurn.ON_DEMAND;
	}

	@Override
	public boolean needsDraining(int left) {
		if (this.round == Round.NONE) {
			return false;
		}
		// The counts come first, since they cost nothing. A look may then show more of
		// them.
		if (executorsHaveWork()) {
			return true;
		}
		Look look = this.threads.lookout().settled();
		return executorsHaveWork() || isAwaited(look);
	}

	private boolean executorsHaveWork() {
		boolean work = this.executors.anyHasWork();
		if (work && this.trend.get().hasBeenEmpty()) {
			this.trend.get().restart();
		}
		return work;
	}

	@Override
	public void drain(Duration timeLeft) throws InterruptedException {
		ManagedProcess process = this.threads.engine().process();
		Lookout lookout = this.threads.lookout();
		Instant end = process.now().plus(timeLeft).minus(Budget.min(timeLeft.dividedBy(2), MARGIN));
		Look look = lookout.latest();
		while (!executorsHaveWork() && isAwaited(look)) {

			Instant now = process.now();
			process.sleep(lookout.untilNextLook(),
					Stream.of(this.trend.get().stallsAt(), end)
						.filter(now::isBefore)
						.min(Instant::compareTo)
						.orElse(Instant.MAX));
			this.outOfTime = !process.now().isBefore(end);
			look = lookout.look(this.outOfTime);
		}
	}

	private boolean isAwaited(Look look) {
		Trend trend = this.trend.get();
		if (!look.of(Kind.WORK).isEmpty()) {
			trend.restart();
			return true;
		}
		List<Look.Entry> doubtful = doubtful(look);
		int backlog = doubtful.size() + queuedInFields(look);
		Instant now = this.threads.engine().process().now();
		trend.note((backlog > 0) ? backlog + this.fields.queuedItems() : 0, now);
		return !this.outOfTime && ((backlog > 0 && now.isBefore(trend.stallsAt()))
				|| (this.round == Round.LAST && isOnABeansPool(look)));
	}

	private List<Look.Entry> doubtful(Look look) {
		if (this.round == Round.LAST) {
			return look.of(Kind.UNSURE, Kind.LOOP);
		}
		List<Look.Entry> unsure = look.of(Kind.UNSURE);
		// Those have had their patience
		unsure.removeIf((entry) -> entry.executor() != null && entry.executor().isBeingRefilled());
		return unsure;
	}

	private int queuedInFields(Look look) {
		int queued = 0;
		for (Pool pool : this.fields.pools()) {
			if (pool.queued() > 0 && look.of(Kind.IGNORED).stream().noneMatch((entry) -> entry.pool() == pool)) {
				queued += pool.queued();
			}
		}
		return queued;
	}

	/**
	 * For an executor that hides its threads, any pool's thread may be what keeps it from
	 * terminating.
	 */
	private boolean isOnABeansPool(Look look) {
		return doubtful(look).stream()
			.anyMatch((entry) -> entry.executor() != null
					|| (entry.thread().activity().isOnAPool() && entry.pool() == null && this.executors.anyLingers()));
	}

	@Override
	public int remaining() {
		return (this.round != Round.NONE) ? awaited().size() : 0;
	}

	private List<Look.Entry> awaited() {
		Look look = this.threads.lookout().latest();
		List<Look.Entry> awaited = look.of(Kind.WORK);
		awaited.addAll(doubtful(look));
		return awaited;
	}

	@Override
	public DrainBacklog drainBacklog() {
		List<Look.Entry> awaited = awaited();

		return new DrainBacklog(Math.max(awaited.size(), 1),
				"has " + awaited.size() + " running: " + Look.describe(awaited), Look.threadsOf(awaited),
				"If it runs an endless loop, add the start of its thread's name to drain.ignore; else allow more in drain.timeout");
	}

	enum Round {

		NONE, BEFORE_CALLBACKS, LAST

	}

}
