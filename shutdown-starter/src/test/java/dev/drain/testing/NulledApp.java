package dev.drain.testing;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.AppenderBase;
import org.slf4j.LoggerFactory;

import org.springframework.beans.factory.DisposableBean;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.boot.autoconfigure.AutoConfigurationPackages;
import org.springframework.boot.test.util.TestPropertyValues;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.util.function.ThrowingConsumer;

import dev.drain.DrainGroup;
import dev.drain.Drainable;
import dev.drain.ExitTracker;
import dev.drain.ProcessWrapper;
import dev.drain.ProcessWrapper.Signal;
import dev.drain.autoconfigure.DrainAutoConfiguration;
import dev.drain.internal.process.ManagedProcess;

/**
 * A real context with the starter, on a nulled process. Its beans take time on the nulled
 * clock, so a test knows to the millisecond what happened when.
 */
public final class NulledApp implements AutoCloseable {

	public static final Duration FOR_EVER = Duration.ofDays(1);

	public final ManagedProcess process = (ManagedProcess) ProcessWrapper.createNull();

	public final ExitTracker exits = this.process.trackExits();

	public final AnnotationConfigApplicationContext context = new AnnotationConfigApplicationContext();

	private final List<Event> events = new CopyOnWriteArrayList<>();

	private final List<String> log = new CopyOnWriteArrayList<>();

	private final Logger root = (Logger) LoggerFactory.getLogger(Logger.ROOT_LOGGER_NAME);

	private final CompletableFuture<Void> over = new CompletableFuture<>();

	public NulledApp() {

		AppenderBase<ILoggingEvent> appender = new AppenderBase<>() {
			@Override
			protected void append(ILoggingEvent event) {
				if (event.getLoggerName().equals("dev.drain")) {
					NulledApp.this.log.add(event.getFormattedMessage());
				}
			}
		};
		appender.start();
		this.root.detachAndStopAllAppenders();
		this.root.addAppender(appender);
		this.root.setLevel(Level.INFO);
		bean("process", this.process);
		AutoConfigurationPackages.register(this.context, "dev.drain");
	}

	public NulledApp properties(String... properties) {
		TestPropertyValues.of(properties).applyTo(this.context);
		return this;
	}

	@SuppressWarnings("unchecked")
	public <T> NulledApp bean(String name, T bean, String... dependsOn) {
		this.context.registerBean(name, (Class<T>) bean.getClass(), () -> bean,
				(definition) -> definition.setDependsOn(dependsOn));
		return this;
	}

	public NulledApp drainable(String name, DrainGroup group, Runnable work, String... dependsOn) {
		return bean(name, new Drainable() {
			@Override
			public void drain(Duration timeLeft) {
				work.run();
			}

			@Override
			public DrainGroup group() {
				return group;
			}
		}, dependsOn);
	}

	public NulledApp disposable(String name, Runnable work, String... dependsOn) {
		return bean(name, (DisposableBean) work::run, dependsOn);
	}

	/**
	 * Return work that records {@code <name> began}, takes time, and records
	 * {@code <name> ended}.
	 * @param name the name
	 * @param duration how long it takes
	 * @return the work
	 */
	public Runnable work(String name, Duration duration) {
		return () -> {
			record(name + " began");
			pass(duration);
			record(name + " ended");
		};
	}

	public Runnable work(String name, int seconds) {
		return work(name, Duration.ofSeconds(seconds));
	}

	/**
	 * Return work that takes no time and records its name.
	 * @param name the name
	 * @return the work
	 */
	public Runnable note(String name) {
		return () -> record(name);
	}

	public void pass(Duration duration) {
		if (!duration.isZero()) {
			CompletableFuture<Void> passed = new CompletableFuture<>();
			this.process.at(this.process.now().plus(duration), () -> passed.complete(null));
			this.process.await(CompletableFuture.anyOf(passed, this.over));
		}
	}

	public void record(String event) {
		if (this.exits.codes().isEmpty()) {
			this.events.add(new Event(event, Duration.between(Instant.EPOCH, this.process.now())));
		}
	}

	/**
	 * Have something done as the last part of start-up.
	 * @param action what to do
	 * @return this application
	 */
	public NulledApp atStartUp(Fixtures.Action action) {
		return bean("startUp",
				(SmartInitializingSingleton) () -> ThrowingConsumer.of(Fixtures.Action::run).accept(action));
	}

	public String summary() {
		return this.log.get(this.log.size() - 1);
	}

	public NulledApp start() {
		this.context.register(DrainAutoConfiguration.class);
		this.context.refresh();
		return this;
	}

	public NulledApp sigterm() {
		this.process.simulateSignal(Signal.SIGTERM);
		return this;
	}

	/**
	 * Close the context on another thread, as the application or Spring Boot's hook
	 * would.
	 * @return completes when {@code close()} has returned
	 */
	public CompletableFuture<Void> closeContext() {
		CompletableFuture<Void> closed = CompletableFuture.runAsync(this.context::close,
				(action) -> this.process.spawn("closer", action));
		advance(0);
		return closed;
	}

	public NulledApp advance(long millis) {
		this.process.advanceTime(Duration.ofMillis(millis));
		return this;
	}

	/**
	 * Return the events from before the exit.
	 * @return the events, in order
	 */
	public List<String> events() {
		return this.events.stream().map(Event::name).toList();
	}

	public long millisAt(String event) {
		return this.events.stream()
			.filter((candidate) -> candidate.name().equals(event))
			.findFirst()
			.orElseThrow(() -> new AssertionError("No '" + event + "' in " + this.events))
			.time()
			.toMillis();
	}

	public List<String> log() {
		return this.log;
	}

	@Override
	public void close() {
		this.over.complete(null);
		closeContext();
	}

	private record Event(String name, Duration time) {
	}

}
