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

	private volatile Instant lastEvent;

	private volatile @Nullable Instant ended;

	private volatile boolean dropped;

	EventStream(ProcessWrapper process, Runnable end) {
		this.process = process;
		this.end = end;
		this.lastEvent = process.now();
	}

	static boolean isTypeOf(@Nullable Object contentType) {
		return contentType != null && StringUtils.startsWithIgnoreCase(contentType.toString(), "text/event-stream");
	}

	void onEvent() {
		this.lastEvent = this.process.now();
	}

	Instant lastEvent() {
		return this.lastEvent;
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
