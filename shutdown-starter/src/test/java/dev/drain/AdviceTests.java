package dev.drain;

import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.function.Consumer;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;

import org.springframework.aop.framework.ProxyFactory;
import org.springframework.aop.interceptor.AsyncExecutionInterceptor;
import org.springframework.core.task.SimpleAsyncTaskExecutor;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;
import org.springframework.util.function.ThrowingConsumer;

import dev.drain.testing.Advice;
import dev.drain.testing.NulledApp;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * Each setting that a message advises is exact, and applying it removes the problem.
 */
class AdviceTests extends AbstractTaskTests {

	@ParameterizedTest
	@CsvSource({ "cache-refresher, drain.ignore=cache-refresher", "worker-12, drain.ignore=worker-",
			"Thread-7, drain.ignore=dev.drain.AbstractTaskTests", "'a, b', drain.ignore=dev.drain.AbstractTaskTests" })
	void threadIsIgnored(String name, String advice) throws Exception {
		assertThat(follow("drain.ignore", 143, (app) -> {
			app.start();
			startTask(thread(name), this::task);
		})).isEqualTo(advice);
	}

	@Test
	void adviceKeepsTheEntriesThatAreSetAndCoversEveryDoubt() throws Exception {
		this.app.properties("drain.ignore=ticker");
		assertThat(follow("drain.ignore", 143, (app) -> {
			app.start();
			startTask(thread("export"), this::task);
			startTask(thread("import"), this::task);
			Sinks.Empty<Void> never = Sinks.empty();
			app.context.getBeanFactory().registerSingleton("never", never);
			never.asMono().subscribe();
		}).split("[=,]")).containsExactlyInAnyOrder("drain.ignore", "ticker", "export", "import",
				"reactorSubscriptions");
	}

	@Test
	void endlessTaskOnAnExecutorIsIgnored() throws Exception {
		follow("drain.ignore", 1,
				(app) -> startTask(
						app.bean("pollers", new ThreadPoolTaskExecutor()).start().context.getBean(Executor.class),
						this::task));
	}

	@Test
	void endlessAsyncCallOnAnExecutorThatIsNoBeanIsIgnored() throws Exception {
		follow("drain.ignore", 1, (app) -> {
			ProxyFactory proxy = new ProxyFactory();
			proxy.setTarget((Consumer<Runnable>) Runnable::run);
			proxy.addInterface(Consumer.class);
			proxy.addAdvice(new AsyncExecutionInterceptor(new SimpleAsyncTaskExecutor()));
			app.start();
			@SuppressWarnings("unchecked")
			Consumer<Runnable> async = (Consumer<Runnable>) proxy.getProxy();
			startTask(async::accept, this::task);
		});
	}

	@Test
	void endlessScheduledPublisherIsIgnored() throws Exception {
		follow("drain.ignore", 1, (app) -> {
			app.context.register(Endless.class);
			app.start().context.getBean(Endless.class).subscribed.await();
		});
	}

	@Test
	void beanThatCannotCountIsIgnored() throws Exception {
		follow("drain.ignore", 143, (app) -> app.bean("orders", new Drainable() {

			@Override
			public void drain(Duration timeLeft) {
			}

			@Override
			public int remaining() {
				throw new IllegalStateException("closed");
			}

		}).start());
	}

	@ParameterizedTest
	@CsvSource({ "drain.enabled=true, 30, drain.grace-period", "drain.grace-period=10s, 12, drain.grace-period",
			"drain.timeout=5s, 9, drain.timeout", "drain.groups.workers.timeout=3s, 5, drain.groups.workers.timeout",
			"spring.lifecycle.timeout-per-shutdown-phase=3s, 5, spring.lifecycle.timeout-per-shutdown-phase" })
	void workThatRanOutOfTimeGetsMore(String setting, int seconds, String property) throws Exception {
		this.app.properties(setting);
		follow(property, 1, (app) -> app.drainable("job", DrainGroup.WORKERS, app.work("job", seconds)).start());
	}

	@Test
	void secondSignalIsIgnored() throws Exception {
		follow("drain.second-signal", 1,
				(app) -> app.drainable("job", DrainGroup.WORKERS, app.work("job", 5)).start().sigterm().advance(1_000));
	}

	@ParameterizedTest
	@ValueSource(strings = { "NOMAD_ALLOC_ID=1", "RAILWAY_DEPLOYMENT_ID=1", "VCAP_APPLICATION={} drain.timeout=20s",
			"KUBERNETES_SERVICE_HOST=here spring.lifecycle.timeout-per-shutdown-phase=45s",
			"drain.grace-period=10s spring.task.execution.shutdown.await-termination-period=1m" })
	void warningOfTheTimesGoes(String properties) throws Exception {
		followWarning("drain.grace-period", (app) -> app.properties(properties.split(" ")));
	}

	@Test
	void warningOfSeveralThreadsGoes() throws Exception {
		followWarning("drain.ignore", (app) -> {
			Executor pool = new ThreadPoolTaskExecutor();
			app.bean("pollers", pool).atStartUp(() -> {
				startTask(pool, this::task);
				startTask(thread("ticker"), this::task);
			});
		});
	}

	private static Executor thread(String name) {
		return (task) -> new Thread(task, name).start();
	}

	/**
	 * Stop an application, and then again with the setting that the first stop advised.
	 */
	private String follow(String property, int code, ThrowingConsumer<NulledApp> start) {
		start.accept(this.app);
		assertThat(this.app.sigterm().advance(60_000).exits.codes()).containsExactly(code);
		String advice = Advice.settingIn(String.join("\n", this.app.log()), property);
		try (NulledApp advised = new NulledApp()) {
			start.accept(advised.properties(advice));
			assertThat(advised.sigterm().advance(60_000).exits.codes()).as("%s", advised.log()).containsExactly(0);
		}
		return advice;
	}

	private void followWarning(String property, Consumer<NulledApp> configuration) {
		configuration.accept(this.app);
		String advice = Advice.settingIn(String.join("\n", this.app.start().advance(60_000).log()), property);
		try (NulledApp advised = new NulledApp()) {
			configuration.accept(advised);
			assertThat(advised.properties(advice).start().advance(60_000).log()).isNotEmpty()
				.noneMatch((line) -> line.startsWith("Drain warnings"));
		}
	}

	@EnableScheduling
	static class Endless {

		final CountDownLatch subscribed = new CountDownLatch(1);

		@Scheduled(fixedRate = 3_600_000)
		Mono<Void> run() {
			return Mono.<Void>never().doOnSubscribe((subscription) -> this.subscribed.countDown());
		}

	}

}
