package dev.drain.internal.library.dbscheduler;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.FutureTask;
import java.util.concurrent.ThreadPoolExecutor;

import com.github.kagkarlsson.scheduler.Executor;
import com.github.kagkarlsson.scheduler.ExecutorUtils;
import com.github.kagkarlsson.scheduler.Scheduler;
import com.github.kagkarlsson.scheduler.SchedulerBuilder;
import org.jspecify.annotations.Nullable;

import dev.drain.DrainAdapter;
import dev.drain.DrainBacklog;
import dev.drain.Drainable;
import dev.drain.internal.adapter.AdapterSupport;
import dev.drain.internal.adapter.Backlogs;
import dev.drain.internal.adapter.OwnLimit;

/**
 * db-scheduler, which would go on taking jobs until it is destroyed.
 */
final class DbSchedulerAdapter implements DrainAdapter {

	private static final String LIMIT = "db-scheduler.shutdown-max-wait (shutdownMaxWait)";

	private final AdapterSupport support;

	DbSchedulerAdapter(AdapterSupport support) {
		this.support = support;
	}

	@Override
	public @Nullable Drainable adapt(String name, Object bean) {
		return (bean instanceof Scheduler scheduler) ? new Jobs(scheduler, this.support) : null;
	}

	private static final class Jobs implements Drainable {

		private final Scheduler scheduler;

		private final AdapterSupport support;

		private final Executor executor;

		/**
		 * Null if the application supplied the executor. A stop shuts that down, perhaps
		 * under requests and tasks that share it, so the stop is then left to Spring.
		 */
		private final @Nullable ExecutorService ownPool;

		private final Duration limit;

		private final FutureTask<Boolean> stop;

		Jobs(Scheduler scheduler, AdapterSupport support) {
			this.scheduler = scheduler;
			this.support = support;
			this.executor = DbSchedulerLibrary.EXECUTOR.require(scheduler, Executor.class);
			ExecutorService pool = DbSchedulerLibrary.POOL.require(this.executor, ExecutorService.class);
			this.ownPool = (pool instanceof ThreadPoolExecutor threads
					&& threads.getThreadFactory().getClass().getEnclosingClass() == ExecutorUtils.class) ? pool : null;
			this.limit = DbSchedulerLibrary.LIMIT.require(scheduler, Duration.class);
			this.stop = new FutureTask<>(scheduler::stop, true);
		}

		@Override
		public String drainName(String beanName) {
			return beanName.equals("scheduler") ? "dbScheduler" : beanName;
		}

		@Override
		public void onDrainStart() {
			this.scheduler.pause();
			// Only a stop skips the jobs that are listed but not yet picked. It also
			// starts the clock of shutdownMaxWait, so it is put off if that is set.
			if (this.ownPool != null && configuredDrainWait().isZero()) {
				beginStop();
			}
		}

		private void beginStop() {
			this.support.spawn("drain-stop-dbScheduler", this.stop);
		}

		@Override
		public void drain(Duration timeLeft) throws Exception {
			if (this.ownPool == null) {
				this.support.awaitWhile(() -> this.executor.getNumberInQueueOrProcessing() > 0);
				return;
			}
			OwnLimit own = new OwnLimit(this.limit.toMillis());
			beginStop();
			own.await(this.stop::isDone, () -> remaining() > 0);
			this.stop.get();
			own.assertNothingWasCut("db-scheduler", LIMIT);
		}

		@Override
		public int remaining() {
			return this.scheduler.getCurrentlyExecuting().size();
		}

		@Override
		public DrainBacklog drainBacklog() {
			return Backlogs.ofJobs(remaining(), List.of());
		}

		// It waits once before it interrupts its jobs, and once after
		@Override
		public Duration configuredDrainWait() {
			return this.limit.equals(SchedulerBuilder.SHUTDOWN_MAX_WAIT) ? Duration.ZERO
					: OwnLimit.configured(this.limit.multipliedBy(2));
		}

		@Override
		public Duration drainLimit(Duration phaseTimeout) {
			return OwnLimit.NONE;
		}

		@Override
		public void onDrainGivenUp(boolean dropWork) {
			if (dropWork && this.ownPool != null) {
				this.ownPool.shutdownNow();
			}
		}

	}

}
