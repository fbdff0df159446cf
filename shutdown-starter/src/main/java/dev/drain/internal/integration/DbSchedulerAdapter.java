package dev.drain.internal.integration;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

import com.github.kagkarlsson.scheduler.Scheduler;
import org.jspecify.annotations.Nullable;

import org.springframework.boot.convert.DurationStyle;
import org.springframework.core.env.Environment;

import dev.drain.DrainAdapter;
import dev.drain.Drainable;
import dev.drain.internal.engine.Budget;
import dev.drain.internal.engine.Engine;

/**
 * db-scheduler, which would go on taking jobs until it is destroyed.
 */
public final class DbSchedulerAdapter implements DrainAdapter {

	private static final String LIMIT = "db-scheduler.shutdown-max-wait";

	private final Engine engine;

	private final Environment environment;

	public DbSchedulerAdapter(Engine engine, Environment environment) {
		this.engine = engine;
		this.environment = environment;
	}

	@Override
	public @Nullable Drainable adapt(String name, Object bean) {
		return (bean instanceof Scheduler scheduler) ? new Jobs(scheduler) : null;
	}

	private final class Jobs extends LibraryWork {

		private final Scheduler scheduler;

		private final @Nullable Duration limit;

		private volatile @Nullable CompletableFuture<?> stop;

		Jobs(Scheduler scheduler) {
			super("dbScheduler", "com.github.kagkarlsson.scheduler.ExecutePicked", DbSchedulerAdapter.this.engine);
			this.scheduler = scheduler;

			// Its starter reads a bare number as seconds
			this.limit = Optional.ofNullable(DbSchedulerAdapter.this.environment.getProperty(LIMIT))
				.map((text) -> DurationStyle.detectAndParse(text.strip(), ChronoUnit.SECONDS))
				.orElse(null);
		}

		@Override
		public String drainName(String beanName) {
			return beanName.equals("scheduler") ? "dbScheduler" : beanName;
		}

		@Override

		public void onDrainStart() {
			this.scheduler.pause();
			// Only a stop keeps it from the jobs that it has listed but not yet picked.
			// That
			// also starts the clock of its limit, so it waits if the user has set one.
			if (this.limit == null) {
				this.stop = aside(this.scheduler::stop);
			}
		}

		@Override
		public void drain(Duration timeLeft) throws InterruptedException {
			OwnLimit own = new OwnLimit(Objects.requireNonNullElse(this.limit, OwnLimit.LIFTED).toMillis());
			CompletableFuture<?> stop = Objects.requireNonNullElseGet(this.stop, () -> aside(this.scheduler::stop));
			own.await(stop::isDone, () -> remaining() > 0);
			own.assertNothingWasCut("db-scheduler", LIMIT);
			stop.join();
		}

		@Override
		public int remaining() {
			return this.scheduler.getCurrentlyExecuting().size();
		}

		@Override
		public Duration configuredDrainWait() {
			return Objects.requireNonNullElse(this.limit, Duration.ZERO);
		}

		@Override
		public Duration drainLimit(Duration phaseTimeout) {
			return Budget.FOR_EVER;
		}

	}

}
