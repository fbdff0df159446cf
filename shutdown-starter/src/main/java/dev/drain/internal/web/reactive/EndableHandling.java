package dev.drain.internal.web.reactive;

import java.util.concurrent.atomic.AtomicBoolean;

import org.jspecify.annotations.Nullable;
import org.reactivestreams.Subscription;
import reactor.core.CoreSubscriber;
import reactor.core.publisher.Mono;
import reactor.core.publisher.MonoOperator;
import reactor.core.publisher.Operators;
import reactor.util.context.Context;

/**
 * The handling of one request, which can be ended from outside. It does what
 * {@code doOnSuccess}, {@code takeUntilOther} and {@code doFinally} would, in one
 * operator, since every request pays for it. The server subscribes to it once.
 */
final class EndableHandling extends MonoOperator<Void, Void> {

	private final AtomicBoolean over = new AtomicBoolean();

	private final Runnable onCompletion;

	private final Runnable onEnd;

	private volatile @Nullable Link link;

	/**
	 * Wrap a handler's result.
	 * @param onCompletion runs when the handler has completed, before the server is told
	 * @param onEnd runs last, however the handling has ended
	 */
	EndableHandling(Mono<Void> handled, Runnable onCompletion, Runnable onEnd) {
		super(handled);
		this.onCompletion = onCompletion;
		this.onEnd = onEnd;
	}

	@Override
	public void subscribe(CoreSubscriber<? super Void> server) {
		try {
			this.source.subscribe(new Link(server));
		}
		catch (RuntimeException | Error ex) {
			// Reactor throws what it holds to be fatal, and sends no signal
			finish(() -> {
			});
			throw ex;
		}
	}

	void cancelHandler() {
		Link link = this.link;
		if (link != null) {
			link.cancelHandler();
		}
	}

	/**
	 * Cancel the handler, and tell the server that it has completed.
	 */
	void end() {
		Link link = this.link;
		if (link != null) {
			finish(() -> {
				link.cancelHandler();
				link.server.onComplete();
			});
		}
	}

	private void finish(Runnable lastSignal) {
		if (this.over.compareAndSet(false, true)) {
			try {
				lastSignal.run();
			}
			finally {
				this.onEnd.run();
			}
		}
	}

	private final class Link implements CoreSubscriber<Void>, Subscription {

		private final CoreSubscriber<? super Void> server;

		private Subscription handler = Operators.emptySubscription();

		Link(CoreSubscriber<? super Void> server) {
			this.server = server;
		}

		@Override
		public Context currentContext() {
			return this.server.currentContext();
		}

		@Override
		public void onSubscribe(Subscription handler) {
			this.handler = handler;
			EndableHandling.this.link = this;
			this.server.onSubscribe(this);
		}

		@Override
		public void request(long count) {
			this.handler.request(count);
		}

		@Override
		public void onNext(Void none) {
		}

		@Override
		public void onComplete() {
			finish(() -> {
				EndableHandling.this.onCompletion.run();
				this.server.onComplete();
			});
		}

		@Override
		public void onError(Throwable failure) {
			finish(() -> this.server.onError(failure));
		}

		@Override
		public void cancel() {
			finish(this::cancelHandler);
		}

		void cancelHandler() {
			this.handler.cancel();
		}

	}

}
