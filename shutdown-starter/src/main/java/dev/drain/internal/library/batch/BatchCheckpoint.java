package dev.drain.internal.library.batch;

import java.util.Collection;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.util.function.SingletonSupplier;

import dev.drain.internal.adapter.AdapterSupport;

/**
 * Asks a Spring Batch job to stop, where a restart would go on from that place.
 */
final class BatchCheckpoint {

	/**
	 * The end of the key under which Spring Batch's readers save their position.
	 */
	private static final String READ_COUNT = ".read.count";

	private final Object job;

	private final AdapterSupport support;

	private final Supplier<Boolean> canResume = SingletonSupplier.of(this::canResume);

	BatchCheckpoint(Object job, AdapterSupport support) {
		this.job = job;
		this.support = support;
	}

	void ask(Object execution) {
		Collection<?> steps = BatchLibrary.STEPS.of(execution, Collection.class);
		if (steps != null && this.canResume.get()) {
			steps.stream()
				.filter(BatchCheckpoint::hasSavedAPosition)
				.forEach((step) -> BatchLibrary.TERMINATE.of(step));
		}
	}

	// A job calls itself restartable even if its repository forgets it with the process
	private boolean canResume() {
		Object repository = BatchLibrary.REPOSITORY.of(this.job);
		return BatchLibrary.RESTARTABLE.isTrueOf(this.job) && repository != null
				&& !AopProxyUtils.ultimateTargetClass(repository).getSimpleName().startsWith("Resourceless")
				&& !this.support.hasDatabaseInMemory();
	}

	/**
	 * A restart repeats any other step from its beginning. Other keys prove nothing,
	 * since writers, listeners and partitioners save state too.
	 */
	private static boolean hasSavedAPosition(Object stepExecution) {
		return BatchLibrary.ENTRIES.of(BatchLibrary.CONTEXT.of(stepExecution)) instanceof Set<?> entries
				&& entries.stream()
					.anyMatch((entry) -> entry instanceof Map.Entry<?, ?> saved
							&& String.valueOf(saved.getKey()).endsWith(READ_COUNT));
	}

}
