package dev.drain.internal.library.quartz;

import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

import org.jspecify.annotations.Nullable;
import org.quartz.core.QuartzScheduler;
import org.quartz.core.QuartzSchedulerResources;

import org.springframework.context.SmartLifecycle;
import org.springframework.scheduling.quartz.SchedulerFactoryBean;

import dev.drain.DrainAdapter;
import dev.drain.DrainBacklog;
import dev.drain.DrainTurn;
import dev.drain.Drainable;
import dev.drain.internal.adapter.AdapterSupport;
import dev.drain.internal.adapter.Backlogs;
import dev.drain.internal.adapter.OwnLimit;
import dev.drain.internal.adapter.PhasedDrainable;

/**
 * Quartz, whose running jobs Spring does not wait for.
 */
final class QuartzAdapter implements DrainAdapter {

	private final AdapterSupport support;

	QuartzAdapter(AdapterSupport support) {
		this.support = support;
	}

	@Override
	public @Nullable Drainable adapt(String name, Object bean) {
		if (bean instanceof SchedulerFactoryBean factory
				&& QuartzLibrary.CORE.of(factory.getScheduler()) instanceof QuartzScheduler core
				&& QuartzLibrary.RESOURCES.of(core) instanceof QuartzSchedulerResources chosen
				&& !chosen.isInterruptJobsOnShutdown() && !chosen.isInterruptJobsOnShutdownWithWait()) {
			return new Jobs(factory, core, chosen.getThreadPool(), this.support);
		}
		return null;
	}

	private static final class Jobs extends PhasedDrainable<SchedulerFactoryBean> {

		private final QuartzScheduler core;

		private final Object pool;

		Jobs(SchedulerFactoryBean factory, QuartzScheduler core, Object pool, AdapterSupport support) {
			super("quartz", factory, SmartLifecycle.DEFAULT_PHASE, support);
			this.core = core;
			this.pool = pool;
		}

		// Another instance, or the next, runs what falls due from now on
		@Override
		public void onDrainStart() {
			if (this.core.supportsPersistence() && drainTurn() == DrainTurn.WITH_INTAKE) {
				this.bean.stop();
			}
		}

		@Override
		public void drain(Duration timeLeft) throws InterruptedException {
			// Even in standby it fires a trigger that is this near
			long near = this.core.supportsPersistence() ? 80 : 10;
			do {
				this.support.awaitWhile(this::isActive);
				Thread.sleep(near);
			}
			while (isActive());
		}

		// In this order, since a job passes from the scheduler's thread to a worker
		private boolean isActive() throws InterruptedException {
			// Each time, since the end of a start-up delay starts the scheduler again
			if (!this.core.isInStandbyMode()) {
				this.bean.stop();
			}
			// If it was waiting for a worker, it takes one more trigger in standby
			this.core.getSchedulerSignaler().signalSchedulingChange(0);
			Thread.sleep(5);
			long exitCallers = exitCallers();
			return !isParked(exitCallers > 0 && busy() <= exitCallers) || busy() > exitCallers;
		}

		// Waiting for a worker counts only if they are all waiting for the drain
		private boolean isParked(boolean onlyCallers) {
			Thread thread = QuartzLibrary.THREAD.of(this.core, Thread.class);
			return thread == null || Stream.of(thread.getStackTrace())
				.filter((frame) -> !frame.getClassName().equals(Object.class.getName()))
				.limit(1)
				.allMatch((frame) -> thread.getState() == Thread.State.TIMED_WAITING
						&& frame.getClassName().startsWith("org.quartz.") && (frame.getMethodName().equals("run")
								|| (frame.getMethodName().equals("blockForAvailableThreads") && onlyCallers)));
		}

		// A job is no longer listed as executing while its trigger's completion is stored
		private int busy() {
			return Math.max(remaining(), workers().size());
		}

		private long exitCallers() {
			List<Thread> own = ownWorkers();
			return (own != null) ? this.support.countCallers(own) : this.support.countCallersInside(QuartzLibrary.JOB);
		}

		@Override
		public int remaining() {
			return this.core.getCurrentlyExecutingJobs().size();
		}

		@Override
		public DrainBacklog drainBacklog() {
			return Backlogs.ofJobs(busy(), workers());
		}

		private List<Thread> workers() {
			return Objects.requireNonNullElse(ownWorkers(), List.of());
		}

		/**
		 * Return the busy workers, or {@code null} if the jobs run on an executor.
		 */
		private @Nullable List<Thread> ownWorkers() {
			List<?> busy = QuartzLibrary.WORKERS.of(this.pool, List.class);
			Object lock = QuartzLibrary.LOCK.of(this.pool);
			if (busy == null || lock == null) {
				return null;
			}
			synchronized (lock) {
				return busy.stream().map(Thread.class::cast).toList();
			}
		}

		@Override
		public Duration drainLimit(Duration phase) {
			return QuartzLibrary.WAITS.isTrueOf(this.bean) ? OwnLimit.NONE : phase;
		}

		@Override
		public void onDrainGivenUp(boolean dropWork) {
			this.bean.setWaitForJobsToCompleteOnShutdown(false);
			if (dropWork) {
				this.support.interruptAllButCallers(workers());
			}
		}

	}

}
