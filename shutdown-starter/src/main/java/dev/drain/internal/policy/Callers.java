package dev.drain.internal.policy;

import org.jspecify.annotations.Nullable;

import dev.drain.ProcessWrapper;

/**
 * Knows the threads that called {@code close()} or {@code System.exit}. They are waiting
 * for the drain, so it must not wait for them.
 */
public final class Callers {

	private final ProcessWrapper process;

	private final Relay relay;

	public Callers(ProcessWrapper process, Relay relay) {
		this.process = process;
		this.relay = relay;
	}

	public boolean include(@Nullable Thread thread) {
		return thread != null && (this.relay.isClosingThread(thread) || this.process.isInsideExit(thread));
	}

}
