package dev.drain.internal.web.servlet;

import java.util.Optional;

import jakarta.servlet.AsyncEvent;
import jakarta.servlet.AsyncListener;
import jakarta.servlet.ServletRequest;

import dev.drain.internal.web.EventStream;
import dev.drain.internal.web.LongPoll;
import dev.drain.internal.web.Requests;
import dev.drain.internal.web.TrackedRequest;

/**
 * The end of an asynchronous servlet request. A container completes one after a timeout
 * or an error too, but not if the client had gone by the first write. So a write that
 * fails ends it as well.
 */
final class AsyncEnd implements AsyncListener {

	private final Requests requests;

	private final TrackedRequest tracked;

	private final Runnable untrack;

	private State state = State.OPEN;

	AsyncEnd(Requests requests, TrackedRequest tracked, Runnable untrack) {
		this.requests = requests;
		this.tracked = tracked;
		this.untrack = untrack;
	}

	@SuppressWarnings("FutureReturnValueIgnored")
	void listenTo(ServletRequest request, TrackedResponse response) {
		response.clientGone().thenRun(this::onClientGone);
		request.getAsyncContext().addListener(this);
	}

	private synchronized void onClientGone() {
		if (this.state == State.OPEN) {
			this.state = State.ORPHANED;
			this.requests.countOrphans(1);
			this.untrack.run();
		}
	}

	@Override
	public synchronized void onComplete(AsyncEvent event) {
		if (this.state == State.OPEN) {
			this.untrack.run();
		}
		else if (this.state == State.ORPHANED) {
			this.requests.countOrphans(-1);
		}
		this.state = State.COMPLETE;
	}

	@Override
	public void onStartAsync(AsyncEvent event) {
		event.getAsyncContext().addListener(this);
	}

	@Override
	public void onTimeout(AsyncEvent event) {
		Optional.ofNullable(this.tracked.poll()).ifPresent(LongPoll::onTimeout);
		onError(event);
	}

	@Override
	public void onError(AsyncEvent event) {
		EventStream stream = this.tracked.stream();
		if (stream != null) {
			stream.onBreak();
		}
	}

	private enum State {

		OPEN, ORPHANED, COMPLETE

	}

}
