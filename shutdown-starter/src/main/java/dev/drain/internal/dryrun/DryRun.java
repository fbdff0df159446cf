package dev.drain.internal.dryrun;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.stream.Stream;

import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.support.DefaultLifecycleProcessor;
import org.springframework.util.function.SingletonSupplier;

import dev.drain.DrainBacklog;
import dev.drain.internal.context.BeanFrames;
import dev.drain.internal.context.ContextEvents;
import dev.drain.internal.context.SwallowedFailures;
import dev.drain.internal.engine.Deadlines;
import dev.drain.internal.engine.Doubt;
import dev.drain.internal.engine.Internals;
import dev.drain.internal.engine.Member;
import dev.drain.internal.engine.Members;
import dev.drain.internal.engine.Observer;
import dev.drain.internal.engine.Observers;
import dev.drain.internal.engine.Settings;
import dev.drain.internal.executors.ExecutorBean;
import dev.drain.internal.process.ManagedProcess;
import dev.drain.internal.scan.ClassifiedThread;
import dev.drain.internal.support.Durations;
import dev.drain.internal.waiting.ApplicationWork;
import dev.drain.internal.web.EmbeddedServer;
import dev.drain.internal.web.RequestForecast;
import dev.drain.internal.web.Requests;
import dev.drain.internal.web.Streams;

/**
 * Watches a context close as it does on plain Spring Boot, and reports once what a drain
 * would have done. It looks at five moments, on the closing thread except at the cut-off,
 * and nothing that goes wrong in it reaches Spring.
 */
public final class DryRun implements ContextEvents.Listener {

	private static final Log logger = LogFactory.getLog(DryRun.class);

	private final DryRunReport report = new DryRunReport();

	private final AtomicReference<@Nullable Thread> closingThread = new AtomicReference<>();

	private final AtomicBoolean reported = new AtomicBoolean();

	private final ConfigurableApplicationContext context;

	private final ApplicationWork work;

	private final BlindSpots blindSpots;

	private final ManagedProcess process;

	private final Supplier<Settings> settings;

	private final Deadlines deadlines;

	private final Members members;

	private final Observers observers;

	private final LeftWork leftWork;

	private final Supplier<SwallowedFailures> swallowedFailures;

	private volatile boolean gaveUpOnRequests;

	public DryRun(ConfigurableApplicationContext context, ApplicationWork work, BlindSpots blindSpots,
			ManagedProcess process, Supplier<Settings> settings, Deadlines deadlines, Members members,
			Observers observers) {
		this.context = context;
		this.work = work;
		this.blindSpots = blindSpots;
		this.process = process;
		this.settings = settings;
		this.deadlines = deadlines;
		this.members = members;
		this.observers = observers;
		this.leftWork = new LeftWork(work, settings, members, this.report);
		this.swallowedFailures = SingletonSupplier
			.of(() -> new SwallowedFailures(context, this::isClosingThread, this::onLoggedFailure));
	}

	public boolean isClosingThread(@Nullable Thread thread) {
		return thread != null && thread == this.closingThread.get();
	}

	@Override
	public void onClosed(boolean wasReady) {
		look(this::begin);
	}

	private void begin() {
		if (!this.closingThread.compareAndSet(null, Thread.currentThread())) {
			return;
		}
		Instant start = this.deadlines.start();
		Settings settings = this.settings.get();
		// The summary must be out before SIGKILL, which plain Spring Boot may well run
		// into
		Duration last = Objects.requireNonNullElse(settings.platformCutOff(), settings.timeout());
		Duration cutOff = Durations.min(last, settings.timeout().minus(settings.reserve()));
		this.process.at(start.plus(cutOff), () -> this.process.spawn("drain-dry-run", () -> {
			look(() -> atTheCutOff(cutOff));
			this.process.at(start.plus(last), () -> this.process.spawn("drain-dry-run", () -> {
				look(this.leftWork::whileStillStopping);
				end(false);
			}));
		}));
		this.swallowedFailures.get().watch();
		// The signal may have come before the scan that follows start-up
		this.work.findStartUpTasks();
		this.blindSpots.reportTo(this.report);
		if (this.context.getParent() != null) {
			this.report.notLookedAt("the parent context");
		}
	}

	private void onLoggedFailure(String culprit, String message, @Nullable Throwable cause) {
		if (!message.startsWith(SwallowedFailures.PHASE_TIMEOUT)) {
			this.report.failed(culprit, "which threw an exception");
			return;
		}
		String beans = message.replaceFirst("(?s).*\\[(.*)].*", "$1");
		if (beans.contains(EmbeddedServer.BOOT_DRAIN)) {
			this.gaveUpOnRequests = true;
		}
		// A drain keeps to that time only if the user has set it
		if (this.settings.get().phaseTimeout() != null) {
			this.report.failed(beans, "whose phase timeout ran out");
		}
	}

	/**
	 * Spring Boot has stopped waiting for the requests.
	 */
	public void afterRequests() {
		look(() -> {
			begin();
			// Otherwise a request that is still tracked has had its answer
			requests().filter((requests) -> this.gaveUpOnRequests).ifPresent((requests) -> {
				requests.awaited()
					.ifPresent((backlog) -> this.report.unfinished(Requests.NAME, Requests.NAME,
							"the requests that Spring Boot gave up, of which it " + backlog.text()));
				noteStreams(requests);
			});
		});
	}

	public void beforeDestroyCallbacks() {
		look(() -> {
			// Spring Boot clears Logback's filters in one of the last phases
			this.swallowedFailures.get().watch();
			this.leftWork.beforeDestroyCallbacks();
			if (this.process.isExiting()
					&& this.work.scanner().latest().threads().stream().anyMatch(this::isMainAtWork)) {
				this.report.doubt(Doubt.MAIN, Doubt.MAIN);
			}
		});
	}

	private boolean isMainAtWork(ClassifiedThread thread) {
		return this.work.threads().isStartingThread(thread.sample())
				&& !thread.sample().activity().isWaitingForTheDrain();
	}

	/**
	 * A bean is about to be destroyed.
	 * @param name its name
	 * @param executor the bean, which is one of Spring's pooled executors
	 */
	public void beforeDestroying(String name, Object executor) {
		if (!Internals.WAITS_FOR_TASKS.isTrueOf(executor)) {
			look(() -> this.leftWork.beforeInterrupting(name));
		}
	}

	/**
	 * The last bean is being destroyed, after a close or a failed start-up.
	 */
	public void afterDestroyCallbacks() {
		look(() -> {
			this.swallowedFailures.get().unwatch();
			this.leftWork.afterDestroyCallbacks();
		});
		end(true);
		this.work.close();
		this.process.release();
	}

	private void atTheCutOff(Duration cutOff) {
		requests().ifPresent((requests) -> {
			requests.awaited().ifPresent((backlog) -> cut(Requests.NAME, backlog, cutOff));
			noteStreams(requests);
		});
		for (ExecutorBean executor : this.work.executors().awaited()) {
			if (this.leftWork.holdsUpADrain(executor)) {
				cut(executor.name(), executor.drainBacklog(), cutOff);
			}
		}
		Thread closing = Objects.requireNonNull(this.closingThread.get());
		BeanFrames.innermost(this.context.getBeanFactory(), closing)
			.filter((bean) -> !isAwaitingAPhase(closing))
			.ifPresent((bean) -> cut(bean, new DrainBacklog(1, "is stopping", List.of()), cutOff));
	}

	private static boolean isAwaitingAPhase(Thread thread) {
		return Stream.of(thread.getStackTrace())
			.dropWhile((frame) -> frame.getModuleName() != null)
			.limit(1)
			.anyMatch((frame) -> frame.getClassName().startsWith(DefaultLifecycleProcessor.class.getName()));
	}

	private void cut(String name, DrainBacklog backlog, Duration cutOff) {
		Settings settings = this.settings.get();
		if (settings.platformCutOff() == null) {
			this.report.cut(name, backlog, cutOff, settings.adviceToWaitLonger(null));
		}
		else {
			this.report.doubt(name, new Doubt(name + ", which " + backlog.text() + " near the platform's default limit",
					"To wait longer, " + settings.adviceToAllow(settings.timeout())));
		}
	}

	private void noteStreams(RequestForecast requests) {
		requests.doubt().ifPresent((doubt) -> this.report.doubt(Streams.class, doubt));
		requests.subscriptions().ifPresent(this.report::subscriptions);
	}

	private Optional<RequestForecast> requests() {
		return member(Requests.class).flatMap((requests) -> member(Streams.class)
			.map((streams) -> new RequestForecast(requests, streams, this.process.now())));
	}

	private <T> Optional<T> member(Class<T> type) {
		return this.members.awaited()
			.stream()
			.map(Member::drainable)
			.filter(type::isInstance)
			.map(type::cast)
			.findFirst();
	}

	private void end(boolean stopped) {
		look(() -> {
			if (this.reported.getAndSet(true)) {
				return;
			}
			if (this.process.isExiting()) {
				this.observers.tell(Observer::hooksStart);
			}
			Duration elapsed = this.deadlines.elapsed();
			String summary = this.report.summary(elapsed, stopped);
			this.observers
				.tell((observer) -> observer.dryRunEnded(summary, this.report.fields(elapsed), this.report.outcome()));
		});
	}

	private void look(Runnable look) {
		try {
			if (this.context.isClosed() && !this.reported.get()) {
				look.run();
			}
		}
		catch (Throwable ex) {
			this.report.notLookedAt("part of the stop, because of " + ex.getClass().getSimpleName());
			logger.debug("The dry run failed to look at the stop", ex);
		}
	}

}
