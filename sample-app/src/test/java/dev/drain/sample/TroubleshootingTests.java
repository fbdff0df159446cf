package dev.drain.sample;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.AppenderBase;
import com.acme.Export;
import com.acme.GracefulShutdown;
import com.acme.ReportController;
import com.acme.WebServer;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.slf4j.LoggerFactory;

import org.springframework.beans.factory.DisposableBean;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.jdbc.datasource.DelegatingDataSource;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;

import dev.drain.Drain;
import dev.drain.Drainable;
import dev.drain.ExitTracker;
import dev.drain.ProcessWrapper;
import dev.drain.ProcessWrapper.Signal;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * Causes each problem of the troubleshooting page on the nulled process, and compares the
 * log with the page's quotes. An entry that quotes the log and has no case here fails.
 */
@Timeout(60)
class TroubleshootingTests {

	private static final Duration WAIT = Duration.ofSeconds(30);

	private final ProcessWrapper process = ProcessWrapper.createNull();

	private final ExitTracker exits = this.process.trackExits();

	private final Export export = new Export();

	private final Logger logger = (Logger) LoggerFactory.getLogger("dev.drain");

	private final List<String> log = new CopyOnWriteArrayList<>();

	private final AppenderBase<ILoggingEvent> appender = new AppenderBase<>() {
		@Override
		protected void append(ILoggingEvent event) {
			TroubleshootingTests.this.log.add(event.getFormattedMessage());
		}
	};

	private final SpringApplicationBuilder app = new SpringApplicationBuilder(GracefulShutdown.class)
		.web(WebApplicationType.NONE)
		.registerShutdownHook(false)
		.properties("spring.config.name=none", "spring.main.banner-mode=off", "spring.main.cloud-platform=none",
				"drain.termination-log=", "server.port=0", "server.address=127.0.0.1")
		// By now Spring Boot has reset the logging system
		.initializers((context) -> {
			this.appender.start();
			this.logger.addAppender(this.appender);
		});

	static Stream<String> headings() throws IOException {
		return Quotes.byHeading().keySet().stream().filter((heading) -> !TroubleshootingIT.HEADINGS.contains(heading));
	}

	@ParameterizedTest
	@MethodSource("headings")
	void quotesAreWhatTheLogSays(String heading) throws Exception {
		switch (heading) {
			case "A task did not finish in time", "Exit code 137" -> hangTask();
			case "A request did not finish in time" -> hangRequest();
			case "A hold was never closed" -> {
				start().getBean(Drain.class).hold("invoice");
				stop();
			}
			case "A wait that you configured ran out" -> {
				this.app.properties("spring.lifecycle.timeout-per-shutdown-phase=3s");
				hangTask();
			}
			case "A pool or client did not close" -> {
				bean("dataSource", new FrozenPool());
				start();
				this.process.simulateSignal(Signal.SIGTERM);
				awaitWork();
				passTimeUntilExit();
			}
			case "A callback threw an exception" -> {
				bean("outbox", (DisposableBean) () -> {
					throw new IllegalStateException("disk full");
				});
				start();
				stop();
			}
			case "A second signal arrived" -> {
				start().getBean(Drain.class).hold("invoice");
				this.process.simulateSignal(Signal.SIGTERM);
				this.process.advanceTime(Duration.ofMillis(1_200));
				stop();
			}
			case "One of your threads was still busy", "Find out what the stop waited for" -> {
				start();
				new Thread(this.export, "export").start();
				awaitWork();
				stop();
			}
			case "A loop from start-up never ends" -> runLoopFromStartUp();
			case "An executor keeps getting new tasks" -> feedExecutor();
			case "A subscription, coroutine or timer was still pending" -> {
				start();
				this.export.subscribe();
				stop();
			}
			case "Some work could not be counted" -> {
				bean("orders", new Uncountable());
				start();
				stop();
			}
			case "There is no delay" -> startWebServer();
			case "The starter does not handle the signal" -> this.app.run();
			default -> throw new AssertionError("Nothing causes the log lines under '" + heading + "'");
		}
		Quotes.assertIn(this.log, heading);
	}

	@AfterEach
	void endTheApplication() {
		this.logger.detachAppender(this.appender);
		this.export.finished.complete("");
		if (this.exits.codes().isEmpty() && this.app.context() != null) {
			this.app.context().close();
		}
	}

	private void hangTask() throws InterruptedException {
		bean("mailExecutor", new ThreadPoolTaskExecutor());
		start().getBean("mailExecutor", Executor.class).execute(this.export);
		awaitWork();
		stop();
	}

	private void hangRequest() throws InterruptedException {
		CompletableFuture<?> response = get(startWebServer(), "/report");
		awaitWork();
		this.process.simulateSignal(Signal.SIGTERM);
		passTimeUntil("Gave up on");
		// Tomcat stops in real time, so the nulled clock must not run ahead of it
		this.export.finished.complete("");
		response.cancel(true);
		assertThat(this.exits.awaitCode(WAIT)).isOne();
	}

	private void runLoopFromStartUp() {
		bean("starter", (SmartInitializingSingleton) () -> {
			new Thread(this.export, "ticker").start();
			this.export.started.acquireUninterruptibly();
		});
		start();
		passTimeUntil("Drain warnings");
	}

	private void feedExecutor() throws InterruptedException {
		Semaphore turns = new Semaphore(0);
		this.app.properties("drain.stall-timeout=2s");
		bean("mailExecutor", Executors.newFixedThreadPool(1));
		this.export.repeatOn(start().getBean("mailExecutor", Executor.class), turns);
		awaitWork();
		this.process.simulateSignal(Signal.SIGTERM);
		while (this.exits.codes().isEmpty()) {
			turns.release();
			// The executor refuses the next task once it has been destroyed
			this.export.started.tryAcquire(1, TimeUnit.SECONDS);
			this.process.advanceTime(Duration.ofSeconds(1));
		}
		turns.release();
	}

	private ConfigurableApplicationContext startWebServer() {
		bean("reportController", new ReportController(this.export));
		this.app.sources(WebServer.class).web(WebApplicationType.SERVLET);
		return start();
	}

	private static CompletableFuture<?> get(ConfigurableApplicationContext context, String path) {
		URI uri = URI.create("http://127.0.0.1:" + context.getEnvironment().getProperty("local.server.port") + path);
		return HttpClient.newHttpClient().sendAsync(HttpRequest.newBuilder(uri).build(), BodyHandlers.discarding());
	}

	@SuppressWarnings("unchecked")
	private <T> void bean(String name, T bean) {
		this.app.initializers((GenericApplicationContext context) -> context.registerBean(name,
				(Class<T>) bean.getClass(), () -> bean));
	}

	private ConfigurableApplicationContext start() {
		bean("process", this.process);
		ConfigurableApplicationContext context = this.app.run();
		// Work that begins after this is not from start-up
		this.process.advanceTime(Duration.ofSeconds(1));
		return context;
	}

	private void awaitWork() throws InterruptedException {
		assertThat(this.export.started.tryAcquire(WAIT.toSeconds(), TimeUnit.SECONDS)).isTrue();
	}

	private void stop() {
		this.process.simulateSignal(Signal.SIGTERM);
		passTimeUntilExit();
	}

	private void passTimeUntilExit() {
		passTimeUntil(() -> !this.exits.codes().isEmpty());
	}

	private void passTimeUntil(String beginning) {
		passTimeUntil(() -> this.log.stream().anyMatch((message) -> message.startsWith(beginning)));
	}

	private void passTimeUntil(BooleanSupplier condition) {
		Awaitility.await().pollInSameThread().pollInterval(Duration.ofMillis(1)).atMost(WAIT).until(() -> {
			this.process.advanceTime(Duration.ofMillis(100));
			return condition.getAsBoolean();
		});
	}

	class FrozenPool extends DelegatingDataSource implements AutoCloseable {

		@Override
		public void afterPropertiesSet() {
		}

		@Override
		public void close() {
			TroubleshootingTests.this.export.run();
		}

	}

	static class Uncountable implements Drainable {

		@Override
		public void drain(Duration timeLeft) {
		}

		@Override
		public int remaining() {
			throw new IllegalStateException("queue is closed");
		}

	}

}
