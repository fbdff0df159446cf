package dev.drain.internal.integration;

import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

import org.jobrunr.server.BackgroundJobPerformer;
import org.jobrunr.server.BackgroundJobServer;
import org.jobrunr.server.JobSteward;
import org.jobrunr.storage.InMemoryStorageProvider;
import org.jspecify.annotations.Nullable;

import dev.drain.DrainAdapter;
import dev.drain.Drainable;
import dev.drain.internal.engine.Budget;
import dev.drain.internal.engine.Engine;
import dev.drain.internal.support.Poll;
import dev.drain.internal.support.Stacks;

/**
 * JobRunr, whose stop interrupts jobs after ten seconds, and strands one that it is just
 * fetching. So it is stopped only once it has none.
 */
public final class JobRunrAdapter implements DrainAdapter {

	private static final Duration DEFAULT_LIMIT = Duration.ofSeconds(10);

	private final Engine engine;

	public JobRunrAdapter(Engine engine) {
		this.engine = engine;
	}

	@Override
	public @Nullable Drainable adapt(String name, Object bean) {
		return (bean instanceof BackgroundJobServer server) ? new Jobs(server, this.engine) : null;
	}

	private static final class Jobs extends LibraryWork {

		private static final String FETCHING = "org.jobrunr.server.tasks.steward.OnboardNewWorkTask";

		private final BackgroundJobServer server;

		private final JobSteward steward;

		private volatile int blocked;

		Jobs(BackgroundJobServer server, Engine engine) {
			super("jobRunr", BackgroundJobPerformer.class.getName(), engine);
			this.server = server;
			this.steward = server.getJobSteward();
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
		public void drain(Duration timeLeft) throws InterruptedException {
			takeNoMore();
			Poll.whileTrue(() -> !Stacks.threadsInside(FETCHING).isEmpty());
			if (configuredDrainWait().isZero()) {
				do {
					awaitWorking();
					// A job that was fetched last shows only once its worker has begun
					Thread.sleep(20);
				}
				while (remaining() > working().stream().filter(engine().callers()::include).count());
			}
			else {
				stopWithinItsLimit();
			}
		}

		private void stopWithinItsLimit() throws InterruptedException {
			// It keeps the last second for saving the jobs that it has interrupted
			OwnLimit limit = new OwnLimit(configuredDrainWait().minusSeconds(1).toMillis());
			CompletableFuture<?> stop = aside(this.server::stop);
			limit.await(stop::isDone, () -> remaining() > 0);
			stop.join();
			limit.assertNothingWasCut("JobRunr", "interrupt-jobs-await-duration-on-stop");
		}

		@Override
		public int remaining() {
			return Math.max(this.steward.getOccupiedWorkerCount() - this.blocked, 0);
		}

		@Override
		protected List<Thread> working() {
			return this.steward.getJobsInProgress()
				.stream()
				.map(this.steward::getThreadProcessingJob)
				.filter(Objects::nonNull)
				.toList();
		}

		@Override
		public Duration configuredDrainWait() {
			Duration limit = this.server.getConfiguration().getInterruptJobsAwaitDurationOnStopBackgroundJobServer();
			return limit.equals(DEFAULT_LIMIT) ? Duration.ZERO : Budget.max(limit, Duration.ofMillis(1));
		}

	}

}
