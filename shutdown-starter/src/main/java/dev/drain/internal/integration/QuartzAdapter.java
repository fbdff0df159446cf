package dev.drain.internal.integration;

import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

import org.jspecify.annotations.Nullable;
import org.quartz.core.JobRunShell;
import org.quartz.core.QuartzScheduler;
import org.quartz.core.QuartzSchedulerResources;

import org.springframework.context.SmartLifecycle;
import org.springframework.scheduling.quartz.SchedulerFactoryBean;

import dev.drain.DrainAdapter;
import dev.drain.DrainTurn;
import dev.drain.Drainable;
import dev.drain.internal.engine.Budget;
import dev.drain.internal.engine.Callers;
import dev.drain.internal.engine.Engine;
import dev.drain.internal.support.Internals;
import dev.drain.internal.support.Poll;
import dev.drain.internal.support.Stacks;

/**
 * Quartz, whose running jobs Spring does not wait for.
 */
public final class QuartzAdapter implements DrainAdapter {

	private static final String JOB = JobRunShell.class.getName() + ".run";

	private final Engine engine;

	public QuartzAdapter(Engine engine) {
		this.engine = engine;
	}

	@Override
	public @Nullable Drainable adapt(String name, Object bean) {
		if (bean instanceof SchedulerFactoryBean factory
				&& Internals.QUARTZ_CORE.of(factory.getScheduler()) instanceof QuartzScheduler core
				&& Internals.QUARTZ_RESOURCES.of(core) instanceof QuartzSchedulerResources chosen
				&& !chosen.isInterruptJobsOnShutdown() && !chosen.isInterruptJobsOnShutdownWithWait()) {
			return new Jobs(factory, core, chosen.getThreadPool(), this.engine);
		}
		return null;
	}

	private static final class Jobs extends Intake {

		private final SchedulerFactoryBean factory;

		private final QuartzScheduler core;

		private final Object pool;

		private final Callers callers;

		Jobs(SchedulerFactoryBean factory, QuartzScheduler core, Object pool, Engine engine) {
			super("quartz", factory, SmartLifecycle.DEFAULT_PHASE, JOB, engine);
			this.factory = factory;
			this.core = core;
			this.pool = pool;
			this.callers = engine.callers();
		}

		// Another instance, or the next, runs what falls due from now on
		@Override
		public void onDrainStart() {
			if (this.core.supportsPersistence() && drainTurn() == DrainTurn.WITH_INTAKE) {
				this.factory.stop();
			}
		}

		@Override
		protected void stop() throws Exception {
			super.stop();
			// Even in standby it fires a trigger that is this near
			long near = this.core.supportsPersistence() ? 80 : 10;
			do {
				Poll.whileTrue(this::isActive);
				Thread.sleep(near);
			}
			while (isActive());
		}

		// In this order, since a job passes from the scheduler's thread to a worker
		private boolean isActive() throws InterruptedException {
			// If it was waiting for a worker, it takes one more trigger in standby
			this.core.getSchedulerSignaler().signalSchedulingChange(0);
			Thread.sleep(5);
			List<Thread> working = working();
			return !isParked(!working.isEmpty() && this.callers.includeAll(working)) || hasJobs();
		}

		// Waiting for a worker counts only if they are all waiting for the drain
		private boolean isParked(boolean onlyCallers) {
			Thread thread = Internals.QUARTZ_THREAD.of(this.core, Thread.class);
			return thread == null || Stream.of(thread.getStackTrace())
				.filter((frame) -> !frame.getClassName().equals(Object.class.getName()))
				.limit(1)
				.allMatch((frame) -> thread.getState() == Thread.State.TIMED_WAITING
						&& frame.getClassName().startsWith("org.quartz.") && (frame.getMethodName().equals("run")
								|| (frame.getMethodName().equals("blockForAvailableThreads") && onlyCallers)));
		}

		// A job is no longer listed as executing while its trigger's completion is stored
		private boolean hasJobs() {
			List<Thread> working = working();
			return Math.max(remaining(), working.size()) > working.stream().filter(this.callers::include).count();
		}

		@Override
		public int remaining() {
			return this.core.getCurrentlyExecutingJobs().size();
		}

		@Override
		protected List<Thread> working() {
			List<Thread> own = ownWorkers();
			if (own != null) {
				return own;
			}
			// On an executor, which may be running another scheduler's jobs too
			return (remaining() > 0) ? Stacks.threadsInside(JOB) : List.of();
		}

		private @Nullable List<Thread> ownWorkers() {
			List<?> busy = Internals.QUARTZ_WORKERS.of(this.pool, List.class);
			Object lock = Internals.QUARTZ_LOCK.of(this.pool);
			if (busy == null || lock == null) {
				return null;
			}
			synchronized (lock) {
				return busy.stream().map(Thread.class::cast).toList();
			}
		}

		@Override
		public Duration drainLimit(Duration phase) {
			return Internals.QUARTZ_WAITS.isTrueOf(this.factory) ? Budget.FOR_EVER : phase;
		}

		@Override
		public void onDrainGivenUp(boolean dropWork) {
			if (dropWork) {
				this.factory.setWaitForJobsToCompleteOnShutdown(false);
				this.callers.interruptOthers(Objects.requireNonNullElse(ownWorkers(), List.of()));
			}
		}

	}

}
