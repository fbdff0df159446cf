package dev.drain.internal.web.reactive;

import reactor.core.publisher.Mono;
import reactor.core.publisher.SignalType;
import reactor.core.publisher.Sinks;
import reactor.netty.Connection;

import org.springframework.http.HttpHeaders;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.http.server.reactive.ServerHttpResponseDecorator;
import org.springframework.util.ClassUtils;

import dev.drain.internal.web.EventStream;
import dev.drain.internal.web.Requests;
import dev.drain.internal.web.TrackedRequest;

/**
 * A reactive request that may be an event stream. Handlers cast their response, so it is
 * not wrapped: a stream is known by its content type, and is ended by cancelling its
 * handler, after which the server sends the last chunk.
 */
final class ReactiveStream {

	private static final String PATTERN = "org.springframework.web.reactive.HandlerMapping.bestMatchingPattern";

	private static final boolean NETTY_PRESENT = ClassUtils.isPresent("reactor.netty.Connection",
			ReactiveStream.class.getClassLoader());

	private final Requests requests;

	private final TrackedRequest tracked;

	private final ServerHttpRequest request;

	private final ServerHttpResponse response;

	private final Sinks.Empty<Void> end = Sinks.unsafe().empty();

	ReactiveStream(Requests requests, TrackedRequest tracked, ServerHttpRequest request, ServerHttpResponse response) {
		this.requests = requests;
		this.tracked = tracked;
		this.request = request;
		this.response = response;
	}

	Mono<Void> serve(Mono<Void> handled, Runnable untrack) {
		// A stream that has had no event yet has not been committed either
		this.tracked.onLook(() -> {
			if (!this.response.isCommitted()) {
				look();
			}
		});
		return handled.takeUntilOther(this.end.asMono()).doFinally((signal) -> onEnd(signal, untrack));
	}

	synchronized void look() {
		if (this.tracked.stream() == null
				&& EventStream.isTypeOf(this.response.getHeaders().getFirst(HttpHeaders.CONTENT_TYPE))) {
			this.requests.stream(this.tracked, this.request.getAttributes().get(PATTERN),
					() -> this.response.setComplete()
						.onErrorComplete()
						.doFinally((signal) -> this.end.tryEmitEmpty())
						.subscribe());
		}
	}

	private void onEnd(SignalType signal, Runnable untrack) {
		EventStream stream = this.tracked.stream();
		if (stream == null) {
			untrack.run();
			return;
		}
		Object channel = ServerHttpResponseDecorator.getNativeResponse(this.response);
		Connection connection = (NETTY_PRESENT && channel instanceof Connection netty) ? netty : null;
		// WebFlux takes a write to a client that has gone for a completion
		if (signal == SignalType.ON_COMPLETE && (connection == null || connection.channel().isActive())) {
			stream.onCompletion();
		}
		if (connection != null && stream.ended() != null) {
			// Its client has yet to take the last chunk
			connection.onTerminate().onErrorComplete().doFinally((last) -> untrack.run()).subscribe();
		}
		else {
			untrack.run();
		}
	}

}
