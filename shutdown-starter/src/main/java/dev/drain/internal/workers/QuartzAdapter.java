package dev.drain.internal.workers;

import java.time.Duration;
import java.util.List;

import org.jspecify.annotations.Nullable;
import org.quartz.Scheduler;
import org.quartz.SchedulerException;
import org.quartz.core.JobRunShell;
import org.quartz.core.QuartzSchedulerResources;

import org.springframework.scheduling.quartz.SchedulerFactoryBean;

import dev.drain.internal.policy.Backlog;
import dev.drain.internal.policy.Callers;
import dev.drain.internal.policy.Internals;
import dev.drain.internal.policy.Resource;
import dev.drain.internal.policy.ResourceAdapter;
import dev.drain.internal.policy.Stacks;

/**
 * Quartz, whose running jobs Spring does not wait for.
 */
final class QuartzAdapter implements ResourceAdapter {

	private final Workplace workplace;

	QuartzAdapter(Workplace workplace) {
		this.workplace = workplace;
	}

	@Override
	public @Nullable Resource adapt(String name, Object bean) {
		return (bean instanceof SchedulerFactoryBean factory && !interruptsJobs(factory.getScheduler()))
				? new Jobs(name, factory, this.workplace.callers()) : null;
	}

	private static boolean interruptsJobs(Scheduler scheduler) {
		Object core = Internals.field(scheduler, "sched", Object.class);
		return core != null
				&& Internals.field(core, "resources", Object.class) instanceof QuartzSchedulerResources chosen
				&& (chosen.isInterruptJobsOnShutdown() || chosen.isInterruptJobsOnShutdownWithWait());
	}

	private static final class Jobs extends ExecutorResource {

		private final SchedulerFactoryBean factory;

		private final Callers callers;

		Jobs(String name, SchedulerFactoryBean factory, Callers callers) {
			super(name);
			this.factory = factory;
			this.callers = callers;
		}

		@Override
		public void stopIntake() {
			this.factory.stop();
		}

		@Override
		public void drain(Duration timeLeft) throws InterruptedException {
			while (isBusy()) {
				// Looking at every thread stops the world
				Thread.sleep(20);
			}
		}

		// A job is no longer listed as executing while its trigger's completion is stored
		@Override
		public boolean isBusy() {
			List<Thread> threads = threads();
			return Math.max(remaining(), threads.size()) > threads.stream().filter(this.callers::include).count();
		}

		@Override
		public int remaining() {
			try {
				return this.factory.getScheduler().getCurrentlyExecutingJobs().size();
			}
			catch (SchedulerException ex) {
				throw new IllegalStateException(ex);
			}
		}

		private static List<Thread> threads() {
			return Stacks.threadsInside(JobRunShell.class.getName() + ".run");
		}

		@Override
		public Backlog backlog() {
			int running = remaining();
			return backlog(running, "has " + running + " running", threads());
		}

		@Override
		public void abandon() {
			this.factory.setWaitForJobsToCompleteOnShutdown(false);
			this.callers.interruptOthers(threads());
		}

	}

}
