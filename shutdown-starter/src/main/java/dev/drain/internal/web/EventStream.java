package dev.drain.internal.web;

import java.time.Instant;

import org.jspecify.annotations.Nullable;

import org.springframework.util.StringUtils;

import dev.drain.ProcessWrapper;

/**
 * A response of server-sent events, and the means to end it properly.
 */
final class EventStream {

	private final ProcessWrapper process;

	private final Runnable end;

	private final StreamEndpoint endpoint;

	private volatile boolean completed;

	private volatile boolean broken;

	private volatile @Nullable Instant ended;

	private volatile boolean dropped;

	EventStream(ProcessWrapper process, StreamEndpoint endpoint, Runnable end) {
		this.process = process;
		this.endpoint = endpoint;
		this.end = end;

	}

	static boolean isTypeOf(@Nullable Object contentType) {
		return contentType != null && StringUtils.startsWithIgnoreCase(contentType.toString(), "text/event-stream");
	}

	StreamEndpoint endpoint() {
		return this.endpoint;
	}

	/**
	 * Note that the application has completed it.
	 */
	void onCompletion() {
		this.completed = true;
	}

	/**
	 * Note a timeout or an error, which applications often answer by completing it.
	 */
	void onBreak() {
		this.broken = true;
	}

	boolean hasFinishedByItself() {
		return this.completed && !this.broken && this.ended == null;
	}

	void end() {
		this.ended = this.process.now();
		this.end.run();
	}

	@Nullable Instant ended() {
		return this.ended;
	}

	void drop() {
		this.dropped = true;
	}

	boolean isDropped() {
		return this.dropped;
	}

}
