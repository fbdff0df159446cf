package dev.drain.internal.web.netty;

import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

import io.netty.channel.Channel;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import org.reactivestreams.Subscription;
import reactor.core.CoreSubscriber;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Operators;
import reactor.core.publisher.Sinks;
import reactor.netty.Connection;
import reactor.util.context.Context;

import org.springframework.core.io.buffer.NettyDataBufferFactory;
import org.springframework.web.reactive.socket.CloseStatus;
import org.springframework.web.reactive.socket.WebSocketHandler;
import org.springframework.web.reactive.socket.WebSocketMessage;
import org.springframework.web.reactive.socket.WebSocketSession;
import org.springframework.web.reactive.socket.adapter.ReactorNettyWebSocketSession;
import org.springframework.web.reactive.socket.adapter.ReactorNettyWebSocketSession.WebSocketConnection;

import dev.drain.internal.process.ManagedProcess;
import dev.drain.internal.web.ConnectionDeadlines;
import dev.drain.internal.web.TrackedSocket;
import dev.drain.internal.web.WebSockets;

/**
 * A WebSocket on Reactor Netty. Its incoming messages end, so that a handler which
 * answers them finishes the last and ends too. One that also pushes never ends, and is
 * closed once its client seems to have had its answers.
 */
final class NettySocket extends TrackedSocket {

	private final WebSocketSession session;

	private final WebSocketConnection connection;

	private final Channel channel;

	private final ManagedProcess process;

	private final Duration subscriptionAge;

	private final Sinks.Empty<Void> endOfMessages = Sinks.empty();

	private final Sinks.Empty<Void> dropped = Sinks.empty();

	private final CompletableFuture<Boolean> closeSent = new CompletableFuture<>();

	private final AtomicLong sent = new AtomicLong();

	private final AtomicInteger unanswered = new AtomicInteger();

	private volatile @Nullable Instant lastMessage;

	private volatile Instant lastSent = Instant.MIN;

	private volatile boolean finishing;

	private volatile boolean messagesEnded;

	private volatile boolean handlerEnded;

	private volatile boolean handlerGone;

	NettySocket(WebSocketSession session, WebSocketConnection connection, ManagedProcess process,
			Duration subscriptionAge) {
		super(session.getHandshakeInfo().getUri());
		this.session = session;
		this.connection = connection;
		this.channel = ((Connection) connection.getInbound()).channel();
		this.process = process;
		this.subscriptionAge = subscriptionAge;
	}

	/**
	 * Run a handler on it.
	 * @param proxy whether the handler passes messages on. It would drop the answers
	 * still to come if its incoming messages ended, so those only fall silent
	 */
	Mono<Void> serve(WebSocketHandler handler, boolean proxy, WebSockets webSockets) {
		Runnable untrack = webSockets.track(this);
		this.channel.closeFuture().addListener((closed) -> untrack.run());
		return Mono.defer(() -> handler.handle(new Session(proxy))).then(Mono.defer(() -> {
			this.handlerEnded = true;
			// Were this to complete first, Reactor Netty would close without a code
			return this.finishing ? Mono.fromFuture(this.closeSent, true).then() : Mono.empty();
		})).takeUntilOther(this.dropped.asMono()).doFinally((signal) -> this.handlerGone = true);
	}

	@Override
	protected boolean stopReceiving() {
		if (!this.finishing) {
			this.finishing = true;
			// On the thread that delivers them, so that none is half delivered
			this.channel.eventLoop().execute(() -> {
				this.endOfMessages.tryEmitEmpty();
				this.messagesEnded = true;
			});
		}
		return this.messagesEnded;
	}

	@Override
	protected boolean isAnswered(Instant now) {
		Instant last = this.lastMessage;
		return this.handlerEnded || last == null || now
			.isAfter(last.plus((this.unanswered.get() > 0) ? this.subscriptionAge : ConnectionDeadlines.SILENCE));
	}

	@Override
	protected boolean isSending(Instant now) {
		return this.lastSent.isAfter(now.minus(ConnectionDeadlines.RECENTLY));
	}

	@Override
	protected boolean hasFinished() {
		return this.handlerEnded;
	}

	@Override
	protected void close() {
		this.session.close(CloseStatus.GOING_AWAY).onErrorComplete().doFinally((signal) -> {
			this.closeSent.complete(true);
			// A handler that only pushes would not notice until its next message
			this.dropped.tryEmitEmpty();
		}).subscribe();
	}

	@Override
	protected long writeMark() {
		return this.sent.get();
	}

	@Override
	protected boolean isWriteBlocked() {
		return !this.channel.isWritable() && this.channel.isActive();
	}

	@Override
	@SuppressWarnings("FutureReturnValueIgnored")
	protected void drop() {
		this.channel.close();
		this.dropped.tryEmitEmpty();
	}

	@Override
	protected boolean isGone() {
		return this.handlerGone && !this.channel.isActive();
	}

	/**
	 * Of the same class as the session that it replaces, since handlers may cast it.
	 */
	private final class Session extends ReactorNettyWebSocketSession {

		private final boolean proxy;

		Session(boolean proxy) {
			super(NettySocket.this.connection.getInbound(), NettySocket.this.connection.getOutbound(),
					NettySocket.this.session.getHandshakeInfo(),
					(NettyDataBufferFactory) NettySocket.this.session.bufferFactory());
			this.proxy = proxy;
		}

		@Override
		public Flux<WebSocketMessage> receive() {
			return NettySocket.this.session.receive()
				.transform(Operators
					.<WebSocketMessage, WebSocketMessage>lift((source, subscriber) -> new KeepOpen(subscriber)))
				.takeUntilOther(NettySocket.this.endOfMessages.asMono())
				.concatWith(Mono.defer(() -> (this.proxy && NettySocket.this.finishing) ? Mono.never() : Mono.empty()))
				.doOnNext((message) -> {
					if (message.getType() != WebSocketMessage.Type.PONG) {
						NettySocket.this.unanswered.incrementAndGet();
						NettySocket.this.lastMessage = NettySocket.this.process.now();
					}
				});
		}

		@Override
		public Mono<Void> send(Publisher<WebSocketMessage> messages) {
			return super.send(Flux.from(messages).doOnNext((message) -> {
				NettySocket.this.sent.incrementAndGet();
				NettySocket.this.lastSent = NettySocket.this.process.now();
				NettySocket.this.unanswered.updateAndGet((count) -> Math.max(count - 1, 0));
			}));
		}

	}

	/**
	 * Reactor Netty closes the socket when its messages are cancelled, answered or not.
	 */
	private final class KeepOpen implements CoreSubscriber<WebSocketMessage> {

		private final CoreSubscriber<? super WebSocketMessage> subscriber;

		KeepOpen(CoreSubscriber<? super WebSocketMessage> subscriber) {
			this.subscriber = subscriber;
		}

		@Override
		public void onSubscribe(Subscription messages) {
			this.subscriber.onSubscribe(new Subscription() {
				@Override
				public void request(long count) {
					messages.request(count);
				}

				@Override
				public void cancel() {
					if (!NettySocket.this.finishing) {
						messages.cancel();
					}
				}
			});
		}

		@Override
		public void onNext(WebSocketMessage message) {
			if (!NettySocket.this.messagesEnded) {
				this.subscriber.onNext(message);
			}
		}

		@Override
		public void onError(Throwable ex) {
			this.subscriber.onError(ex);
		}

		@Override
		public void onComplete() {
			this.subscriber.onComplete();
		}

		@Override
		public Context currentContext() {
			return this.subscriber.currentContext();
		}

	}

}
