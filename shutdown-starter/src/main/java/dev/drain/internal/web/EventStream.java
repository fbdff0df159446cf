package dev.drain.internal.web;

import java.time.Instant;

import org.jspecify.annotations.Nullable;

import org.springframework.util.StringUtils;

import dev.drain.internal.process.ManagedProcess;

/**
 * A response of server-sent events, and the means to end it properly.
 */
public final class EventStream {

	private final ManagedProcess process;

	private final Runnable end;

	private final StreamEndpoint endpoint;

	private volatile boolean completed;

	private volatile boolean broken;

	private volatile @Nullable Instant ended;

	private volatile boolean dropped;

	public EventStream(ManagedProcess process, StreamEndpoint endpoint, Runnable end) {
		this.process = process;
		this.endpoint = endpoint;
		this.end = end;

	}

	public static boolean isTypeOf(@Nullable Object contentType) {
		return contentType != null && StringUtils.startsWithIgnoreCase(contentType.toString(), "text/event-stream");
	}

	StreamEndpoint endpoint() {
		return this.endpoint;
	}

	/**
	 * Note that the application has completed it.
	 */
	public void onCompletion() {
		this.completed = true;
	}

	/**
	 * Note a timeout or an error, which applications often answer by completing it.
	 */
	public void onBreak() {
		this.broken = true;
	}

	boolean hasFinishedByItself() {
		return this.completed && !this.broken && this.ended == null;
	}

	public void end() {
		this.ended = this.process.now();
		this.end.run();
	}

	public @Nullable Instant ended() {
		return this.ended;
	}

	void drop() {
		this.dropped = true;
	}

	boolean isDropped() {
		return this.dropped;
	}

}
