package dev.drain.internal.library.jobrunr;

import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.IntStream;

import org.jobrunr.server.BackgroundJobServer;
import org.jobrunr.server.JobSteward;
import org.jobrunr.storage.InMemoryStorageProvider;
import org.jspecify.annotations.Nullable;

import dev.drain.DrainAdapter;
import dev.drain.DrainBacklog;
import dev.drain.Drainable;
import dev.drain.internal.adapter.AdapterSupport;
import dev.drain.internal.adapter.Backlogs;
import dev.drain.internal.adapter.OwnLimit;

/**
 * JobRunr, whose stop interrupts jobs after ten seconds, and strands one that it is just
 * fetching. So it is stopped only once it has none.
 */
final class JobRunrAdapter implements DrainAdapter {

	private static final Duration DEFAULT_LIMIT = Duration.ofSeconds(10);

	private final AdapterSupport support;

	JobRunrAdapter(AdapterSupport support) {
		this.support = support;
	}

	@Override
	public @Nullable Drainable adapt(String name, Object bean) {
		return (bean instanceof BackgroundJobServer server) ? new Jobs(server, this.support) : null;
	}

	private static final class Jobs implements Drainable {

		private final AdapterSupport support;

		private final BackgroundJobServer server;

		private final JobSteward steward;

		private final ReentrantLock fetching;

		private volatile int blocked;

		Jobs(BackgroundJobServer server, AdapterSupport support) {
			this.support = support;
			this.server = server;
			this.steward = server.getJobSteward();
			this.fetching = JobRunrLibrary.FETCH_LOCK.require(JobRunrLibrary.FETCH.require(this.steward, Object.class),
					ReentrantLock.class);
		}

		@Override
		public String drainName(String beanName) {
			return beanName.equals("backgroundJobServer") ? "jobRunr" : beanName;
		}

		@Override
		public void onDrainStart() {
			// No other instance would run the jobs that are in memory
			if (this.server.getStorageProvider()
				.getStorageProviderInfo()
				.getImplementationClass() != InMemoryStorageProvider.class) {
				takeNoMore();
			}
		}

		// It fetches a job for each free worker. Its own pause is a stop of the workers.
		private void takeNoMore() {
			int workers = this.server.getWorkDistributionStrategy().getWorkerCount();
			IntStream.range(this.blocked, workers).forEach((worker) -> this.steward.notifyThreadOccupied());
			this.blocked = workers;
		}

		@Override
		public void drain(Duration timeLeft) throws Exception {
			takeNoMore();
			this.support.awaitWhile(this.fetching::isLocked);
			if (configuredDrainWait().isZero()) {
				do {
					this.support.awaitWhile(this::hasJobs);
					// A job that was fetched last shows only once its worker has begun
					Thread.sleep(20);
				}
				while (hasJobs());
			}
			else {
				stopWithinItsLimit();
			}
		}

		private boolean hasJobs() {
			return remaining() > this.support.countCallers(workers());
		}

		private void stopWithinItsLimit() throws Exception {
			// It keeps the last second for saving the jobs that it has interrupted
			OwnLimit limit = new OwnLimit(configuredDrainWait().minusSeconds(1).toMillis());
			FutureTask<Boolean> stop = new FutureTask<>(this.server::stop, true);
			this.support.spawn("drain-stop-jobRunr", stop);
			limit.await(stop::isDone, () -> remaining() > 0);
			stop.get();
			limit.assertNothingWasCut("JobRunr", "interrupt-jobs-await-duration-on-stop");
		}

		@Override
		public int remaining() {
			return Math.max(this.steward.getOccupiedWorkerCount() - this.blocked, 0);
		}

		@Override
		public DrainBacklog drainBacklog() {
			return Backlogs.ofJobs(workers());
		}

		@Override
		public void onDrainGivenUp(boolean dropWork) {
			if (dropWork) {
				this.support.interruptAllButCallers(workers());
			}
		}

		private List<Thread> workers() {
			return this.steward.getJobsInProgress()
				.stream()
				.map(this.steward::getThreadProcessingJob)
				.filter(Objects::nonNull)
				.toList();
		}

		@Override
		public Duration configuredDrainWait() {
			Duration limit = this.server.getConfiguration().getInterruptJobsAwaitDurationOnStopBackgroundJobServer();
			return limit.equals(DEFAULT_LIMIT) ? Duration.ZERO : OwnLimit.configured(limit);
		}

	}

}
