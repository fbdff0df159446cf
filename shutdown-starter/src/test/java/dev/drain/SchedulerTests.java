package dev.drain;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Stream;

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

import dev.drain.testing.ForkedApp;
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
		assertThat(this.app.advance(1_000).exits.awaitCode(ForkedApp.PATIENCE)).isZero();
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
		assertThat(this.app.advance(1_000).exits.awaitCode(ForkedApp.PATIENCE)).isZero();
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
		assertThat(this.app.sigterm().exits.awaitCode(ForkedApp.PATIENCE)).isZero();
		assertThat(this.app.log()).last().asString().contains("1 cancelled task");
	}

	@EnableScheduling
	static class Yearly {

		@Scheduled(cron = "@yearly")
		void close() {
			throw new IllegalStateException("Not due");
		}

	}

}
