package dev.drain;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Stream;

import org.awaitility.Awaitility;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

import org.springframework.scheduling.TaskScheduler;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.scheduling.concurrent.SimpleAsyncTaskScheduler;
import org.springframework.scheduling.concurrent.ThreadPoolTaskScheduler;
import org.springframework.scheduling.support.PeriodicTrigger;

import dev.drain.testing.Fixtures;
import dev.drain.testing.Pool;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * Periodic tasks end with the intake, and one-time tasks go on being accepted.
 */
class SchedulerTests extends AbstractTaskTests {

	static Stream<Named<Supplier<TaskScheduler>>> schedulers() {
		return Stream.of(Named.of("pooled", ThreadPoolTaskScheduler::new), Named.of("await-termination", () -> {
			ThreadPoolTaskScheduler scheduler = new ThreadPoolTaskScheduler();
			scheduler.setWaitForTasksToCompleteOnShutdown(true);
			return scheduler;
		}), Named.of("thread per task", SimpleAsyncTaskScheduler::new));
	}

	@ParameterizedTest
	@MethodSource("schedulers")
	void requestsAndTasksInFlightCanStillSchedule(Supplier<TaskScheduler> factory) throws Exception {
		TaskScheduler scheduler = factory.get();
		Runnable schedule = () -> scheduler.schedule(this::task, Instant.now());
		this.app.bean("scheduler", scheduler).bean("pool", new Pool(noteDone("pool")));
		this.app.drainable("request", DrainGroup.WEB, schedule).drainable("job", DrainGroup.WORKERS, schedule).start();
		scheduler.schedule(this::task, Instant.now().plusSeconds(3_600));
		assertThat(signalAndOpenGate()).isZero();
		assertThat(this.app.events()).containsExactly("pool after 2");
		assertThat(this.app.log()).last().asString().contains("1 cancelled task");
	}

	@ParameterizedTest
	@MethodSource("schedulers")
	void runningPeriodicTaskFinishesUninterruptedAndNoneFollows(Supplier<TaskScheduler> factory) throws Exception {
		TaskScheduler scheduler = factory.get();
		Semaphore started = new Semaphore(0);
		this.app.bean("scheduler", scheduler).drainable("request", DrainGroup.WEB, this.app.work("request", 1)).start();
		scheduler.scheduleWithFixedDelay(() -> {
			started.release();
			task();
		}, Duration.ofMillis(1));
		started.acquire();
		this.app.sigterm();
		this.gate.countDown();
		assertThat(started.tryAcquire(200, TimeUnit.MILLISECONDS)).isFalse();
		assertThat(this.app.advance(1_000).exits.awaitCode(Fixtures.PATIENCE)).isZero();
		assertThat(this.done).hasValue(1);
	}

	@ParameterizedTest
	@MethodSource("schedulers")
	void triggersAndRatesStopFiringWhileRequestsDrain(Supplier<TaskScheduler> factory) throws Exception {
		TaskScheduler scheduler = factory.get();
		Semaphore fired = new Semaphore(0);
		this.app.bean("scheduler", scheduler).drainable("request", DrainGroup.WEB, this.app.work("request", 1)).start();
		scheduler.schedule(fired::release, new PeriodicTrigger(Duration.ofMillis(10)));
		scheduler.scheduleAtFixedRate(fired::release, Duration.ofMillis(10));
		fired.acquire(4);
		this.app.sigterm();
		fired.drainPermits();
		// Each may have been under way
		assertThat(fired.tryAcquire(3, 300, TimeUnit.MILLISECONDS)).isFalse();
		assertThat(this.app.advance(1_000).exits.awaitCode(Fixtures.PATIENCE)).isZero();
	}

	@ParameterizedTest
	@MethodSource("schedulers")
	void firingOfATriggerThatFallsWithinTheDrainIsSkipped(Supplier<TaskScheduler> factory) throws Exception {
		TaskScheduler scheduler = factory.get();
		this.app.bean("scheduler", scheduler).drainable("request", DrainGroup.WEB, this.app.work("request", 1)).start();
		// A trigger is asked on the scheduler's one thread, which this one holds until
		// after the signal
		CountDownLatch held = new CountDownLatch(1);
		scheduler.schedule(this.done::incrementAndGet, (context) -> {
			if (context.lastCompletion() == null) {
				return Instant.now();
			}
			held.countDown();
			task();
			return null;
		});
		held.await();
		Future<?> firing = scheduler.schedule(this.app.note("fired"), new PeriodicTrigger(Duration.ofHours(1)));
		this.app.sigterm();
		this.gate.countDown();
		Awaitility.await().until(firing::isDone);
		assertThat(this.app.advance(1_000).exits.awaitCode(Fixtures.PATIENCE)).isZero();
		assertThat(this.app.events()).doesNotContain("fired");
	}

	@ParameterizedTest
	@MethodSource("schedulers")
	void periodicTaskThatARequestInFlightSchedulesIsAcceptedAndNeverRuns(Supplier<TaskScheduler> factory)
			throws Exception {
		TaskScheduler scheduler = factory.get();
		List<Future<?>> scheduled = new CopyOnWriteArrayList<>();
		this.app.bean("scheduler", scheduler).drainable("request", DrainGroup.WEB, () -> {
			scheduled.add(scheduler.scheduleAtFixedRate(this.app.note("fired"), Duration.ofMillis(1)));
			scheduled.add(scheduler.schedule(this.app.note("fired"), new PeriodicTrigger(Duration.ofMillis(1))));
		});
		assertThat(this.app.start().sigterm().exits.awaitCode(Fixtures.PATIENCE)).isZero();
		assertThat(scheduled).hasSize(2).allMatch(Future::isCancelled);
		assertThat(this.app.events()).isEmpty();
	}

	@Test
	void scheduledMethodOnAPlainSchedulerEndsWithTheIntake() {
		ScheduledThreadPoolExecutor scheduler = new ScheduledThreadPoolExecutor(1);
		this.app.context.register(Yearly.class);
		this.app.bean("scheduler", scheduler).drainable("request", DrainGroup.WEB, this.app.work("request", 1)).start();
		Future<?> firing = (Future<?>) scheduler.getQueue().element();
		assertThat(this.app.sigterm().exits.codes()).isEmpty();
		assertThat(firing).isCancelled();
	}

	static Stream<Named<ScheduledExecutorService>> plainSchedulers() {
		return Stream.of(Named.of("pool", Executors.newScheduledThreadPool(1)),
				Named.of("single thread", Executors.newSingleThreadScheduledExecutor()));
	}

	@ParameterizedTest(autoCloseArguments = false)
	@MethodSource("plainSchedulers")
	void plainSchedulerThatNeverCatchesUpWithItsRateStopsAtOnce(ScheduledExecutorService scheduler) throws Exception {
		this.app.properties("drain.timeout=1h").bean("scheduler", scheduler).start();
		this.gate.countDown();
		scheduler.scheduleAtFixedRate(this::task, 0, 1, TimeUnit.NANOSECONDS);
		Awaitility.await().until(() -> this.done.get() > 2);
		assertThat(this.app.sigterm().exits.awaitCode(Fixtures.PATIENCE)).isZero();
	}

	@ParameterizedTest(autoCloseArguments = false)
	@MethodSource("plainSchedulers")
	void taskOfAPlainSchedulerCanScheduleItsOwnTimeLimit(ScheduledExecutorService scheduler) throws Exception {
		this.app.bean("scheduler", scheduler).bean("pool", new Pool(noteDone("pool"))).start();
		startTask(scheduler, () -> {
			task();
			scheduler.schedule(this.app.note("too late"), 1, TimeUnit.HOURS);
			task();
		});
		assertThat(signalAndOpenGate()).isZero();
		assertThat(this.app.events()).containsExactly("pool after 2");
	}

	@Test
	void nextFiringOfAScheduledMethodIsCancelledWithTheIntake() throws Exception {
		ThreadPoolTaskScheduler scheduler = new ThreadPoolTaskScheduler();
		this.app.context.register(Yearly.class);
		this.app.bean("scheduler", scheduler).drainable("request", DrainGroup.WEB, this.app.work("request", 1)).start();
		Future<?> firing = (Future<?>) scheduler.getScheduledThreadPoolExecutor().getQueue().element();
		assertThat(this.app.sigterm().exits.codes()).isEmpty();
		assertThat(firing).isCancelled();
	}

	@Test
	void plainSchedulersDoNotWaitForTasksThatAreNotDue() throws Exception {
		ScheduledExecutorService pool = Executors.newScheduledThreadPool(1);
		ScheduledExecutorService single = Executors.newSingleThreadScheduledExecutor();
		this.app.bean("pool", pool).bean("single", single).start();
		for (ScheduledExecutorService scheduler : List.of(pool, single)) {
			scheduler.schedule(this::task, 1, TimeUnit.HOURS);
			scheduler.scheduleAtFixedRate(this.done::incrementAndGet, 0, 1, TimeUnit.MILLISECONDS);
		}
		assertThat(this.app.sigterm().exits.awaitCode(Fixtures.PATIENCE)).isZero();
		assertThat(this.app.log()).last().asString().contains("2 cancelled tasks");
	}

	@Test
	void endlessTaskOfALibrarysOwnSchedulerDoesNotHoldUpAPlainOne() throws Exception {
		ScheduledExecutorService scheduler = Executors.newSingleThreadScheduledExecutor();
		ScheduledExecutorService librarys = Executors.newSingleThreadScheduledExecutor();
		this.app.bean("scheduler", scheduler).start();
		scheduler.schedule(this::task, 1, TimeUnit.HOURS);
		startTask(librarys, this::task);
		try {
			assertThat(this.app.sigterm().exits.awaitCode(Fixtures.PATIENCE)).isZero();
		}
		finally {
			librarys.shutdownNow();
		}
	}

	@EnableScheduling
	static class Yearly {

		@Scheduled(cron = "@yearly")
		void close() {
			throw new IllegalStateException("Not due");
		}

	}

}
