package dev.drain.internal.web;

import java.time.Instant;

import org.jspecify.annotations.Nullable;

import dev.drain.internal.process.ManagedProcess;

/**
 * A response that may be waiting for something that never happens: an event stream or a
 * long poll. If it is a subscription, a drain ends it.
 */
public abstract class LongLivedResponse {

	private final ManagedProcess process;

	private final EndpointHistory endpoint;

	private final Runnable end;

	private volatile boolean subscription;

	private volatile @Nullable Instant ended;

	LongLivedResponse(ManagedProcess process, EndpointHistory endpoint, Runnable end) {
		this.process = process;
		this.endpoint = endpoint;
		this.end = end;
	}

	/**
	 * Return whether the application has ended it, with the answer that it was for.
	 */
	abstract boolean hasFinishedByItself();

	/**
	 * Return whether it has behaved as only a subscription does.
	 * @param old whether it has outlived the timeout
	 */
	abstract boolean behavesLikeASubscription(boolean old);

	/**
	 * Return whether it may be about to finish, and so gets a few seconds.
	 */
	abstract boolean mayBeFinishing(TrackedRequest request, Instant now);

	final Instant now() {
		return this.process.now();
	}

	final EndpointHistory endpoint() {
		return this.endpoint;
	}

	final boolean isSubscription() {
		return this.subscription;
	}

	final void setSubscription(boolean subscription) {
		this.subscription = subscription;
	}

	final void end() {
		this.ended = now();
		try {
			this.end.run();
		}
		catch (IllegalStateException ex) {
			// The request has just ended by itself, and the container has recycled it
		}
	}

	public final @Nullable Instant ended() {
		return this.ended;
	}

}
