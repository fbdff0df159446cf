package dev.drain.internal.web.servlet;

import java.io.IOException;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;

import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

import org.springframework.web.socket.CloseStatus;
import org.springframework.web.socket.WebSocketHandler;
import org.springframework.web.socket.WebSocketSession;
import org.springframework.web.socket.adapter.NativeWebSocketSession;

import dev.drain.internal.web.TrackedSocket;

/**
 * A WebSocket on a servlet container. It is closed between two messages.
 */
final class ServletSocket extends TrackedSocket {

	private static final Log logger = LogFactory.getLog(ServletSocket.class);

	private final WebSocketSession session;

	private final WebSocketHandler handler;

	private final Predicate<String> hasPendingMessages;

	private final AtomicBoolean notifying = new AtomicBoolean();

	private volatile @Nullable Thread thread;

	private volatile boolean notified;

	private volatile boolean dropped;

	private int handling;

	private boolean finishing;

	private boolean finished;

	ServletSocket(WebSocketSession session, WebSocketHandler handler, Predicate<String> hasPendingMessages) {
		super(session.getUri());
		this.session = session;
		this.handler = handler;
		this.hasPendingMessages = hasPendingMessages;
	}

	/**
	 * Note that a message is being handled, unless it is too late to answer one.
	 */
	synchronized boolean beginHandling() {
		if (!this.finished) {
			this.handling++;
			this.thread = Thread.currentThread();
		}
		return !this.finished;
	}

	synchronized void endHandling() {
		if (--this.handling == 0) {
			this.thread = null;
			// A client that never pauses would give the drain no moment to close in
			this.finished |= this.finishing;
		}
	}

	@Override
	protected synchronized boolean stopReceiving() {
		this.finishing = true;
		this.finished |= this.handling == 0;
		return this.finished;
	}

	@Override
	protected boolean isAnswered(Instant now) {
		return !this.hasPendingMessages.test(this.session.getId());
	}

	@Override
	protected void close() {
		try {
			container().allowTimeToClose();
			this.session.close(CloseStatus.GOING_AWAY);
		}
		catch (IOException | RuntimeException ex) {
			logger.debug("Could not close a WebSocket, which will be dropped", ex);
		}
	}

	@Override
	protected boolean isWriteBlocked() {
		return container().isWriteBlocked();
	}

	@Override
	protected long writeMark() {
		return container().writeMark();
	}

	@Override
	protected void drop() {
		try {
			container().cut();
			notifyClosed(CloseStatus.GOING_AWAY);
		}
		catch (Exception ex) {
			logger.warn("Could not drop a WebSocket, which the server's stop will cut", ex);
		}
		this.dropped = true;
	}

	void notifyClosed(CloseStatus status) throws Exception {
		if (this.notifying.compareAndSet(false, true)) {
			try {
				this.handler.afterConnectionClosed(this.session, status);
			}
			finally {
				this.notified = true;
			}
		}
	}

	@Override
	protected boolean isGone() {
		return this.notified && this.thread == null && (this.dropped || !container().awaitsClosingHandshake());
	}

	private ContainerSocket container() {
		return new ContainerSocket(
				(this.session instanceof NativeWebSocketSession wrapper) ? wrapper.getNativeSession() : this.session);
	}

	@Override
	protected @Nullable Thread thread() {
		return this.thread;
	}

}
