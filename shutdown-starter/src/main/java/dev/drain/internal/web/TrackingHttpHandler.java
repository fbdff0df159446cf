package dev.drain.internal.web;

import java.nio.file.Path;
import java.util.function.Supplier;

import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;

import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.core.io.buffer.DataBuffer;
import org.springframework.http.HttpHeaders;
import org.springframework.http.ZeroCopyHttpOutputMessage;
import org.springframework.http.server.reactive.HttpHandler;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.http.server.reactive.ServerHttpRequestDecorator;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.http.server.reactive.ServerHttpResponseDecorator;

import dev.drain.internal.policy.Internals;

/**
 * Tracks the requests of a reactive server.
 */
public final class TrackingHttpHandler implements HttpHandler {

	private final HttpHandler delegate;

	private final Requests requests;

	private TrackingHttpHandler(HttpHandler delegate, Requests requests) {
		this.delegate = delegate;
		this.requests = requests;
	}

	/**
	 * Return a post-processor that wraps a context's handler. A filter or a decorator
	 * bean would be inherited by the management context, and so wait for its scrapes too.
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
		response.beforeCommit(() -> {
			if (this.requests.isDraining() && mayClose(request)) {
				response.getHeaders().setConnection("close");
			}
			return Mono.empty();
		});
		Mono<Void> handled = this.delegate.handle(request, (response instanceof ZeroCopyHttpOutputMessage)
				? new ZeroCopyResponse(response, tracked) : new Response(response, tracked));
		Runnable untrack = this.requests.track(tracked);
		return handled.doFinally((signal) -> untrack.run());
	}

	// The header would spoil an upgrade. On HTTP/2 only Tomcat fails to take it out.
	private static boolean mayClose(ServerHttpRequest request) {
		String protocol = Internals.call(ServerHttpRequestDecorator.getNativeRequest(request), "getProtocol",
				String.class);
		return !"websocket".equalsIgnoreCase(request.getHeaders().getUpgrade())
				&& (protocol == null || protocol.startsWith("HTTP/1"));
	}

	private class Response extends ServerHttpResponseDecorator {

		private final TrackedRequest tracked;

		Response(ServerHttpResponse delegate, TrackedRequest tracked) {
			super(delegate);
			this.tracked = tracked;
		}

		@Override
		public Mono<Void> writeAndFlushWith(Publisher<? extends Publisher<? extends DataBuffer>> events) {
			if (!EventStream.isTypeOf(getHeaders().getFirst(HttpHeaders.CONTENT_TYPE))) {
				return super.writeAndFlushWith(events);
			}
			Sinks.Empty<Void> end = Sinks.empty();
			EventStream stream = TrackingHttpHandler.this.requests.stream(this.tracked, end::tryEmitEmpty);
			return super.writeAndFlushWith(
					Flux.from(events).doOnNext((event) -> stream.onEvent()).takeUntilOther(end.asMono()));
		}

	}

	private final class ZeroCopyResponse extends Response implements ZeroCopyHttpOutputMessage {

		ZeroCopyResponse(ServerHttpResponse delegate, TrackedRequest tracked) {
			super(delegate, tracked);
		}

		@Override
		public Mono<Void> writeWith(Path file, long position, long count) {
			return ((ZeroCopyHttpOutputMessage) getDelegate()).writeWith(file, position, count);
		}

	}

}
