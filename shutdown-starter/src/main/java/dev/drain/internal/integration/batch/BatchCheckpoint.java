package dev.drain.internal.integration.batch;

import java.util.Collection;
import java.util.function.Supplier;
import java.util.stream.Stream;

import javax.sql.DataSource;

import org.jspecify.annotations.Nullable;

import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.boot.jdbc.EmbeddedDatabaseConnection;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;
import org.springframework.util.function.SingletonSupplier;

import dev.drain.internal.support.Internals;

/**
 * Asks a Spring Batch job to stop, where a restart would go on from that place.
 */
final class BatchCheckpoint {

	private final Object job;

	private final ListableBeanFactory beans;

	private final Supplier<Boolean> canResume = SingletonSupplier.of(this::canResume);

	BatchCheckpoint(Object job, ListableBeanFactory beans) {
		this.job = job;
		this.beans = beans;
	}

	void ask(Object execution) {
		Collection<?> steps = Internals.BATCH_STEPS.of(execution, Collection.class);
		if (steps != null && this.canResume.get()) {
			steps.stream().filter(this::worksInChunks).forEach((step) -> Internals.BATCH_TERMINATE.of(step));
		}
	}

	// A job calls itself restartable even if its repository forgets it with the process
	private boolean canResume() {
		Object repository = Internals.BATCH_REPOSITORY.of(this.job);
		return Internals.BATCH_RESTARTABLE.isTrueOf(this.job) && repository != null
				&& !AopProxyUtils.ultimateTargetClass(repository).getSimpleName().startsWith("Resourceless")
				&& !hasDatabaseInMemory();
	}

	private boolean hasDatabaseInMemory() {
		return ClassUtils.isPresent("org.springframework.boot.jdbc.EmbeddedDatabaseConnection",
				getClass().getClassLoader())
				&& this.beans.getBeansOfType(DataSource.class, false, false)
					.values()
					.stream()
					.anyMatch(EmbeddedDatabaseConnection::isEmbedded);
	}

	/**
	 * A tasklet that does all its work in one go would be recorded as stopped once it has
	 * finished, and a restart would repeat it.
	 */
	private boolean worksInChunks(Object stepExecution) {
		if (Internals.BATCH_COMMITS.of(stepExecution) instanceof Number commits && commits.longValue() > 1) {
			return true;
		}
		Object step = step(Internals.BATCH_STEP_NAME.of(stepExecution, String.class));
		Object tasklet = (step != null) ? Internals.BATCH_TASKLET.of(step) : null;
		return Stream.of(step, tasklet)
			.anyMatch((part) -> part != null && part.getClass().getSimpleName().startsWith("ChunkOriented"));
	}

	private @Nullable Object step(@Nullable String name) {
		try {
			return ReflectionUtils.invokeMethod(ClassUtils.getMethod(this.job.getClass(), "getStep", String.class),
					this.job, name);
		}
		catch (RuntimeException ex) {
			// A flow of job-scoped steps can be searched only on the job's own thread
			return null;
		}
	}

}
