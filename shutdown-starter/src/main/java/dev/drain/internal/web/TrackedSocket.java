package dev.drain.internal.web;

import java.net.URI;
import java.time.Instant;
import java.util.Objects;

import org.jspecify.annotations.Nullable;

/**
 * An open WebSocket. Only one thread at a time asks or tells it anything.
 */
public abstract class TrackedSocket {

	private final String path;

	private @Nullable Instant closing;

	private @Nullable Instant stalled;

	private long lastMark;

	protected TrackedSocket(@Nullable URI uri) {
		this.path = (uri != null) ? TrackedRequest.withoutParameters(uri.getRawPath()) : "a WebSocket";
	}

	/**
	 * Take no more messages if the last has been answered.
	 * @param lastCall whether there is no more time to wait for answers
	 * @return whether it is now for the caller to close
	 */
	protected abstract boolean tryFinish(Instant now, boolean lastCall);

	/**
	 * Send close code 1001. May block.
	 */
	protected abstract void close();

	/**
	 * Whether an answer is waiting for the client to read.
	 */
	protected abstract boolean isWriteBlocked();

	/**
	 * Return a number that changes whenever the client has read more.
	 */
	protected abstract long writeMark();

	/**
	 * Cut the connection. May block.
	 */
	protected abstract void drop();

	/**
	 * Whether the connection is closed, and the application knows it.
	 */
	protected abstract boolean isGone();

	protected @Nullable Thread thread() {
		return null;
	}

	final String path() {
		return this.path;
	}

	/**
	 * Move on towards being closed.
	 * @return what to do, on a thread that may block
	 */
	final Step advance(Patience patience, Instant now) {
		if (this.closing == null && tryFinish(now, !now.isBefore(patience.lastCall()))) {
			this.closing = now;
			return Step.CLOSE;
		}
		if (this.closing == null) {
			long mark = writeMark();
			// A client that reads slowly is not wedged
			this.stalled = (mark == this.lastMark && isWriteBlocked()) ? Objects.requireNonNullElse(this.stalled, now)
					: null;
			this.lastMark = mark;
		}
		Instant since = (this.closing != null) ? this.closing : this.stalled;
		return (since != null && patience.isUsedUpBy(since, now)) ? Step.DROP : Step.WAIT;
	}

	enum Step {

		WAIT, CLOSE, DROP

	}

}
