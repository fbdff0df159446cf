package dev.drain.internal.web.netty;

import java.util.List;
import java.util.function.Supplier;

import reactor.core.publisher.Mono;

import org.springframework.core.Ordered;
import org.springframework.web.reactive.HandlerAdapter;
import org.springframework.web.reactive.HandlerResult;
import org.springframework.web.reactive.socket.WebSocketHandler;
import org.springframework.web.reactive.socket.WebSocketSession;
import org.springframework.web.reactive.socket.adapter.ReactorNettyWebSocketSession.WebSocketConnection;
import org.springframework.web.reactive.socket.server.support.WebSocketHandlerAdapter;
import org.springframework.web.server.ServerWebExchange;

import dev.drain.internal.engine.Settings;
import dev.drain.internal.process.ManagedProcess;
import dev.drain.internal.web.WebSockets;

/**
 * Comes between WebFlux and the application's WebSocket handlers on Reactor Netty.
 */
public final class ReactiveWebSocketAdapter implements HandlerAdapter, Ordered {

	private final Supplier<WebSocketHandlerAdapter> delegate;

	private final WebSockets webSockets;

	private final ManagedProcess process;

	private final Supplier<Settings> settings;

	public ReactiveWebSocketAdapter(Supplier<WebSocketHandlerAdapter> delegate, WebSockets webSockets,
			ManagedProcess process, Supplier<Settings> settings) {
		this.delegate = delegate;
		this.webSockets = webSockets;
		this.process = process;
		this.settings = settings;
	}

	@Override
	public int getOrder() {
		// Ahead of WebSocketHandlerAdapter
		return 1;
	}

	@Override
	public boolean supports(Object handler) {
		return handler instanceof WebSocketHandler;
	}

	@Override
	public Mono<HandlerResult> handle(ServerWebExchange exchange, Object handler) {
		return this.delegate.get().handle(exchange, tracking((WebSocketHandler) handler, false));
	}

	WebSocketHandler tracking(WebSocketHandler original, boolean proxy) {
		return new WebSocketHandler() {
			@Override
			public List<String> getSubProtocols() {
				return original.getSubProtocols();
			}

			@Override
			public Mono<Void> handle(WebSocketSession session) {
				return track(session, original, proxy);
			}

		};
	}

	private Mono<Void> track(WebSocketSession session, WebSocketHandler handler, boolean proxy) {
		WebSocketConnection connection = NettyInternals.SESSION_DELEGATE.of(session, WebSocketConnection.class);
		if (connection == null) {
			return handler.handle(session);
		}
		return new NettySocket(session, connection, this.process, this.settings.get().timeout()).serve(handler, proxy,
				this.webSockets);
	}

}
