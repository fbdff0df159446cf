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

	private boolean stopping;

	private boolean stopped;

	private @Nullable Instant closeAt;

	private @Nullable Instant closing;

	private @Nullable Instant stalled;

	private long lastMark;

	protected TrackedSocket(@Nullable URI uri) {
		this.path = (uri != null) ? TrackedRequest.withoutParameters(uri.getRawPath()) : "a WebSocket";
	}

	/**
	 * Pass no more messages to the handler.
	 * @return whether the handler has been given the last one
	 */
	protected abstract boolean stopReceiving();

	/**
	 * Whether the messages that it has received seem to have been answered.
	 */
	protected abstract boolean isAnswered(Instant now);

	/**
	 * Whether it is known to have sent a message within the last second.
	 */
	protected boolean isSending(Instant now) {
		return false;
	}

	/**
	 * Whether its handler is known to have ended.
	 */
	protected boolean hasFinished() {
		return false;
	}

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
	final Step advance(PendingAnswers.Source pending, ConnectionDeadlines deadlines, Instant now) {
		if (this.closing != null) {
			return deadlines.isCloseOverdue(this.closing, now) ? Step.DROP : Step.WAIT;
		}
		boolean idle = pending == PendingAnswers.Source.NONE;
		this.stopping |= idle;
		if (!this.stopped) {
			// The last message may have started a task, which only the next sweep sees
			this.stopped = this.stopping && stopReceiving();
		}
		else if (this.closeAt == null && idle && isAnswered(now)) {
			this.closeAt = deadlines.endOf(isSending(now), now);
		}
		else if (!now.isBefore(Objects.requireNonNullElse(this.closeAt, deadlines.lastCall()))
				|| (this.closeAt != null && hasFinished())) {
			this.closing = now;
			return (this.closeAt != null) ? Step.CLOSE : Step.CLOSE_UNANSWERED;
		}
		// Not only once it is closing, since the blocked sender may be the awaited task
		return (pending != PendingAnswers.Source.REQUESTS && hasStoppedReading(deadlines, now)) ? Step.DROP : Step.WAIT;
	}

	private boolean hasStoppedReading(ConnectionDeadlines deadlines, Instant now) {
		long mark = writeMark();
		this.stalled = (mark == this.lastMark && isWriteBlocked()) ? Objects.requireNonNullElse(this.stalled, now)
				: null;
		this.lastMark = mark;
		return this.stalled != null && deadlines.isCloseOverdue(this.stalled, now);
	}

	enum Step {

		WAIT, CLOSE, CLOSE_UNANSWERED, DROP

	}

}
