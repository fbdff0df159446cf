package dev.drain.internal.web;

import java.time.Instant;
import java.util.function.IntUnaryOperator;

import org.jspecify.annotations.Nullable;

import org.springframework.util.StringUtils;

import dev.drain.internal.process.ManagedProcess;

/**
 * A response of server-sent events, and the means to end it properly.
 */
public final class EventStream extends LongLivedResponse {

	private volatile @Nullable Instant lastData;

	private volatile boolean completed;

	private volatile boolean broken;

	private volatile boolean dropped;

	/**
	 * The first byte of the line that is being written. Writes never overlap.
	 */
	private int lineStart = '\n';

	EventStream(ManagedProcess process, EndpointHistory endpoint, Runnable end) {
		super(process, endpoint, end);
	}

	public static boolean isTypeOf(@Nullable Object contentType) {
		return contentType != null && StringUtils.startsWithIgnoreCase(contentType.toString(), "text/event-stream");
	}

	/**
	 * Note bytes of the body. Comment lines, which begin with a colon, are not data.
	 * @param length how many bytes
	 * @param byteAt gives each by its index
	 */
	public void onWrite(int length, IntUnaryOperator byteAt) {
		boolean data = false;
		for (int i = 0; i < length; i++) {
			int next = byteAt.applyAsInt(i);
			if (next == '\n' || next == '\r') {
				this.lineStart = '\n';
			}
			else if (this.lineStart == '\n') {
				this.lineStart = next;
			}
			data |= this.lineStart != '\n' && this.lineStart != ':';
		}
		if (data) {
			onData();
		}
	}

	/**
	 * Note that it has sent data, or may have.
	 */
	public void onData() {
		this.lastData = now();
	}

	boolean hasSentDataSince(Instant time) {
		Instant lastData = this.lastData;
		return lastData != null && lastData.isAfter(time);
	}

	/**
	 * Note that the application has completed it. An answer ends with its last data, so
	 * completing a silent stream is only hanging up.
	 */
	public void onCompletion() {
		this.completed = hasSentDataSince(now().minus(ConnectionDeadlines.SILENCE));
	}

	/**
	 * Note a timeout or an error, which applications often answer by completing it.
	 */
	public void onBreak() {
		this.broken = true;
	}

	@Override
	boolean hasFinishedByItself() {
		return this.completed && !this.broken && ended() == null;
	}

	@Override
	boolean behavesLikeASubscription(boolean old) {
		return old && !hasFinishedByItself();
	}

	@Override
	boolean mayBeFinishing(TrackedRequest request, Instant now) {
		return hasSentDataSince(now.minus(ConnectionDeadlines.RECENTLY));
	}

	void drop() {
		this.dropped = true;
	}

	boolean isDropped() {
		return this.dropped;
	}

}
