package dev.drain.internal.web;

import java.time.Instant;

import dev.drain.internal.process.ManagedProcess;

/**
 * A suspended request that has sent nothing. It may be a long poll, or a slow answer.
 */
public final class LongPoll extends LongLivedResponse {

	private final boolean awaitsAnEvent;

	private volatile boolean suspended = true;

	private volatile boolean gotAResult;

	private volatile boolean timedOut;

	LongPoll(ManagedProcess process, EndpointHistory endpoint, boolean awaitsAnEvent, Runnable end) {
		super(process, endpoint, end);
		this.awaitsAnEvent = awaitsAnEvent;
	}

	/**
	 * Note that its answer is on its way.
	 */
	public void onResume() {
		this.suspended = false;
	}

	public void onResult() {
		this.gotAResult = true;
	}

	public void onTimeout() {
		this.timedOut = true;
	}

	boolean isSuspended() {
		return this.suspended;
	}

	@Override
	boolean hasFinishedByItself() {
		return this.gotAResult && ended() == null;
	}

	// A future or a Mono that is old or has timed out may stand for a slow computation
	@Override
	boolean behavesLikeASubscription(boolean old) {
		return this.awaitsAnEvent && (this.timedOut || old);
	}

	// A POST to a listed path may publish what the GET requests are waiting for
	@Override
	boolean mayBeFinishing(TrackedRequest request, Instant now) {
		return !request.isGet();
	}

}
