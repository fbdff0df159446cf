package dev.drain.internal.process;

import java.time.Duration;

import org.jspecify.annotations.Nullable;

/**
 * Notes when the JVM begins to exit. A signal can come during the component scan, before
 * the starter has a signal handler, and the deadline counts from that signal too.
 */
public final class EarlyExitHook {

	private static volatile @Nullable Long exitNanos;

	private final Thread hook = new ManagedProcess.OwnThread(() -> exitNanos = System.nanoTime(), "drain-early-hook");

	public void install() {
		try {
			Runtime.getRuntime().addShutdownHook(this.hook);
		}
		catch (IllegalStateException ex) {
			// The exit has begun already
			this.hook.start();
		}
	}

	public void uninstall() {
		ShutdownHooks.remove(this.hook);
	}

	static Duration timeSinceExit() {
		Long since = exitNanos;
		return (since != null) ? Duration.ofNanos(System.nanoTime() - since) : Duration.ZERO;
	}

}
