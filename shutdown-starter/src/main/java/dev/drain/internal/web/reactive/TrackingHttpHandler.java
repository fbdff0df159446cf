package dev.drain.internal.web.reactive;

import java.util.Objects;
import java.util.function.Supplier;

import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.server.reactive.AbstractServerHttpRequest;
import org.springframework.http.server.reactive.HttpHandler;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.http.server.reactive.ServerHttpRequestDecorator;
import org.springframework.http.server.reactive.ServerHttpResponse;

import dev.drain.internal.web.Requests;
import dev.drain.internal.web.TrackedRequest;
import dev.drain.internal.web.tomcat.TomcatInternals;

/**
 * Tracks the requests of a reactive server.
 */
public final class TrackingHttpHandler implements HttpHandler {

	private static final String HANDLER = "org.springframework.web.reactive.HandlerMapping.bestMatchingHandler";

	private final HttpHandler delegate;

	private final Requests requests;

	private TrackingHttpHandler(HttpHandler delegate, Requests requests) {
		this.delegate = delegate;
		this.requests = requests;
	}

	/**
	 * Return a post-processor that wraps a context's handler. A filter or a decorator
	 * bean would be inherited by the management context, whose requests are tracked
	 * apart.
	 * @param requests where to track
	 * @return the post-processor
	 */
	public static BeanPostProcessor installer(Supplier<Requests> requests) {
		return new BeanPostProcessor() {
			@Override
			public Object postProcessAfterInitialization(Object bean, String name) {
				return (bean instanceof HttpHandler handler && name.equals("httpHandler"))
						? new TrackingHttpHandler(handler, requests.get()) : bean;
			}
		};
	}

	@Override
	public Mono<Void> handle(ServerHttpRequest request, ServerHttpResponse response) {
		TrackedRequest tracked = this.requests.create(request.getMethod().name(), request.getPath().value());
		ReactiveStream stream = new ReactiveStream(this.requests, tracked, request, response);
		response.beforeCommit(() -> {
			stream.beforeCommit();
			if (this.requests.isDraining()) {
				onCommitWhileDraining(tracked, request, response);
			}
			return Mono.empty();
		});
		Mono<Void> handled = this.delegate.handle(request, response);
		return stream.serve(handled, this.requests.track(tracked));
	}

	private void onCommitWhileDraining(TrackedRequest tracked, ServerHttpRequest request, ServerHttpResponse response) {
		int status = Objects.requireNonNullElse(response.getStatusCode(), HttpStatus.OK).value();
		this.requests.noteHandled(tracked, request.getAttributes().get(HANDLER), status,
				request.getHeaders().getFirst(HttpHeaders.USER_AGENT));
		if (mayClose(request)) {
			response.getHeaders().setConnection("close");
		}
	}

	// The header would spoil an upgrade. On HTTP/2 only Tomcat fails to take it out.
	private static boolean mayClose(ServerHttpRequest request) {
		String protocol = TomcatInternals.PROTOCOL.of(nativeOf(request), String.class);
		return !"websocket".equalsIgnoreCase(request.getHeaders().getUpgrade())
				&& (protocol == null || protocol.startsWith("HTTP/1"));
	}

	private static @Nullable Object nativeOf(ServerHttpRequest request) {
		if (request instanceof ServerHttpRequestDecorator decorator) {
			return nativeOf(decorator.getDelegate());
		}
		// Spring's own method for this throws if a request is of any other class
		return (request instanceof AbstractServerHttpRequest known) ? known.getNativeRequest() : null;
	}

}
