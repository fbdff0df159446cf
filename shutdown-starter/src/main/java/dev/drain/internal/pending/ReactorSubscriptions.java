package dev.drain.internal.pending;

import java.lang.StackWalker.Option;
import java.lang.StackWalker.StackFrame;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import java.util.function.Supplier;

import org.jspecify.annotations.Nullable;
import reactor.core.Disposable;

import dev.drain.internal.engine.Deadlines;
import dev.drain.internal.engine.Findings;
import dev.drain.internal.engine.Members;
import dev.drain.internal.engine.Settings;
import dev.drain.internal.process.ManagedProcess;
import dev.drain.internal.scan.ApplicationCode;
import dev.drain.internal.support.Stacks;

/**
 * The chains that have begun since start-up, by the application's own call of
 * {@code subscribe()} or {@code toFuture()}, or by an event for a reactive listener. One
 * that was older than the timeout at the signal is left running.
 */
final class ReactorSubscriptions extends PendingWork {

	/**
	 * A method reference has only a hidden frame. The depth reaches the caller of
	 * {@code subscribe()} in one batch of frames, since a second is costly.
	 */
	private static final StackWalker WALKER = StackWalker.getInstance(Set.of(Option.SHOW_HIDDEN_FRAMES), 14);

	private static final int LEAST_BETWEEN_PURGES = 256;

	private static final Duration PURGE_INTERVAL = Duration.ofSeconds(5);

	private final AtomicBoolean purgeIsDue = new AtomicBoolean();

	private final Queue<Subscription> subscriptions = new ConcurrentLinkedQueue<>();

	private final AtomicInteger untilPurge = new AtomicInteger(LEAST_BETWEEN_PURGES);

	private final SubscriberHook hook;

	private final ApplicationCode code;

	private final ManagedProcess process;

	private final Deadlines deadlines;

	private final Members members;

	ReactorSubscriptions(ApplicationCode code, ManagedProcess process, Supplier<Settings> settings, Deadlines deadlines,
			Members members, Findings findings) {
		super("reactorSubscriptions", "subscription", settings);
		this.hook = new SubscriberHook(this::onSubscribe,
				(failure) -> findings.notWatched("Reactor's subscriptions (" + failure + ")"));
		this.code = code;
		this.process = process;
		this.deadlines = deadlines;
		this.members = members;
	}

	@Override
	public void onStartUpEnded() {
		if (!isIgnored()) {
			this.hook.install();
		}
	}

	@Override
	public void close() {
		this.hook.uninstall();
	}

	private void onSubscribe(Object subscriber) {
		// One that has completed within subscribe() is spared the stack walk
		if (hasEnded(subscriber)) {
			return;
		}
		if (SubscriberHook.isOfAListener(subscriber)) {
			// Spring subscribes some way below the publisher, or on another thread
			add(subscriber, firstFrame(this.code::includes));
		}
		else {
			StackFrame caller = firstFrame(ReactorSubscriptions::isAboveTheHook);
			if (caller != null && this.code.includes(caller.getClassName())) {
				add(subscriber, caller);
			}
		}
	}

	private static @Nullable StackFrame firstFrame(Predicate<String> className) {
		return WALKER.walk((frames) -> frames.filter((frame) -> className.test(frame.getClassName())).findFirst())
			.orElse(null);
	}

	private static boolean isAboveTheHook(String className) {
		return !className.startsWith("reactor.core.") && !className.startsWith(PendingWork.class.getPackageName());
	}

	private void add(Object subscriber, @Nullable StackFrame caller) {
		this.subscriptions.add(new Subscription(subscriber, caller, this.process.now()));
		// The subscriber is not wrapped, so nothing reports its end
		if (this.untilPurge.decrementAndGet() == 0) {
			purge();
		}
	}

	private void purge() {
		this.subscriptions.removeIf(Subscription::hasEnded);
		int left = this.subscriptions.size();
		this.untilPurge.set(Math.max(left, LEAST_BETWEEN_PURGES));
		// After a burst, no further subscription may come to trigger the next
		if (left >= LEAST_BETWEEN_PURGES && this.purgeIsDue.compareAndSet(false, true)) {
			this.process.at(this.process.now().plus(PURGE_INTERVAL), () -> this.process.spawn("drain-purge", () -> {
				this.purgeIsDue.set(false);
				purge();
			}));
		}
	}

	private static boolean hasEnded(@Nullable Object subscriber) {
		if (subscriber instanceof Disposable disposable) {
			return disposable.isDisposed();
		}
		if (subscriber instanceof Future<?> future) {
			// A time limit completes the future, and leaves its chain running
			AtomicReference<?> chain = ReactorInternals.FUTURE_SUBSCRIPTION.of(future, AtomicReference.class);
			return future.isDone() && (chain == null || chain.get() == null);
		}
		return subscriber == null || ReactorInternals.SUBSCRIBER_DONE.isTrueOf(subscriber);
	}

	@Override
	public void onDrainStart() {
		Throwable failure = this.hook.failure();
		if (failure != null) {
			this.members.couldNotCount(name(), failure);
		}
		else if (this.hook.isBlind()) {
			this.members.couldNotCount(name(), new IllegalStateException(
					"Since start-up, the starter's Hooks.onLastOperator has been removed, or another has been added that wraps subscribers. "
							+ "Add your own hooks while the beans are created, and remove them only by their key"));
		}
	}

	@Override
	List<Item> items() {

		return this.subscriptions.stream()
			.filter((subscription) -> !subscription.hasEnded())
			.map((subscription) -> new Item(subscription, subscription::origin,
					this.deadlines.hasOutlivedTheTimeout(subscription.began)))
			.toList();
	}

	/**
	 * Refers weakly to its subscriber, which cannot be signalled once it is unreachable.
	 */
	private static final class Subscription extends WeakReference<Object> {

		private final Instant began;

		private final @Nullable StackFrame caller;

		Subscription(Object subscriber, @Nullable StackFrame caller, Instant began) {
			super(subscriber);
			this.began = began;
			this.caller = caller;
		}

		String origin() {
			if (this.caller == null) {
				return "an event listener";
			}
			String type = this.caller.getClassName();
			return Stacks.isLambda(type) ? "a method reference in " + Stacks.withoutLambda(type)
					: Stacks.describe(this.caller.toStackTraceElement());
		}

		boolean hasEnded() {
			return ReactorSubscriptions.hasEnded(get());
		}

	}

}
