package dev.drain.internal.process;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.regex.Pattern;

import org.jspecify.annotations.Nullable;

/**
 * The running JVM.
 */
public final class RealProcess extends ManagedProcess {

	private static final Pattern CONTAINER_INIT = Pattern
		.compile(".*/(tini(-static)?|docker-init|dumb-init|catatonit|podman-init)");

	private static final AtomicReference<@Nullable Owner> jvmOwner = new AtomicReference<>();

	private final long origin = System.nanoTime();

	private final Thread main = Thread.currentThread();

	private final @Nullable ThreadGroup group = this.main.getThreadGroup();

	private final @Nullable ClassLoader classLoader = this.main.getContextClassLoader();

	private final ScheduledThreadPoolExecutor timer = new ScheduledThreadPoolExecutor(1,
			(action) -> newThread("drain-timer", true, action), new ThreadPoolExecutor.DiscardPolicy());

	private final LastResort lastResort = new LastResort();

	// Looked up now, since even that takes memory
	private final Runtime runtime = Runtime.getRuntime();

	private final SignalHandlers signalHandlers = new SignalHandlers();

	private final ShutdownHooks hooks = new ShutdownHooks();

	private volatile @Nullable Owner owner;

	public RealProcess() {
		this.timer.setRemoveOnCancelPolicy(true);
	}

	@Override
	public boolean claim(Owner owner) {
		if (!jvmOwner.compareAndSet(null, owner)) {
			return false;
		}
		this.owner = owner;
		// There may be no memory left for a thread when the signal comes
		this.lastResort.start((action) -> newThread("drain-watchdog", true, action));
		this.signalHandlers.install((signal) -> currentOr(owner).onSignal(signal));
		this.hooks.install(() -> {
			currentOr(owner).onExit();
			this.hooks.awaitSpringBoots();
			this.hooks.runPostponed();
			currentOr(owner).beforeTheEnd();
		});
		return true;
	}

	private Owner currentOr(Owner first) {
		Owner current = this.owner;
		return (current != null) ? current : first;
	}

	@Override
	public void handOver(Owner owner) {
		if (jvmOwner.compareAndSet(this.owner, owner)) {
			this.owner = owner;
		}
	}

	@Override
	public @Nullable Owner owner() {
		return jvmOwner.get();
	}

	@Override
	public Set<Signal> signals() {
		return this.signalHandlers.handled();
	}

	@Override
	public void release() {
		this.signalHandlers.uninstall();
		this.hooks.uninstall();
		this.timer.shutdownNow();
		this.lastResort.cancel();
		jvmOwner.compareAndSet(this.owner, null);
	}

	@Override
	public Instant now() {
		return Instant.EPOCH.plusNanos(System.nanoTime() - this.origin);
	}

	@Override
	public Runnable at(Instant time, Runnable action) {
		long delay = TimeUnit.NANOSECONDS.convert(Duration.between(now(), time));
		Future<?> scheduled = this.timer.schedule(action, delay, TimeUnit.NANOSECONDS);
		return () -> scheduled.cancel(false);
	}

	@Override
	public void atAllCosts(Instant time, Runnable action) {
		this.lastResort.set(TimeUnit.NANOSECONDS.convert(Duration.between(now(), time)), action);
	}

	@Override
	public void spawn(String name, Runnable action) {
		newThread(name, false, action).start();
	}

	private Thread newThread(String name, boolean daemon, Runnable action) {
		// All would be inherited from the JVM's signal thread, a daemon that knows
		// nothing of an executable jar's class loader
		Thread thread = new OwnThread(this.group, action, name);
		thread.setDaemon(daemon);
		thread.setContextClassLoader(this.classLoader);

		return thread;
	}

	@Override
	public void await(CompletableFuture<?> event) {
		event.join();
	}

	@Override
	public void sleep(Duration duration, Instant wakeBy) throws InterruptedException {
		Instant now = now();
		Duration sleep = now.plus(duration).isBefore(wakeBy) ? duration : Duration.between(now, wakeBy);
		TimeUnit.NANOSECONDS.sleep(sleep.toNanos());
	}

	@Override
	public void pause(Duration duration) {
		LockSupport.parkNanos(duration.toNanos());
	}

	@Override
	public boolean isMainRunning() {
		return this.main.isAlive();
	}

	@Override
	public boolean isMainProcessOfAContainer() {
		ProcessHandle self = ProcessHandle.current();
		return self.pid() == 1 || self.parent()
			.filter((parent) -> parent.pid() == 1)
			.flatMap((parent) -> parent.info().command())
			.filter(CONTAINER_INIT.asMatchPredicate())
			.isPresent();
	}

	@Override
	public boolean isExiting() {
		return ShutdownHooks.haveBegun();
	}

	@Override
	public Duration timeSinceEarlyExit() {
		return EarlyExitHook.timeSinceExit();
	}

	@Override
	public boolean isInsideExit(Thread thread) {
		return isExiting() && ShutdownHooks.isInsideExit(thread);
	}

	@Override
	public List<Thread> runningHooks() {
		return this.hooks.running();
	}

	@Override
	public void startHooks(int code) {
		if (!isExiting()) {
			Thread exiter = newThread("drain-exit", false, () -> System.exit(code));
			this.hooks.beforeExitOf(exiter);

			exiter.start();
		}
		this.hooks.awaitStart();
	}

	@Override
	public void postponeHook(Supplier<@Nullable Thread> hook, Consumer<Thread> atTheEnd) {
		this.hooks.postpone(hook, atTheEnd);
	}

	@Override
	public boolean isHook(Thread thread) {
		return this.hooks.isKnownHook(thread);
	}

	@Override
	public void onUncaughtException(Thread.UncaughtExceptionHandler listener) {
		Thread.UncaughtExceptionHandler previous = Thread.getDefaultUncaughtExceptionHandler();
		Thread.setDefaultUncaughtExceptionHandler((thread, ex) -> {
			listener.uncaughtException(thread, ex);
			if (previous != null) {
				previous.uncaughtException(thread, ex);
			}
			else {
				// As the JVM does when there is no handler
				System.err.print("Exception in thread \"" + thread.getName() + "\" ");
				ex.printStackTrace(System.err);
			}
		});
	}

	@Override
	public void awaitOtherHooks() {
		this.hooks.awaitOthers();
		this.hooks.runPostponed();
	}

	@Override
	public boolean raise(Signal signal) {
		return SignalHandlers.raise(signal);
	}

	@Override
	public void exit(int code) {
		this.hooks.beforeExitOf(Thread.currentThread());
		System.exit(code);
	}

	@Override
	public void halt(int code) {
		this.runtime.halt(code);
	}

}
