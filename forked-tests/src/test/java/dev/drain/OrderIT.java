package dev.drain;

import java.time.Duration;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedTransferQueue;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;

import jakarta.annotation.PreDestroy;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.cloud.client.serviceregistry.Registration;
import org.springframework.cloud.client.serviceregistry.ServiceRegistry;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.ImportBeanDefinitionRegistrar;
import org.springframework.context.annotation.Lazy;
import org.springframework.core.type.AnnotationMetadata;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;
import org.springframework.scheduling.concurrent.ThreadPoolTaskScheduler;
import org.springframework.util.Assert;

import dev.drain.testing.BesidePlainBoot;
import dev.drain.testing.Fixtures;
import dev.drain.testing.ForkedApp;
import dev.drain.testing.Ledger;
import dev.drain.testing.Quick;
import dev.drain.testing.Slow;
import dev.drain.testing.Stack;
import dev.drain.testing.Trial;
import dev.drain.testing.WithPool;

import static dev.drain.testing.Fixtures.event;
import static dev.drain.testing.Fixtures.hang;
import static dev.drain.testing.Fixtures.passGate;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

/**
 * The order of a stop loses nothing that plain Spring Boot keeps.
 */
class OrderIT {

	@Test
	@Quick
	void hookFlushesToABeanBeforeThatBeanCloses() throws Exception {
		Trial trial = BesidePlainBoot.stop(ForkedApp.of(FlushingHook.class), (run) -> run.sigtermAt("ready"));
		assertThat(trial.assertExit(0).finished()).hasSize(5);
	}

	@Test
	@Slow
	void hookThatWaitsForADestroyCallbackDoesNotHoldItUp() throws Exception {
		BesidePlainBoot.stop(ForkedApp.of(WaitingHook.class), (run) -> run.sigtermAt("ready"))
			.assertExit(0)
			.assertFasterThan(Duration.ofSeconds(5));
	}

	@Test
	void serviceRegistryClosesBeforeItsOwnHookRuns() throws Exception {
		assumeTrue(System.getProperty("forked.classpath") == null, "Spring Cloud is on the main class path only");
		try (ForkedApp app = ForkedApp.of(HookedRegistry.class)
			.with(Stack.CLOUD)
			.properties("spring.cloud.compatibility-verifier.enabled=false")
			.start()) {
			assertThat(app.sigterm().assertExit(0).events()).containsSubsequence("registry closed", "hook ran");
		}
	}

	@ParameterizedTest
	@ValueSource(classes = { JdkPool.class, SpringPool.class })
	void jobCheckpointsWhenItsDestroyCallbackAsksHoweverLate(Class<?> pool) throws Exception {
		Trial trial = BesidePlainBoot.stop(ForkedApp.of(pool, Export.class, WithPool.class)
			.properties("drain.timeout=20s", "drain.groups.workers.timeout=1s",
					"spring.lifecycle.timeout-per-shutdown-phase=1s"));
		assertThat(trial.assertExit(1).app().events()).containsSubsequence("finished checkpoint", "pool closed");
	}

	@ParameterizedTest
	@ValueSource(classes = { EveryHour.class, AtALongRate.class })
	void infrequentScheduledMethodStartsNoRunInTheDelayButAFrequentOneGoesOn(Class<?> job) throws Exception {
		try (ForkedApp app = ForkedApp.of(job, Ticks.class).on(Stack.TOMCAT).properties("drain.delay=5s").start()) {
			List<String> events = app.open("schedule").awaitEvent("scheduled").sigterm().assertExit(0).events();
			assertThat(events).contains("tick in the delay").doesNotContain("job began");
		}
	}

	@Test
	void consumerThatALazyBeanStartsIsIdleWhileItWaitsForWork() throws Exception {
		BesidePlainBoot.stop(ForkedApp.of(JdkPool.class, LazyConsumer.class, FirstUse.class))
			.assertExit(0)
			.assertFasterThan(Duration.ofSeconds(5));
	}

	@Test
	@Slow
	void manyTimersAndManyBeansStopInTimeWithTheirSum() throws Exception {
		Trial trial = BesidePlainBoot.stop(ForkedApp.of(ManyTimers.class, WithPool.class));
		assertThat(trial.assertExit(0).assertFasterThan(Duration.ofSeconds(10)).app().events()).contains("pool closed");
	}

	@Test
	@Slow
	void deadlineCountsFromASignalThatComesDuringTheComponentScan() throws Exception {
		try (ForkedApp app = ForkedApp.of(SlowScan.class).properties("drain.timeout=9s").launch()) {
			app.awaitEvent("scanning").sigterm().assertExit(1);
			// Counted from the end of the scan, it would be 15 s
			assertThat(app.signalToExit()).as(app::output).isBetween(Duration.ofSeconds(8), Duration.ofSeconds(13));
		}
	}

	static class FlushingHook {

		@Bean
		Writer writer() {
			Writer writer = new Writer();
			IntStream.range(0, 5).forEach(Ledger::accept);
			Runtime.getRuntime().addShutdownHook(new Thread(() -> IntStream.range(0, 5).forEach(writer::write)));
			return writer;
		}

	}

	static class WaitingHook {

		private final CountDownLatch destroyed = new CountDownLatch(1);

		WaitingHook() {
			Ledger.accept("report");
			Runtime.getRuntime().addShutdownHook(new Thread(() -> {
				try {
					if (this.destroyed.await(5, TimeUnit.SECONDS)) {
						Ledger.finish("report");
					}
				}
				catch (InterruptedException ex) {
					Thread.currentThread().interrupt();
				}
			}));
		}

		@PreDestroy
		void destroy() {
			this.destroyed.countDown();
		}

	}

	static class Writer implements AutoCloseable {

		private volatile boolean closed;

		void write(int record) {
			Fixtures.work(100);
			if (!this.closed) {
				Ledger.finish(record);
			}
		}

		@Override
		public void close() {
			this.closed = true;
		}

	}

	/**
	 * Like Nacos's client, it cannot be closed once its own hook has run.
	 */
	static class HookedRegistry implements ServiceRegistry<Registration> {

		private volatile boolean hookRan;

		HookedRegistry() {
			Runtime.getRuntime().addShutdownHook(new Thread(() -> {
				this.hookRan = true;
				event("hook ran");
			}));
		}

		@Override
		@PreDestroy
		public void close() {
			Fixtures.work(100);
			Assert.state(!this.hookRan, "The client has been shut down");
			event("registry closed");
		}

		@Override
		public void register(Registration registration) {
		}

		@Override
		public void deregister(Registration registration) {
		}

		@Override
		public void setStatus(Registration registration, String status) {
		}

		@Override
		public <T> T getStatus(Registration registration) {
			return null;
		}

	}

	static class JdkPool {

		@Bean
		ExecutorService jobs() {
			return Executors.newFixedThreadPool(1);
		}

	}

	static class SpringPool {

		@Bean
		ThreadPoolTaskExecutor jobs() {
			return new ThreadPoolTaskExecutor();
		}

	}

	static class Export {

		private volatile boolean stopping;

		Export(@Qualifier("jobs") Executor jobs) {
			Ledger.onArrival(() -> {
				Ledger.accept("checkpoint");
				jobs.execute(this::export);
			});
		}

		private void export() {
			while (!this.stopping) {
				Fixtures.work(50);
			}
			Fixtures.work(200);
			Ledger.finish("checkpoint");
		}

		@PreDestroy
		void stop() {
			this.stopping = true;
		}

	}

	/**
	 * Registers a job on the test's word, so that it falls due in the delay however long
	 * start-up takes.
	 */
	@EnableScheduling
	static class Ticks {

		@Autowired
		private Drain drain;

		Ticks(ApplicationContext context) {
			Fixtures.daemon("request", () -> {
				passGate("schedule");
				ZonedDateTime soon = ZonedDateTime.now().plusSeconds(4);
				System.setProperty("soon", soon.getSecond() + " " + soon.getMinute());
				context.getBean(Runnable.class);
				event("scheduled");
			});
		}

		@Scheduled(fixedRate = 1_000)
		void tick() {
			if (this.drain.snapshot().elapsed().toSeconds() >= 2) {
				event("tick in the delay");
			}
		}

	}

	@Lazy
	static class EveryHour implements Runnable {

		@Override
		@Scheduled(cron = "${soon} * * * *")
		public void run() {
			event("job began");
		}

	}

	@Lazy
	static class AtALongRate implements Runnable {

		@Override
		@Scheduled(initialDelay = 3_000, fixedRate = 61_000)
		public void run() {
			event("job began");
		}

	}

	@Lazy
	static class LazyConsumer {

		private final LinkedTransferQueue<Runnable> queue = new LinkedTransferQueue<>();

		private final Runnable end = Thread::onSpinWait;

		LazyConsumer(@Qualifier("jobs") ExecutorService jobs) {
			jobs.submit(() -> {
				for (Runnable job = this.queue.take(); job != this.end; job = this.queue.take()) {
					job.run();
				}
				return null;
			});
		}

		@PreDestroy
		void stop() {
			this.queue.add(this.end);
		}

	}

	static class FirstUse {

		FirstUse(ObjectProvider<LazyConsumer> consumer) {
			Ledger.onArrival(() -> {
				// Beyond the scan for the tasks from start-up
				Fixtures.work(500);
				consumer.getObject().queue.transfer(Ledger.job("message", 200));
			});
		}

	}

	static class ManyTimers {

		@Bean
		static BeanFactoryPostProcessor manyBeans() {
			return (factory) -> IntStream.range(0, 3_000)
				.forEach((i) -> ((BeanDefinitionRegistry) factory).registerBeanDefinition("writer" + i,
						new RootBeanDefinition(Writer.class, Writer::new)));
		}

		@Bean
		static ThreadPoolTaskScheduler scheduler() {
			ThreadPoolTaskScheduler scheduler = new ThreadPoolTaskScheduler();
			Ledger.onArrival(() -> IntStream.range(0, 100_000)
				.forEach((i) -> scheduler.schedule(Thread::onSpinWait, Instant.now().plusSeconds(3_600))));
			return scheduler;
		}

	}

	@Import(SlowScan.Scanner.class)
	static class SlowScan {

		SlowScan() {
			hang();
		}

		static class Scanner implements ImportBeanDefinitionRegistrar {

			@Override
			public void registerBeanDefinitions(AnnotationMetadata metadata, BeanDefinitionRegistry registry) {
				event("scanning");
				Fixtures.work(6_000);
			}

		}

	}

}
