package dev.drain.internal.pending;

import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ScheduledFuture;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

import org.springframework.scheduling.concurrent.SimpleAsyncTaskScheduler;
import org.springframework.scheduling.config.ScheduledTask;
import org.springframework.scheduling.support.DelegatingErrorHandlingRunnable;
import org.springframework.util.function.SingletonSupplier;

import dev.drain.internal.engine.Internals;
import dev.drain.internal.scan.BeanFields;

/**
 * Tells a trigger's next firing from a one-time task. A scheduler's queue does not show
 * the difference, so most firings are known by the future that the application keeps in
 * order to cancel the trigger.
 */
final class Triggers {

	/**
	 * How a firing prints on a scheduler for virtual threads, which wraps no other task
	 * in this way.
	 */
	private static final String ON_VIRTUAL_THREADS = DelegatingErrorHandlingRunnable.class.getSimpleName() + " for "
			+ SimpleAsyncTaskScheduler.class.getName();

	private final Collection<Object> held;

	private final Supplier<List<Object>> triggers = SingletonSupplier.of(this::find);

	/**
	 * Create an instance.
	 * @param held what the application's beans hold
	 */
	Triggers(Collection<Object> held) {
		this.held = held;
	}

	static boolean isAFiring(String taskText) {
		return taskText.contains(ON_VIRTUAL_THREADS);
	}

	Set<Object> nextFirings() {
		return this.triggers.get()
			.stream()
			.map(Internals.NEXT_FIRING::of)
			.filter(Objects::nonNull)
			.collect(Collectors.toSet());
	}

	private List<Object> find() {
		return this.held.stream().flatMap(Triggers::futuresIn).filter(Internals.NEXT_FIRING::isIn).toList();
	}

	private static Stream<Object> futuresIn(Object value) {
		return BeanFields
			.elementsOf(value, (first) -> first instanceof ScheduledFuture || first instanceof ScheduledTask)
			.stream()
			.<Object>map(
					(element) -> (element instanceof ScheduledTask task) ? Internals.TASK_FUTURE.of(task) : element)
			.filter(Objects::nonNull);
	}

}
