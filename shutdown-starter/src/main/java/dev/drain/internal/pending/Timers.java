package dev.drain.internal.pending;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

import org.jspecify.annotations.Nullable;

import org.springframework.util.ObjectUtils;
import org.springframework.util.function.SingletonSupplier;

import dev.drain.internal.engine.Deadlines;
import dev.drain.internal.engine.Internals;
import dev.drain.internal.engine.Settings;
import dev.drain.internal.executors.ExecutorBeans;
import dev.drain.internal.executors.PoolFinder;
import dev.drain.internal.executors.ScheduledPool;
import dev.drain.internal.scan.Activity;
import dev.drain.internal.scan.ApplicationCode;
import dev.drain.internal.scan.BeanFields;
import dev.drain.internal.scan.Pool;
import dev.drain.internal.scan.ThreadSample;
import dev.drain.internal.support.Stacks;

/**
 * The one-time tasks that fall due within one stall timeout from the beginning of the
 * wait, such as retries.
 * <p>
 * A tick that schedules itself is a one-time task too, and so is the next firing of a
 * trigger that {@link Triggers} cannot find. Each of those only replaces itself, so a
 * class's tasks count as far as it has more of them than it had at start-up. The JDK
 * shows what a task runs only in its {@code toString()}.
 */
final class Timers extends PendingWork {

	private static final Pattern CLASS_NAME = Pattern.compile("[\\w$.]++");

	/**
	 * What the JDK says of a task's {@code Runnable}, up to where its state may follow.
	 */
	private static final Pattern WRAPPED = Pattern.compile("Wrapped task = [^(\\[{]*");

	private static final String TRIGGER = "a trigger";

	private final ApplicationCode code;

	private final ExecutorBeans executors;

	private final Deadlines deadlines;

	private final Map<String, Long> atStartUp = new ConcurrentHashMap<>();

	private final Map<Future<?>, String> codes = Collections.synchronizedMap(new WeakHashMap<>());

	private final AtomicReference<@Nullable Long> horizon = new AtomicReference<>();

	private volatile int allAtStartUp;

	private volatile List<ScheduledPool> heldByBeans = List.of();

	private volatile Triggers triggers = new Triggers(List.of());

	Timers(ApplicationCode code, ExecutorBeans executors, Supplier<Settings> settings, Deadlines deadlines) {
		super("timers", "timer", settings);
		this.code = code;
		this.executors = executors;
		this.deadlines = deadlines;
	}

	@Override
	public void find(BeanFields fields) {
		List<Pool> pools = new ArrayList<>(fields.pools());
		PoolFinder finder = this.executors.finder().copy();
		for (Object aspect : this.code.aspectsOfLibraries()) {
			BeanFields.valuesOf(aspect, Executor.class, (type) -> true)
				.forEach((executor) -> pools.addAll(finder.peek(executor)));
		}
		this.heldByBeans = ScheduledPool.among(pools);
		this.triggers = new Triggers(fields.holders().keySet());
	}

	@Override
	public void onStartUpEnded() {
		int all = 0;
		// A task can move between the queue and a thread meanwhile
		noteAtStartUp(queued());
		if (schedulers().anyMatch((scheduler) -> scheduler.running() > 0)) {
			Map<String, Long> running = running();
			noteAtStartUp(running);
			all = running.values().stream().mapToInt(Long::intValue).sum();
		}
		this.allAtStartUp = all + countDueWithin(Long.MAX_VALUE);
		noteAtStartUp(queued());
	}

	private void noteAtStartUp(Map<String, Long> counts) {
		counts.forEach((key, count) -> this.atStartUp.merge(key, count, Math::max));
	}

	@Override
	public void onWaitBegins() {
		this.horizon.compareAndSet(null, horizonFromNow());
	}

	private long horizonFromNow() {
		return System.nanoTime() + this.deadlines.stallTimeout().toNanos();
	}

	@Override
	List<Item> items() {
		long horizon = Objects.requireNonNullElseGet(this.horizon.get(), this::horizonFromNow);
		Supplier<Map<String, Long>> queued = SingletonSupplier.of(this::queued);
		List<Item> items = new ArrayList<>();
		dueWithin(horizon - System.nanoTime()).collect(Collectors.groupingBy(this::codeOf)).forEach((key, due) -> {
			Long before = this.atStartUp.get(key);
			long added = (before != null) ? Math.max(queued.get().getOrDefault(key, 0L) - before, 0) : due.size();
			// Any other text is the task's own, and may hold its data
			Supplier<String> origin = () -> applicationClassIn(key).orElse("a scheduler");
			due.stream().limit(added).forEach((task) -> items.add(new Item(task, origin, false)));
		});
		return items;
	}

	// Outside a drain all classes are counted together, since a scrape cannot afford each
	// task's toString()
	@Override
	public int remaining() {
		if (this.horizon.get() != null) {
			return super.remaining();
		}
		int dueSoon = countDueWithin(this.deadlines.stallTimeout().toNanos());
		return (dueSoon == 0 || this.allAtStartUp == 0) ? dueSoon
				: Math.max(Math.min(dueSoon, countDueWithin(Long.MAX_VALUE) - this.allAtStartUp), 0);
	}

	private int countDueWithin(long nanos) {
		return schedulers().mapToInt((scheduler) -> scheduler.dueWithin(nanos).size()).sum();
	}

	private Map<String, Long> queued() {
		return dueWithin(Long.MAX_VALUE).collect(Collectors.groupingBy(this::codeOf, Collectors.counting()));
	}

	private Map<String, Long> running() {
		return ThreadSample.ofPlatformThreads(this.code)
			.stream()
			.filter((thread) -> schedulers().anyMatch((scheduler) -> scheduler.owns(thread)))
			.map(ThreadSample::activity)
			.filter((activity) -> !activity.entry().isEmpty() && !activity.isRepeatedByItsScheduler())
			.collect(Collectors.groupingBy(Activity::entryClass, Collectors.counting()));
	}

	private Stream<Future<?>> dueWithin(long nanos) {
		Supplier<Set<Object>> firings = SingletonSupplier.of(this.triggers::nextFirings);
		return schedulers().<Future<?>>flatMap((scheduler) -> scheduler.dueWithin(nanos).stream())
			.filter((task) -> !firings.get().contains((Object) task) && !codeOf(task).equals(TRIGGER));
	}

	private Stream<ScheduledPool> schedulers() {
		return Stream.concat(this.executors.awaited().stream().flatMap((executor) -> executor.schedulers().stream()),
				this.heldByBeans.stream());
	}

	/**
	 * Return text that is the same each time that a task's code is scheduled.
	 */
	private String codeOf(Future<?> task) {
		return this.codes.computeIfAbsent(task, this::readCodeOf);
	}

	private String readCodeOf(Future<?> task) {
		try {
			String text = Objects.requireNonNullElse(Internals.DECORATED_TASK.of(task), task).toString();
			if (Triggers.isAFiring(text)) {
				return TRIGGER;
			}
			return applicationClassIn(text)
				.or(() -> WRAPPED.matcher(text).results().map(MatchResult::group).findFirst())
				.orElse(text);
		}
		catch (RuntimeException | StackOverflowError ex) {
			// The application's toString() has failed, so the task is known only by
			// itself
			return ObjectUtils.identityToString(task);
		}
	}

	private Optional<String> applicationClassIn(String text) {
		return CLASS_NAME.matcher(text)
			.results()
			.map(MatchResult::group)
			.filter((name) -> name.contains(".") && this.code.isInAPackage(name))
			.map(Stacks::withoutLambda)
			.findFirst();
	}

}
