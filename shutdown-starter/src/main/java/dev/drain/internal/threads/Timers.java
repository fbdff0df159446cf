package dev.drain.internal.threads;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicReference;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

import org.jspecify.annotations.Nullable;

import org.springframework.util.ObjectUtils;

import dev.drain.internal.engine.Progress;
import dev.drain.internal.support.Internals;

/**
 * The one-time tasks that fall due within one stall timeout from the beginning of the
 * wait, such as retries.
 * <p>
 * A trigger's next firing is a one-time task too, and so is a tick that schedules itself.
 * To leave those out, a task does not count if its class had scheduled one at start-up.
 * The JDK shows what a task runs only in its {@code toString()}.
 */
final class Timers extends PendingWork {

	private static final Pattern CLASS_NAME = Pattern.compile("[\\w$.]++");

	/**
	 * What the JDK says of a task's {@code Runnable}, up to where its state may follow.
	 */
	private static final Pattern WRAPPED = Pattern.compile("Wrapped task = [^(\\[{]*");

	private static final String LAMBDA = "$$Lambda";

	private final ApplicationCode code;

	private final ExecutorBeans executors;

	private final Set<String> fromStartUp = ConcurrentHashMap.newKeySet();

	private final AtomicReference<@Nullable Long> horizon = new AtomicReference<>();

	private volatile List<ScheduledPool> heldByBeans = List.of();

	Timers(ApplicationCode code, ExecutorBeans executors, Progress progress) {
		super("timers", "timer", progress);
		this.code = code;
		this.executors = executors;
	}

	@Override
	void find(BeanFields fields) {
		this.heldByBeans = ScheduledPool.among(fields.pools());
	}

	@Override
	void onStartUpEnded() {
		dueWithin(Long.MAX_VALUE).forEach((task) -> this.fromStartUp.add(codeOf(task)));
	}

	@Override
	List<Item> awaited() {
		this.horizon.compareAndSet(null, horizonFromNow());
		return super.awaited();
	}

	private long horizonFromNow() {
		return System.nanoTime() + progress().deadlines().stallTimeout().toNanos();
	}

	@Override
	List<Item> items() {
		List<Item> items = new ArrayList<>();
		long horizon = Objects.requireNonNullElseGet(this.horizon.get(), this::horizonFromNow);
		for (Future<?> task : dueWithin(horizon - System.nanoTime())) {
			if (this.fromStartUp.isEmpty() || !this.fromStartUp.contains(codeOf(task))) {
				// Any other text is the task's own, and may hold its data
				items.add(new Item(task, () -> applicationClassIn(codeOf(task)).orElse("a scheduler"), false));
			}
		}
		return items;
	}

	private List<Future<?>> dueWithin(long nanos) {
		List<Future<?>> tasks = new ArrayList<>();
		Stream
			.concat(this.executors.awaited().stream().flatMap((executor) -> executor.schedulers().stream()),
					this.heldByBeans.stream())
			.forEach((scheduler) -> tasks.addAll(scheduler.dueWithin(nanos)));
		return tasks;
	}

	/**
	 * Return text that is the same each time that a task's code is scheduled.
	 */
	private String codeOf(Future<?> task) {
		try {
			String text = Objects.requireNonNullElse(Internals.DECORATED_TASK.of(task), task).toString();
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
			.map((name) -> name.contains(LAMBDA) ? name.substring(0, name.indexOf(LAMBDA)) : name)
			.findFirst();
	}

}
