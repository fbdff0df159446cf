package dev.drain.internal.web.reactive;

import java.util.Objects;

import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;
import reactor.netty.Connection;

import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.server.reactive.AbstractServerHttpResponse;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.http.server.reactive.ServerHttpResponseDecorator;
import org.springframework.util.ClassUtils;

import dev.drain.internal.web.EventStream;
import dev.drain.internal.web.LongPoll;
import dev.drain.internal.web.Requests;
import dev.drain.internal.web.TrackedRequest;
import dev.drain.internal.web.netty.StreamWatcher;

/**
 * A reactive request that may be an event stream or a long poll. Handlers cast their
 * response, so it is not wrapped: a stream is known by its content type, and is ended by
 * cancelling its handler, after which the server sends the last chunk.
 */
final class ReactiveStream {

	private static final String PATTERN = "org.springframework.web.reactive.HandlerMapping.bestMatchingPattern";

	private static final boolean NETTY_PRESENT = ClassUtils.isPresent("reactor.netty.Connection",
			ReactiveStream.class.getClassLoader());

	private final Requests requests;

	private final TrackedRequest tracked;

	private final ServerHttpRequest request;

	private final ServerHttpResponse response;

	private volatile @Nullable EndableHandling handling;

	ReactiveStream(Requests requests, TrackedRequest tracked, ServerHttpRequest request, ServerHttpResponse response) {
		this.requests = requests;
		this.tracked = tracked;
		this.request = request;
		this.response = response;
	}

	Mono<Void> serve(Mono<Void> handled, Runnable untrack) {
		this.tracked.onRefresh(this::refresh);
		EndableHandling handling = new EndableHandling(handled, this::onCompletion, () -> onEnd(untrack));
		this.handling = handling;
		return handling;
	}

	void beforeCommit() {
		LongPoll poll = this.tracked.poll();
		if (poll != null) {
			poll.onResume();
		}
		recognize();
		EventStream stream = this.tracked.stream();
		Connection connection = (stream != null) ? nettyConnection() : null;
		if (stream != null && connection != null) {
			StreamWatcher.watch(connection, stream);
		}
	}

	private void refresh() {
		EventStream stream = this.tracked.stream();
		if (!this.response.isCommitted()) {
			// A stream that has had no event yet has not been committed either
			recognize();
			suspendIfDraining();
		}
		else if (stream != null && nettyConnection() == null) {
			// On other servers the body cannot be seen, so it never counts as quiet
			stream.onData();
		}
	}

	// WebFlux has no time-outs to count, so a long poll is known only by its listed path
	private synchronized void suspendIfDraining() {
		if (this.requests.isDraining() && this.tracked.stream() == null && this.tracked.poll() == null
				&& !this.response.isCommitted()) {
			this.requests.suspend(this.tracked, this.request.getAttributes().get(PATTERN), false, this::refuse);
		}
	}

	private void refuse() {
		if (!this.response.isCommitted()) {
			// First, or a result that arrives now would be mixed with the refusal
			Objects.requireNonNull(this.handling).cancelHandler();
			this.response.setStatusCode(HttpStatus.SERVICE_UNAVAILABLE);
			complete();
		}
	}

	private void complete() {
		this.response.setComplete()
			.onErrorComplete()
			.doFinally((signal) -> Objects.requireNonNull(this.handling).end())
			.subscribe();
	}

	private @Nullable Connection nettyConnection() {
		ServerHttpResponse inner = this.response;
		while (inner instanceof ServerHttpResponseDecorator decorator) {
			inner = decorator.getDelegate();
		}
		Object response = (inner instanceof AbstractServerHttpResponse known) ? known.getNativeResponse() : null;
		return (NETTY_PRESENT && response instanceof Connection connection) ? connection : null;
	}

	private synchronized void recognize() {
		if (this.tracked.stream() == null
				&& EventStream.isTypeOf(this.response.getHeaders().getFirst(HttpHeaders.CONTENT_TYPE))) {
			this.requests.stream(this.tracked, this.request.getAttributes().get(PATTERN), this::complete);
		}
	}

	// Ahead of Reactor Netty, which detaches the channel as the response completes
	private void onCompletion() {
		EventStream stream = this.tracked.stream();
		if (stream != null) {
			refresh();
			Connection connection = nettyConnection();
			// WebFlux takes a write to a client that has gone for a completion
			if (connection == null || connection.channel().isActive()) {
				stream.onCompletion();
			}
		}
	}

	private void onEnd(Runnable untrack) {
		EventStream stream = this.tracked.stream();
		Connection connection = (stream != null && stream.ended() != null) ? nettyConnection() : null;
		if (connection != null) {
			// Its client has yet to take the last chunk
			connection.onTerminate().onErrorComplete().doFinally((last) -> untrack.run()).subscribe();
		}
		else {
			untrack.run();
		}
	}

}
