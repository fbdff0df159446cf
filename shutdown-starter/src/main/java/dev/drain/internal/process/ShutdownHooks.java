package dev.drain.internal.process;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Supplier;

import org.jspecify.annotations.Nullable;

import dev.drain.internal.support.Stacks;

/**
 * The starter's JVM shutdown hook, and what can be known of the others.
 * <p>
 * The JDK does not list its hooks, but they are threads that start with the exit. When
 * the starter calls the exit it knows which threads came before. When somebody else does,
 * any non-daemon thread younger than the application may be one.
 */
final class ShutdownHooks {

	private static final String SPRING_BOOT_HOOK = "SpringApplicationShutdownHook";

	private static final Duration WAIT_FOR_POSSIBLE_HOOKS = Duration.ofSeconds(3);

	private static final Thread NEVER_REGISTERED = new Thread(null, null, "drain-probe", 0, false);

	static {
		NEVER_REGISTERED.setContextClassLoader(null);
	}

	private final Set<Thread> notHooks = Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));

	private final CompletableFuture<Boolean> begun = new CompletableFuture<>();

	private final List<Runnable> postponements = new CopyOnWriteArrayList<>();

	private final List<Thread> postponed = new CopyOnWriteArrayList<>();

	private volatile @Nullable Thread hook;

	/**
	 * The thread that runs the hooks, if the starter began the exit.
	 */
	private volatile @Nullable Thread exiter;

	/**
	 * A hook is older than the exit, and thread ids count up.
	 */
	private volatile long firstLaterId = Long.MAX_VALUE;

	void install(Runnable onExit) {
		this.notHooks.addAll(Stacks.liveThreads());
		Thread hook = new ManagedProcess.OwnThread(() -> {
			this.firstLaterId = Stacks.nextThreadId();
			this.begun.complete(true);
			onExit.run();
		}, "drain-hook");
		try {
			Runtime.getRuntime().addShutdownHook(hook);
			this.hook = hook;
		}
		catch (IllegalStateException ex) {
			// The exit has begun already
			hook.start();
		}
	}

	void uninstall() {
		Thread hook = this.hook;
		if (hook != null) {
			remove(hook);
		}
	}

	static boolean haveBegun() {
		try {
			Runtime.getRuntime().removeShutdownHook(NEVER_REGISTERED);
			return false;
		}
		catch (IllegalStateException ex) {
			return true;
		}
	}

	/**
	 * Remove a hook, unless the hooks have begun to run.
	 * @return whether it was registered, and is no longer
	 */
	static boolean remove(Thread hook) {
		try {
			return Runtime.getRuntime().removeShutdownHook(hook);
		}
		catch (IllegalStateException ex) {
			return false;
		}
	}

	void postpone(Supplier<@Nullable Thread> source, Consumer<Thread> atTheEnd) {
		this.postponements.add(() -> {
			Thread hook = source.get();
			if (hook != null && remove(hook)) {
				// In reverse, so that logging, which is set up first, ends last
				this.postponed.add(0, new Thread(() -> atTheEnd.accept(hook), hook.getName()));
			}
		});
	}

	synchronized void runPostponed() {
		for (Thread hook : this.postponed) {
			if (hook.getState() == Thread.State.NEW) {
				hook.start();
				joinUninterruptibly(hook, System.nanoTime() + Long.MAX_VALUE);
			}
		}
	}

	static boolean isInsideExit(Thread thread) {
		return Stacks.isInside(thread, "java.lang.Shutdown.");
	}

	void beforeExitOf(Thread exiter) {
		if (!haveBegun()) {
			this.notHooks.addAll(Stacks.liveThreads());
			this.exiter = exiter;
			this.postponements.forEach(Runnable::run);
		}
	}

	List<Thread> running() {
		return Stacks.liveThreads()
			.stream()
			.filter((thread) -> (this.exiter != null || !thread.isDaemon()) && !this.notHooks.contains(thread))
			.filter((thread) -> thread.getId() < this.firstLaterId && !ManagedProcess.isOwn(thread))
			.filter((thread) -> !thread.getName().equals("DestroyJavaVM") && !isInsideExit(thread))
			.toList();
	}

	boolean isKnownHook(Thread thread) {
		return this.exiter != null && running().contains(thread);
	}

	void awaitStart() {
		this.begun.join();
		Thread exiter = this.exiter;
		while ((exiter != null) ? isStartingHooks(exiter.getStackTrace())
				: !Stacks.threadsWhere(ShutdownHooks::isStartingHooks).isEmpty()) {
			LockSupport.parkNanos(100_000);
		}
	}

	void awaitSpringBoots() {
		awaitStart();
		for (Thread thread : Stacks.liveThreads()) {
			if (thread.getName().equals(SPRING_BOOT_HOOK)) {
				joinUninterruptibly(thread, System.nanoTime() + Long.MAX_VALUE);
			}
		}
	}

	void awaitOthers() {
		awaitStart();
		// The watchdog bounds the wait for threads that are known to be hooks
		long end = System.nanoTime() + ((this.exiter != null) ? Long.MAX_VALUE : WAIT_FOR_POSSIBLE_HOOKS.toNanos());
		for (Thread thread : running()) {
			if (!thread.getName().equals(SPRING_BOOT_HOOK)) {
				joinUninterruptibly(thread, end);
			}
		}
	}

	/**
	 * Whether a thread is still starting hooks. It starts them all and then waits for
	 * each.
	 */
	private static boolean isStartingHooks(StackTraceElement[] stack) {
		for (int i = 0; i < stack.length; i++) {
			if (stack[i].getClassName().equals("java.lang.ApplicationShutdownHooks")
					&& stack[i].getMethodName().equals("runHooks")) {
				return i == 0 || !stack[i - 1].getMethodName().equals("join");
			}
		}
		return false;
	}

	private static void joinUninterruptibly(Thread thread, long end) {
		while (thread.isAlive() && end - System.nanoTime() > 0) {
			try {
				TimeUnit.NANOSECONDS.timedJoin(thread, end - System.nanoTime());
			}
			catch (InterruptedException ex) {
				// The process ends right after this wait
			}
		}
	}

}
