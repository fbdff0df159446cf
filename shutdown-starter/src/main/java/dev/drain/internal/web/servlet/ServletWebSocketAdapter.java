package dev.drain.internal.web.servlet;

import java.util.Optional;
import java.util.function.Predicate;

import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import org.jspecify.annotations.Nullable;

import org.springframework.core.Ordered;
import org.springframework.web.servlet.HandlerAdapter;
import org.springframework.web.servlet.ModelAndView;
import org.springframework.web.socket.CloseStatus;
import org.springframework.web.socket.WebSocketHandler;
import org.springframework.web.socket.WebSocketMessage;
import org.springframework.web.socket.WebSocketSession;
import org.springframework.web.socket.handler.WebSocketHandlerDecorator;
import org.springframework.web.socket.server.support.WebSocketHttpRequestHandler;
import org.springframework.web.socket.sockjs.support.SockJsHttpRequestHandler;

import dev.drain.internal.web.WebSockets;

/**
 * Comes between Spring MVC and the application's WebSocket handlers, those for STOMP and
 * SockJS included. It works on a copy for each handshake, so no bean is changed.
 */
public final class ServletWebSocketAdapter implements HandlerAdapter, Ordered {

	private final WebSockets webSockets;

	private final Predicate<String> hasPendingMessages;

	/**
	 * Create the adapter.
	 * @param webSockets where to track
	 * @param hasPendingMessages whether other threads are working for a session, by its
	 * id
	 */
	public ServletWebSocketAdapter(WebSockets webSockets, Predicate<String> hasPendingMessages) {
		this.webSockets = webSockets;
		this.hasPendingMessages = hasPendingMessages;
	}

	@Override
	public int getOrder() {
		// Ahead of the adapter for any HttpRequestHandler
		return LOWEST_PRECEDENCE - 1;
	}

	// Not subclasses, which a copy would not do justice
	@Override
	public boolean supports(Object handler) {
		return handler.getClass() == WebSocketHttpRequestHandler.class
				|| handler.getClass() == SockJsHttpRequestHandler.class;
	}

	@Override
	public @Nullable ModelAndView handle(HttpServletRequest request, HttpServletResponse response, Object handler)
			throws Exception {
		if (handler instanceof WebSocketHttpRequestHandler original) {
			WebSocketHttpRequestHandler copy = new WebSocketHttpRequestHandler(
					new Tracking(original.getWebSocketHandler()), original.getHandshakeHandler());
			copy.setHandshakeInterceptors(original.getHandshakeInterceptors());
			copy.handleRequest(request, response);
		}
		else if (handler instanceof SockJsHttpRequestHandler original) {
			Optional.ofNullable(TrackedResponse.of(request)).ifPresent((tracked) -> tracked.request().carriesASocket());
			new SockJsHttpRequestHandler(original.getSockJsService(), new Tracking(original.getWebSocketHandler()))
				.handleRequest(request, response);
		}
		return null;
	}

	/**
	 * Spring Framework 6 asks every adapter this.
	 * @param request the request
	 * @param handler the handler
	 * @return -1, for not known
	 */
	public long getLastModified(HttpServletRequest request, Object handler) {
		return -1;
	}

	/**
	 * Serves one session.
	 */
	private final class Tracking extends WebSocketHandlerDecorator {

		private volatile @Nullable ServletSocket socket;

		private volatile Runnable untrack = () -> {
		};

		Tracking(WebSocketHandler delegate) {
			super(delegate);
		}

		@Override
		public void afterConnectionEstablished(WebSocketSession session) throws Exception {
			ServletSocket socket = new ServletSocket(session, getDelegate(),
					ServletWebSocketAdapter.this.hasPendingMessages);
			socket.beginHandling();
			this.socket = socket;
			this.untrack = ServletWebSocketAdapter.this.webSockets.track(socket);
			try {
				super.afterConnectionEstablished(session);
			}
			finally {
				socket.endHandling();
			}
		}

		@Override
		public void handleMessage(WebSocketSession session, WebSocketMessage<?> message) throws Exception {
			ServletSocket socket = this.socket;
			if (socket == null) {
				super.handleMessage(session, message);
			}
			else if (socket.beginHandling()) {
				try {
					super.handleMessage(session, message);
				}
				finally {
					socket.endHandling();
				}
			}
			else {
				ServletWebSocketAdapter.this.webSockets.refuseMessage();
			}
		}

		@Override
		public void afterConnectionClosed(WebSocketSession session, CloseStatus status) throws Exception {
			ServletSocket socket = this.socket;
			if (socket == null) {
				super.afterConnectionClosed(session, status);
				return;
			}
			try {
				socket.notifyClosed(status);
			}
			finally {
				this.untrack.run();
			}
		}

	}

}
