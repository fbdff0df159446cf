package dev.drain.internal.threads;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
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

import dev.drain.internal.support.Internals;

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
		return this.held.stream().flatMap(Triggers::futuresIn).filter(Internals.NEXT_FIRING.member()::isIn).toList();
	}

	private static Stream<Object> futuresIn(Object value) {
		return elementsOf(value).stream()
			.<Object>map(
					(element) -> (element instanceof ScheduledTask task) ? Internals.TASK_FUTURE.of(task) : element)
			.filter(Objects::nonNull);
	}

	// Only the JDK's collections, since any other may have to ask a server
	private static List<?> elementsOf(Object value) {
		Object values = (value instanceof Map<?, ?> map && isTheJdks(map)) ? map.values() : value;
		try {
			if (values instanceof Collection<?> elements && isTheJdks(elements)) {
				boolean holdsFutures = elements.stream()
					.limit(1)
					.anyMatch((first) -> first instanceof ScheduledFuture || first instanceof ScheduledTask);
				return holdsFutures ? new ArrayList<>(elements) : List.of();
			}
			return List.of(value);
		}
		catch (RuntimeException ex) {
			// The application is changing it, so its firings are awaited like timers
			return List.of();
		}
	}

	private static boolean isTheJdks(Object collection) {
		return collection.getClass().getName().startsWith("java.");
	}

}
