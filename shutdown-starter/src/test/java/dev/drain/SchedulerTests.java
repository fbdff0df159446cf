package dev.drain;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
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
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

import org.springframework.scheduling.TaskScheduler;
import org.springframework.scheduling.Trigger;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.scheduling.annotation.SchedulingConfiguration;
import org.springframework.scheduling.annotation.SchedulingConfigurer;
import org.springframework.scheduling.concurrent.SimpleAsyncTaskScheduler;
import org.springframework.scheduling.concurrent.ThreadPoolTaskScheduler;
import org.springframework.scheduling.support.CronTrigger;
import org.springframework.scheduling.support.PeriodicTrigger;

import dev.drain.internal.observe.DrainEndpoint;
import dev.drain.testing.Fixtures;
import dev.drain.testing.Phase;
import dev.drain.testing.Pool;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * Periodic tasks end once they have served the requests, and one-time tasks go on being
 * accepted.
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
	void triggersAndRatesServeTheRequestsAndHaveEndedByTheDestroyCallbacks(Supplier<TaskScheduler> factory)
			throws Exception {
		TaskScheduler scheduler = factory.get();
		Semaphore triggers = new Semaphore(0);
		Semaphore rates = new Semaphore(0);
		this.app.bean("scheduler", scheduler).drainable("request", DrainGroup.WEB, this.app.work("request", 1));
		this.app.disposable("outbox", this.app.work("outbox", 1)).start();
		scheduler.schedule(triggers::release, new PeriodicTrigger(Duration.ofMillis(10)));
		this.app.sigterm();
		scheduler.scheduleAtFixedRate(rates::release, Duration.ofMillis(10));
		triggers.drainPermits();
		assertThat(triggers.tryAcquire(5, 60, TimeUnit.SECONDS) && rates.tryAcquire(5, 60, TimeUnit.SECONDS)).isTrue();
		this.app.advance(1_000);
		Awaitility.await().until(() -> this.app.events().contains("outbox began"));
		triggers.drainPermits();
		rates.drainPermits();
		// As in plain Spring Boot, a trigger's next firing stays in the queue
		assertThat(triggers.tryAcquire(2, 200, TimeUnit.MILLISECONDS) || rates.tryAcquire()).isFalse();
		assertThat(this.app.advance(1_000).exits.awaitCode(Fixtures.TIMEOUT)).isZero();
	}

	@ParameterizedTest
	@MethodSource("schedulers")
	void runningPeriodicTaskFinishesUninterruptedAndNoneFollows(Supplier<TaskScheduler> factory) throws Exception {
		TaskScheduler scheduler = factory.get();
		Semaphore started = new Semaphore(0);
		this.app.bean("scheduler", scheduler).start();
		scheduler.scheduleWithFixedDelay(() -> {
			started.release();
			task();
		}, Duration.ofMillis(1));
		started.acquire();
		assertThat(signalAndOpenGate()).isZero();
		assertThat(this.done).hasValue(1);
	}

	@ParameterizedTest
	@ValueSource(booleans = { true, false })
	void periodicTasksServeTheWorkersOnlyWherePlainBootKeepsThemRunning(boolean kept) {
		ThreadPoolTaskScheduler scheduler = new ThreadPoolTaskScheduler();
		scheduler.setWaitForTasksToCompleteOnShutdown(kept);
		this.app.bean("scheduler", scheduler).drainable("job", DrainGroup.WORKERS, this.app.work("job", 1)).start();
		Future<?> rate = scheduler.scheduleAtFixedRate(Thread::onSpinWait, Instant.now().plusSeconds(999),
				Duration.ofHours(1));
		assertThat(this.app.sigterm().events()).containsExactly("job began");
		assertThat(rate.isCancelled()).isEqualTo(!kept);
	}

	@ParameterizedTest
	@CsvSource({ "coroutines, 1", "timers, 0" })
	void forecastListsATimerUnlessTimersAreIgnored(String ignored, int listed) {
		ScheduledExecutorService scheduler = Executors.newScheduledThreadPool(1);
		this.app.properties("drain.ignore=" + ignored, "management.endpoints.web.exposure.include=drain")
			.bean("scheduler", scheduler)
			.start();
		Future<?> retry = scheduler.schedule(this.app.note("retry"), 7, TimeUnit.SECONDS);
		assertThat((List<?>) this.app.context.getBean(DrainEndpoint.class).drain().get("pending")).hasSize(listed);
		retry.cancel(false);
	}

	@Test
	void scheduledMethodOnAPlainSchedulerEndsAfterTheOtherWork() {
		ScheduledThreadPoolExecutor scheduler = new ScheduledThreadPoolExecutor(1);
		this.app.context.register(Flush.class);
		this.app.bean("scheduler", scheduler).drainable("job", DrainGroup.WORKERS, this.app.work("job", 1));
		this.app.bean("consumer", new Phase(1, this.app.work("consumer", 1))).start();
		Future<?> firing = (Future<?>) scheduler.getQueue().element();
		assertThat(this.app.sigterm().events()).containsExactly("job began");
		assertThat(firing).isNotCancelled();
		assertThat(this.app.advance(1_000).events()).endsWith("consumer began");
		assertThat(firing).isCancelled();
	}

	static Stream<Arguments> triggers() {
		return Stream.of(Arguments.of(new CronTrigger("0 0 0 29 2 *"), true),
				Arguments.of(inAnHourAndThenEvery(Duration.ofSeconds(61)), true),
				Arguments.of(inAnHourAndThenEvery(Duration.ofMinutes(1)), false),
				Arguments.of(inAnHourAndThenEvery(Duration.ofSeconds(1)), false));
	}

	private static Trigger inAnHourAndThenEvery(Duration period) {
		PeriodicTrigger trigger = new PeriodicTrigger(period);
		trigger.setInitialDelay(Duration.ofHours(1));
		return trigger;
	}

	@ParameterizedTest
	@MethodSource("triggers")
	void triggerOfASchedulingConfigurerEndsAtTheSignalIfItIsInfrequent(Trigger trigger, boolean ended) {
		ScheduledThreadPoolExecutor scheduler = new ScheduledThreadPoolExecutor(1);
		SchedulingConfigurer configurer = (registrar) -> registrar.addTriggerTask(Thread::onSpinWait, trigger);
		this.app.context.register(SchedulingConfiguration.class);
		this.app.bean("scheduler", scheduler).bean("configurer", configurer);
		this.app.drainable("upload", DrainGroup.WEB, this.app.work("upload", 1)).start();
		Future<?> firing = (Future<?>) scheduler.getQueue().element();
		assertThat(this.app.sigterm().events()).containsExactly("upload began");
		assertThat(firing.isCancelled()).isEqualTo(ended);
	}

	static Stream<Named<ScheduledExecutorService>> plainSchedulers() {
		return Stream.of(Named.of("pool", Executors.newScheduledThreadPool(1)),
				Named.of("single thread", Executors.newSingleThreadScheduledExecutor()));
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
	void delayedTaskThatADestroyCallbackWaitsForRuns() throws Exception {
		ScheduledExecutorService scheduler = Executors.newScheduledThreadPool(1);
		this.app.bean("configuration", (AutoCloseable) () -> scheduler.awaitTermination(1, TimeUnit.MINUTES));
		this.app.bean("scheduler", scheduler, "configuration").start();
		scheduler.schedule(this.app.note("retry"), 1, TimeUnit.SECONDS);
		this.app.sigterm();
		assertThat(exitCode()).isZero();
		assertThat(this.app.events()).containsExactly("retry");
		assertThat(this.app.summary()).doesNotContain("cancelled");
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
		assertThat(this.app.sigterm().exits.awaitCode(Fixtures.TIMEOUT)).isZero();
		assertThat(this.app.log()).last().asString().contains("1 cancelled task");
	}

	@EnableScheduling
	static class Flush {

		@Scheduled(initialDelay = 3_600_000, fixedRate = 1_000)
		void close() {
			throw new IllegalStateException("Not due");
		}

	}

}
