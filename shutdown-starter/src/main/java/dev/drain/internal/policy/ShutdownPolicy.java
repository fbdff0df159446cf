package dev.drain.internal.policy;

import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;

import org.jspecify.annotations.Nullable;

import dev.drain.ProcessWrapper;
import dev.drain.ProcessWrapper.Signal;

/**
 * Decides how the process ends: arm the deadline, close, choose the exit code.
 */
public final class ShutdownPolicy implements ProcessWrapper.Owner {

	/**
	 * Some container runtimes deliver one SIGTERM twice.
	 */
	private static final Duration SAME_SIGNAL = Duration.ofMillis(250);

	private static final Duration INTERRUPTED_START_UP = Duration.ofSeconds(1);

	private final ProcessWrapper process;

	private final Progress progress;

	private final Relay relay;

	private final Waits waits;

	private final Suspects suspects;

	private final Watchdog watchdog;

	private final AtomicReference<@Nullable Instant> firstSignal = new AtomicReference<>();

	private final AtomicBoolean announced = new AtomicBoolean();

	private final AtomicBoolean reported = new AtomicBoolean();

	private final CompletableFuture<Boolean> drained = new CompletableFuture<>();

	private final CompletableFuture<Boolean> processEnded = new CompletableFuture<>();

	private volatile @Nullable Application application;

	private volatile @Nullable ShutdownPolicy predecessor;

	private volatile boolean ready;

	private volatile boolean exitingWithFailure;

	private volatile Ending ending = Ending.NONE;

	/**
	 * The code to exit with if nothing fails, unless somebody else has chosen it.
	 */
	private volatile @Nullable Integer cleanExitCode;

	public ShutdownPolicy(ProcessWrapper process, Progress progress) {
		this.process = process;
		this.progress = progress;
		this.relay = new Relay(process, progress, (thread) -> application().blame(thread), this.processEnded);
		this.waits = new Waits(process, progress);
		this.suspects = new Suspects(process, progress, this.relay, this.waits, this::application);
		this.watchdog = new Watchdog(process, progress, this.suspects::list, this::afterExit);
	}

	/**
	 * Take charge of an application.
	 * @param application the application
	 * @param mayOwnProcess whether it may answer signals and end the process
	 */
	public void start(Application application, boolean mayOwnProcess) {
		this.application = application;
		if (mayOwnProcess) {
			this.process.claim(this);
		}
	}

	/**
	 * Take the process over from a parent application, until this one has closed.
	 * @param parent the policy that owns the process
	 */
	public void succeed(ShutdownPolicy parent) {
		this.predecessor = parent;
		this.process.handOver(this);
	}

	public boolean isOwner() {
		return this.process.owner() == this;
	}

	public void onReady() {
		this.ready = true;
	}

	@Override
	public void onSignal(Signal signal) {
		Instant now = this.process.now();
		Instant first = this.firstSignal.compareAndExchange(null, now);
		if (first != null) {
			if (this.progress.settings().secondSignalHalts() && now.isAfter(first.plus(SAME_SIGNAL))) {
				this.watchdog.haltAtOnce("a second signal (" + signal + ") came");
			}
		}
		else if (this.ready && !this.process.isMainRunning()) {
			if (arm(Ending.CLOSE_THEN_EXIT, 0)) {
				this.process.spawn("drain", () -> closeThenExit(signal));
			}
		}
		else if (arm(Ending.EXIT_THEN_CLOSE, signal.exitCode())) {
			// Exit first and let Spring Boot's hook close, or main could end with a 0
			this.process.spawn("drain-report", () -> announce(signal.name()));
			exit(signal.exitCode());
		}
	}

	@Override
	public void onExit() {
		if (arm(Ending.EXIT_THEN_CLOSE, null) || (this.ending == Ending.CLOSE_THEN_EXIT && !this.drained.isDone())) {
			this.cleanExitCode = null;
		}
	}

	private synchronized boolean arm(Ending ending, @Nullable Integer cleanExitCode) {
		if (this.ending != Ending.NONE) {
			return false;
		}
		Duration timeout = this.progress.settings().timeout();
		this.watchdog.arm(this.drained.isDone() ? this.process.now().plus(timeout)
				: this.progress.beginEnding(timeout).deadline());
		this.waits.keepToTheDeadline();
		this.relay.arm(this::takeOver);
		this.cleanExitCode = cleanExitCode;
		this.ending = ending;
		return true;
	}

	private void closeThenExit(Signal signal) {
		this.relay.watchCurrentThreadIfFirst();
		attempt(() -> {
			announce(signal.name());
			application().close();
			this.process.await(this.drained);
			application().closeParents();
		});
		if (this.relay.finish()) {
			report();
			exit(this.progress.hasFailed() ? 1 : 0);
		}
	}

	private void takeOver() {
		attempt(application()::resume);
		attempt(application()::closeParents);
		this.relay.finish();
		report();
		// The context stays active, so Spring Boot's hook would never let an exit end
		overrideExit();
	}

	/**
	 * The application has begun to close, for whatever reason.
	 */
	public void onDrainStarted() {
		if (this.process.owner() instanceof ShutdownPolicy owner) {
			if (this.process.isExiting()) {
				// Hooks run side by side, and Spring Boot's can be ahead of the starter's
				owner.onExit();
			}
			if (owner != this && owner.ending != Ending.NONE) {
				// To the owner, this whole drain is one step
				this.progress
					.beginEnding(Budget.min(this.progress.settings().timeout(), owner.progress.untilLimit(null)));
			}
		}
		this.progress.begin();
		this.relay.watchCurrentThread();
		if (this.firstSignal.get() == null) {
			announce((this.ending != Ending.NONE) ? "JVM exit" : "Context closed");
		}
	}

	/**
	 * The last bean has been destroyed.
	 */
	public void onDrainFinished() {
		// After a signal there is more to watch: a web server is destroyed last
		if (this.ending != Ending.CLOSE_THEN_EXIT && this.relay.finish()) {
			report();
			ProcessWrapper.Owner other = this.process.owner();
			if (!isOwner() && other != null && this.progress.hasFailed()) {
				other.onFailureOf(application().name());
			}
		}
		if (isOwner() && this.progress.hasFailed() && application().isAboutToExit()) {
			// Stay for that exit, whose code would otherwise say that all went well
			this.watchdog.stopReportingProgress();
			this.drained.complete(true);
		}
		else {
			release();
		}
	}

	/**
	 * Spring Boot's hook has closed every context, and the exit is about to end.
	 */
	public void onContextsClosed() {
		if (!isOwner()) {
			return;
		}
		onExit();
		if (this.firstSignal.get() != null && application().startingThread() != null) {
			// The hook interrupts a start-up that is parked, and gives it only 10 ms
			Waits.atMost(this.process, INTERRUPTED_START_UP, this.drained);
			this.suspects.startUp().ifPresent(this.progress::giveUpOn);
		}
		if (this.announced.get()) {
			report();
		}
		if (this.progress.hasFailed() && !this.exitingWithFailure) {
			overrideExit();
			this.process.await(this.processEnded);
		}
		this.progress.observers().tell(Observer::loggingEnds);
	}

	@Override
	public void onFailureOf(String name) {
		if (this.ending != Ending.NONE) {
			this.progress.fail(new Failure.Threw(name, null, "another application in this JVM did not drain", null));
		}
	}

	/**
	 * The application is gone. Let go of the process too, unless it is ending.
	 */
	public synchronized void release() {
		if (this.ending == Ending.NONE) {
			this.watchdog.standDown();
			ShutdownPolicy predecessor = this.predecessor;
			if (predecessor != null) {
				this.process.handOver(predecessor);
			}
			else if (!hasSuccessor()) {
				this.process.release();
			}
			application().detach();
		}
		this.drained.complete(true);
	}

	private boolean hasSuccessor() {
		return this.process.owner() instanceof ShutdownPolicy owner && owner.predecessor == this;
	}

	private void announce(String cause) {
		if (this.announced.compareAndSet(false, true)) {
			this.watchdog.reportProgressFrom(this.progress.begin().start());
			this.progress.observers().tell((observer) -> observer.began(cause, this.progress.untilDeadline()));
		}
	}

	private void report() {
		if (!this.watchdog.isHalting() && this.reported.compareAndSet(false, true)) {
			boolean failsTheProcess = this.progress.hasFailed() && this.ending != Ending.NONE;
			Summary summary = this.progress.summarize(null, failsTheProcess ? Integer.valueOf(1) : this.cleanExitCode);
			this.progress.observers().tell((observer) -> observer.ended(summary));
		}
	}

	private void exit(int code) {
		if (!this.watchdog.isHalting()) {
			this.exitingWithFailure = code == 1 && !this.process.isExiting();
			// The watchdog stays armed, because the deadline covers the other hooks
			this.process.exit(code);
			afterExit();
		}
	}

	/**
	 * End with code 1 where an exit cannot: it has another code already, or would hang.
	 */
	private void overrideExit() {
		this.process.runOtherHooks();
		this.watchdog.haltQuietly();
	}

	/**
	 * Only a nulled process gets here.
	 */
	private void afterExit() {
		this.watchdog.standDown();
		this.processEnded.complete(true);
	}

	private void attempt(Runnable closing) {
		try {
			closing.run();
		}
		catch (Throwable ex) {
			this.progress.markFailed();
			this.progress.fail(new Failure.Threw(application().name(), this.progress.group(), ex));
		}
	}

	private Application application() {
		return Objects.requireNonNull(this.application, "The policy has not been started");
	}

	public ProcessWrapper process() {
		return this.process;
	}

	public Relay relay() {
		return this.relay;
	}

	public Suspects suspects() {
		return this.suspects;
	}

	public Waits waits() {
		return this.waits;
	}

	private enum Ending {

		NONE, CLOSE_THEN_EXIT, EXIT_THEN_CLOSE

	}

}
