package dev.drain.internal.threads;

import java.lang.StackWalker.StackFrame;
import java.lang.ref.WeakReference;
import java.time.Instant;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;

import org.jspecify.annotations.Nullable;
import reactor.core.Disposable;

import dev.drain.internal.engine.Progress;
import dev.drain.internal.process.ManagedProcess;
import dev.drain.internal.support.Internals;
import dev.drain.internal.support.Stacks;

/**
 * The chains that the application's own code has begun since start-up, with
 * {@code subscribe()}, {@code toFuture()} or an event for a reactive listener. One that
 * was older than the timeout at the signal is left running.
 */
final class ReactorSubscriptions extends PendingWork {

	/**
	 * Frames that stand between a call of {@code subscribe()} and the hook, or between a
	 * method reference and the code that passed it.
	 */
	private static final List<String> PLUMBING = List.of("reactor.core.", "java.", "kotlin.",
			"dev.drain.internal.threads.");

	private static final StackWalker WALKER = StackWalker.getInstance(Set.of(), 12);

	private static final int LEAST_BETWEEN_PURGES = 256;

	private final Queue<Subscription> subscriptions = new ConcurrentLinkedQueue<>();

	private final AtomicInteger untilPurge = new AtomicInteger(LEAST_BETWEEN_PURGES);

	private final SubscriberHook hook = new SubscriberHook(this::onSubscribe);

	private final ApplicationCode code;

	private final ManagedProcess process;

	ReactorSubscriptions(ApplicationCode code, ManagedProcess process, Progress progress) {
		super("reactorSubscriptions", "subscription", progress);
		this.code = code;
		this.process = process;
	}

	@Override
	void onStartUpEnded() {
		if (!isIgnored()) {
			this.hook.install();
		}
	}

	@Override
	void close() {
		this.hook.uninstall();
	}

	private void onSubscribe(Object subscriber) {
		// One that has completed within subscribe() is spared the stack walk
		if (hasEnded(subscriber)) {
			return;
		}
		// Spring subscribes for a listener, some way below the code that has published
		Predicate<StackFrame> skipped = SubscriberHook.isOfAListener(subscriber)
				? (frame) -> !this.code.includes(frame.getClassName()) : ReactorSubscriptions::isPlumbing;
		StackFrame caller = WALKER.walk((frames) -> frames.dropWhile(skipped).findFirst()).orElse(null);
		if (caller != null && this.code.includes(caller.getClassName())) {
			this.subscriptions.add(new Subscription(subscriber, caller, this.process.now()));
			// The subscriber is not wrapped, so nothing reports its end
			if (this.untilPurge.decrementAndGet() == 0) {
				this.subscriptions.removeIf(Subscription::hasEnded);
				this.untilPurge.set(Math.max(this.subscriptions.size(), LEAST_BETWEEN_PURGES));
			}
		}
	}

	private static boolean isPlumbing(StackFrame frame) {
		String type = frame.getClassName();
		for (String prefix : PLUMBING) {
			if (type.startsWith(prefix)) {
				return true;
			}
		}
		return false;
	}

	private static boolean hasEnded(@Nullable Object subscriber) {
		if (subscriber instanceof Disposable disposable) {
			return disposable.isDisposed();
		}
		return (subscriber instanceof Future<?> future) ? future.isDone()
				: subscriber == null || Internals.SUBSCRIBER_DONE.isTrueOf(subscriber);
	}

	@Override
	public void onDrainStart() {
		if (this.hook.isBlind()) {
			progress().couldNotCount(name(), new IllegalStateException(
					"Since start-up, the starter's Hooks.onLastOperator has been removed, or another has been added that wraps subscribers. "
							+ "Add your own hooks while the beans are created, and remove them only by their key"));
		}
	}

	@Override
	List<Item> items() {
		Instant oldest = this.process.now()
			.minus(progress().deadlines().elapsed())
			.minus(progress().settings().timeout());
		return this.subscriptions.stream()
			.filter((subscription) -> !subscription.hasEnded())
			.map((subscription) -> new Item(subscription,
					() -> Stacks.describe(subscription.caller.toStackTraceElement()),
					subscription.began.isBefore(oldest)))
			.toList();
	}

	/**
	 * Refers weakly to its subscriber, which cannot be signalled once it is unreachable.
	 */
	private static final class Subscription extends WeakReference<Object> {

		private final Instant began;

		private final StackFrame caller;

		Subscription(Object subscriber, StackFrame caller, Instant began) {
			super(subscriber);
			this.began = began;
			this.caller = caller;
		}

		boolean hasEnded() {
			return ReactorSubscriptions.hasEnded(get());
		}

	}

}
