package dev.drain.internal.pending;

import java.util.Objects;
import java.util.function.Consumer;

import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import reactor.core.CoreSubscriber;
import reactor.core.Fuseable;
import reactor.core.Scannable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.FluxOperator;
import reactor.core.publisher.Hooks;
import reactor.core.publisher.Mono;
import reactor.core.publisher.MonoOperator;
import reactor.core.publisher.Operators;

import org.springframework.context.event.ApplicationListenerMethodAdapter;
import org.springframework.util.ObjectUtils;

/**
 * A Reactor hook that reports the subscribers of {@code subscribe()}, of
 * {@code toFuture()} and of what an {@code @EventListener} returns, and passes each on as
 * it is.
 * <p>
 * {@code Operators.lift} would be shorter. But with automatic context propagation it
 * wraps every subscriber, which costs time and hides the one that is wanted.
 */
final class SubscriberHook {

	private final String key = ObjectUtils.identityToString(this);

	private final Consumer<Object> listener;

	private final Consumer<Throwable> onFailure;

	private volatile boolean used;

	private volatile @Nullable Thread prober;

	private volatile @Nullable Throwable failure;

	SubscriberHook(Consumer<Object> listener, Consumer<Throwable> onFailure) {
		this.onFailure = onFailure;
		this.listener = listener;
	}

	void install() {
		Hooks.onLastOperator(this.key, this::tap);
	}

	void uninstall() {
		Hooks.resetOnLastOperator(this.key);
	}

	/**
	 * Return whether subscribers have stopped reaching the hook. An application that has
	 * never subscribed is spared the loading of Reactor's classes.
	 */
	boolean isBlind() {
		if (!this.used) {
			return false;
		}
		this.prober = Thread.currentThread();
		Mono.never().subscribe().dispose();
		return this.prober != null;
	}

	private Publisher<Object> tap(Publisher<Object> source) {
		if (!this.used) {
			this.used = true;
		}
		if (source instanceof Mono<Object> mono) {
			return new TappedMono(mono);
		}
		if (source instanceof Flux<Object> flux) {
			return new TappedFlux(flux);
		}
		// A ParallelFlux, which is too rare for the cost of a lift to matter
		return Operators.liftPublisher((rails, subscriber) -> {
			onSubscribe(subscriber);
			return subscriber;
		}).apply(source);
	}

	// This runs inside the application's own call of subscribe()
	private void onSubscribe(Object subscriber) {
		try {
			Object unwrapped = unwrap(subscriber);
			if (isWanted(unwrapped)) {
				report(unwrapped);
			}
		}
		catch (RuntimeException | LinkageError ex) {
			if (this.failure == null) {
				this.failure = ex;
				this.onFailure.accept(ex);
			}
		}
	}

	/**
	 * Return the first error that has kept a subscriber from being reported, if any.
	 */
	@Nullable Throwable failure() {
		return this.failure;
	}

	private static Object unwrap(Object subscriber) {
		boolean wrapper = ReactorInternals.FLUX_WRAPPER.isInstance(subscriber)
				|| ReactorInternals.FUSEABLE_WRAPPER.isInstance(subscriber)
				|| ReactorInternals.MONO_WRAPPER.isInstance(subscriber);
		return wrapper ? unwrap(wrappedBy(subscriber)) : subscriber;
	}

	private static boolean isWanted(Object subscriber) {
		return ReactorInternals.MONO_SUBSCRIBER.isInstance(subscriber)
				|| ReactorInternals.FLUX_SUBSCRIBER.isInstance(subscriber)
				|| ReactorInternals.FUTURE.isInstance(subscriber) || isOfAListener(subscriber);
	}

	static boolean isOfAListener(Object subscriber) {
		return ReactorInternals.STRICT_SUBSCRIBER.isInstance(subscriber)
				&& wrappedBy(subscriber).getClass().getNestHost() == ApplicationListenerMethodAdapter.class;
	}

	private static Object wrappedBy(Object subscriber) {
		return Objects.requireNonNull(Scannable.from(subscriber).scanUnsafe(Scannable.Attr.ACTUAL));
	}

	private void report(Object subscriber) {
		if (this.prober == Thread.currentThread()) {
			this.prober = null;
		}
		else {
			this.listener.accept(subscriber);
		}
	}

	// Both taps are Fuseable and answer scans as their source does, or Reactor would wrap
	// the subscriber on their account
	private final class TappedMono extends MonoOperator<Object, Object> implements Fuseable {

		TappedMono(Mono<Object> source) {
			super(source);
		}

		@Override
		public void subscribe(CoreSubscriber<? super Object> subscriber) {
			this.source.subscribe(subscriber);
			onSubscribe(subscriber);
		}

		@Override
		@SuppressWarnings("rawtypes")
		public @Nullable Object scanUnsafe(Attr key) {
			return Scannable.from(this.source).scanUnsafe(key);
		}

	}

	private final class TappedFlux extends FluxOperator<Object, Object> implements Fuseable {

		TappedFlux(Flux<Object> source) {
			super(source);
		}

		@Override
		public void subscribe(CoreSubscriber<? super Object> subscriber) {
			this.source.subscribe(subscriber);
			onSubscribe(subscriber);
		}

		@Override
		@SuppressWarnings("rawtypes")
		public @Nullable Object scanUnsafe(Attr key) {
			return Scannable.from(this.source).scanUnsafe(key);
		}

	}

}
