package dev.drain.internal.engine;

import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;

import org.jspecify.annotations.Nullable;

import dev.drain.ProcessWrapper.Signal;
import dev.drain.internal.process.ManagedProcess;
import dev.drain.internal.support.Durations;

/**
 * Decides how the process ends: arm the deadline, close, exit.
 */
public final class ShutdownPolicy implements ManagedProcess.Owner {

	/**
	 * Some container runtimes deliver one SIGTERM twice.
	 */
	private static final Duration SAME_SIGNAL = Duration.ofMillis(250);

	private static final Duration INTERRUPTED_START_UP = Duration.ofSeconds(1);

	private final StepRunner runner;

	private final Waits waits;

	private final ManagedProcess process;

	private final Supplier<Settings> settings;

	private final Deadlines deadlines;

	private final Progress progress;

	private final Findings findings;

	private final Observers observers;

	private final Supplier<Application> application;

	private final Ownership ownership;

	private final Reports reports;

	private final Watchdog watchdog;

	private final Exit exit;

	private final AtomicReference<@Nullable Instant> firstSignal = new AtomicReference<>();

	private final CompletableFuture<Boolean> drained = new CompletableFuture<>();

	private volatile State state = State.STARTING;

	public ShutdownPolicy(ManagedProcess process, Supplier<Settings> settings, Deadlines deadlines, Progress progress,
			Findings findings, Observers observers, StepRunner runner, Waits waits, Reports reports,
			Supplier<Application> application) {
		this.runner = runner;
		this.waits = waits;
		this.process = process;
		this.settings = settings;
		this.deadlines = deadlines;
		this.progress = progress;
		this.findings = findings;
		this.observers = observers;
		this.application = application;
		this.ownership = new Ownership(this.process, this);
		this.reports = reports;
		this.watchdog = new Watchdog(process, deadlines, findings, observers, runner, reports);
		this.exit = new Exit(process, findings, observers, this.watchdog);
	}

	public synchronized void onReady() {
		if (this.state == State.STARTING) {
			this.state = State.RUNNING;
		}
	}

	@Override
	public void onSignal(Signal signal) {
		Instant now = this.process.now();
		Instant first = this.firstSignal.compareAndExchange(null, now);
		if (first != null) {
			if (this.settings.get().haltingSignals().contains(signal) && now.isAfter(first.plus(SAME_SIGNAL))) {
				this.watchdog.halt("a second signal (" + signal + ") came and drain.second-signal=ignore is not set");
			}
		}
		else if (this.state == State.RUNNING && !this.process.isMainRunning()) {
			if (arm(State.CLOSING)) {
				this.exit.answer(signal);
				this.process.spawn("drain", () -> closeThenExit(signal));
			}
		}
		else if (arm(State.EXITING)) {
			// Exit first and let Spring Boot's hook close, or main could end with a 0
			this.exit.cutShort(signal);
			this.process.spawn("drain-report", () -> this.reports.begin(signal.name(), this.watchdog));
			this.exit.exit();
		}
	}

	@Override
	public void onExit() {
		arm(State.EXITING);
		this.exit.onBegun();
	}

	private synchronized boolean arm(State ending) {
		if (this.state.isEnding()) {
			return false;
		}
		Duration timeout = this.settings.get().timeout();
		this.watchdog.arm(this.drained.isDone() ? this.process.now().plus(timeout)
				: this.deadlines.startEnding(timeout, this.process.timeSinceEarlyExit()));
		this.progress.begin();
		this.waits.keepToTheDeadline();
		this.runner.arm(this::takeOver);
		this.state = ending;
		this.process.onUncaughtException((thread, ex) -> this.observers
			.tell((observer) -> observer.threadDied(thread, this.process.isHook(thread), ex)));
		return true;
	}

	private void closeThenExit(Signal signal) {
		this.runner.watchCurrentThreadIfFirst();

		attempt(() -> {
			this.reports.begin(signal.name(), this.watchdog);
			this.application.get().close();
			this.process.await(this.drained);
			this.application.get().closeParents();
		});
		if (this.runner.finish()) {
			report();
			this.exit.exit();
		}
	}

	private void takeOver() {
		attempt(this.application.get()::resume);
		attempt(this.application.get()::closeParents);
		this.runner.finish();
		report();
		// The context stays active, so Spring Boot's hook would never let an exit end
		this.exit.halt(1);
	}

	/**
	 * The application has begun to close, for whatever reason.
	 */
	public void onDrainStarted() {
		ShutdownPolicy owner = this.ownership.owner();
		if (owner != null && this.process.isExiting()) {
			// Hooks run side by side, and Spring Boot's can be ahead of the starter's
			owner.onExit();
		}
		if (owner != null && owner != this && owner.state.isEnding()) {
			// To the owner, this whole drain is one step
			this.deadlines.startEnding(Durations.min(this.settings.get().timeout(), owner.deadlines.untilLimit(null)),
					Duration.ZERO);
		}
		this.progress.begin();
		this.runner.watchCurrentThread();

		if (this.firstSignal.get() == null) {
			this.reports.begin(this.state.isEnding() ? "JVM exit" : "Context closed", this.watchdog);
		}
	}

	/**
	 * Start the JVM's shutdown hooks, if the drain is what has kept them from starting.
	 * @return whether they have been started
	 */
	public boolean startHooks() {
		ShutdownPolicy owner = this.ownership.owner();
		if (owner != null && owner.state == State.CLOSING && (owner == this || this.ownership.hasSuccessor())
				&& this.application.get().prepareForHooks()) {

			owner.exit.startHooks();
			return true;
		}
		return false;
	}

	/**
	 * The last bean has been destroyed.
	 */
	public void onDrainFinished() {
		// After a signal there is more to watch: a web server is destroyed last
		if (this.state != State.CLOSING && this.runner.finish()) {
			report();
			ShutdownPolicy owner = this.ownership.owner();
			if (owner != null && owner != this && owner.state.isEnding()) {
				owner.findings.adopt(this.application.get().name(), this.findings);
			}
		}
		if (this.ownership.isOwner() && this.findings.outcome() == Outcome.FAILED
				&& this.application.get().isAboutToExit()) {
			// Stay for that exit, whose code would otherwise say that all went well
			this.watchdog.stopReportingProgress();
			this.drained.complete(true);
		}
		else {
			release();
		}
	}

	/**
	 * Spring Boot's hook has closed every context, and is about to end logging.
	 */
	public void onContextsClosed() {
		if (!this.ownership.isOwner()) {
			return;
		}
		onExit();
		if (this.state == State.CLOSING) {
			this.reports.awaitEnd();
		}
		else if (this.firstSignal.get() != null && this.reports.startUp().isPresent()) {
			// The hook interrupts a start-up that is parked, and gives it only 10 ms
			Waits.atMost(this.process, INTERRUPTED_START_UP, this.drained);
			this.reports.startUp().ifPresent((startUp) -> this.findings.giveUpOn(startUp, this.deadlines.elapsed()));
		}
		report();
		this.observers.tell(Observer::loggingEnds);
	}

	@Override
	public void beforeTheEnd() {
		this.exit.correct();
		this.observers.tell(Observer::processEnds);
	}

	/**
	 * The application is gone. Let go of the process too, unless it is ending.
	 */
	public synchronized void release() {
		if (!this.state.isEnding()) {
			this.watchdog.standDown();
			this.ownership.release();
			this.application.get().detach();
		}
		this.drained.complete(true);
	}

	private void report() {
		if (this.exit.isCutShort() && this.findings.outcome() == Outcome.FINISHED) {
			this.findings.add(Doubt.MAIN, null, Doubt.MAIN);
		}
		if (!this.watchdog.isHalting()) {
			this.reports.end(() -> this.state.isEnding() ? this.exit.code() : null);
		}
	}

	private void attempt(Runnable closing) {
		try {
			closing.run();
		}
		catch (Throwable ex) {
			this.findings.markFailed();
			this.findings.fail(new Failure.Threw(this.application.get().name(), this.progress.group(), ex));
		}
	}

	public Ownership ownership() {
		return this.ownership;
	}

	private enum State {

		STARTING, RUNNING,

		/**
		 * A signal has come. The starter closes the application, and then exits.
		 */
		CLOSING,

		/**
		 * The exit has come first, and Spring Boot's hook closes the application.
		 */
		EXITING;

		boolean isEnding() {
			return this == CLOSING || this == EXITING;
		}

	}

}
