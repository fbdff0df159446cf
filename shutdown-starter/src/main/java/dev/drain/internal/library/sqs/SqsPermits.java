package dev.drain.internal.library.sqs;

import java.lang.reflect.Method;
import java.time.Duration;
import java.time.Instant;

import org.springframework.util.ReflectionUtils;

import dev.drain.DrainGroup;
import dev.drain.internal.adapter.AdapterSupport;
import dev.drain.internal.adapter.BusyMember;
import dev.drain.internal.adapter.OwnLimit;

/**
 * The permits of one queue, which are held by its messages and by its polls. As it stops,
 * a container waits for them, and then ends the timer that sends its acknowledgements. So
 * that wait is the place to lift the limit, and to let the timer fire once more.
 * <p>
 * The queue's {@code BackPressureHandler} is reached by reflection, since it has another
 * package and other methods in Spring Cloud AWS 3 than in 4.1.
 */
final class SqsPermits {

	private final Object handler;

	private final SqsMessages<?> messages;

	private final AdapterSupport support;

	private boolean allReturned;

	private SqsPermits(Object handler, SqsMessages<?> messages, AdapterSupport support) {
		this.handler = handler;
		this.messages = messages;
		this.support = support;
	}

	/**
	 * Take over the wait of a message source that is about to be stopped.
	 */
	static void install(Object source, SqsMessages<?> messages, AdapterSupport support) {
		SqsLibrary.PERMITS.intercept(source, "drain", (handler, drain,
				arguments) -> new SqsPermits(handler, messages, support).drain(drain, (Duration) arguments[0]));
	}

	private boolean drain(Method method, Duration limit) {
		try {
			await(method, limit.equals(SqsMessages.DEFAULT_LIMIT) ? OwnLimit.LIFTED : limit);
			// To say false would have it cancel its polls, which can throw
			return true;
		}
		catch (InterruptedException ex) {
			Thread.currentThread().interrupt();
			return false;
		}
	}

	// An open poll may yet bring messages, which would be hidden from other instances for
	// their visibility timeout. That is worth half of the time, but not all.
	private void await(Method drain, Duration limit) throws InterruptedException {
		Instant end = this.support.now().plus(limit);
		Instant endOfPolls = this.support.now().plus(this.support.untilCutOff(DrainGroup.WORKERS).dividedBy(2));
		this.support.awaitWhile(() -> !areAllReturned(drain) && this.support.now().isBefore(end)
				&& (this.support.now().isBefore(endOfPolls) || this.messages.inProgress() > 0
						|| !this.messages.untilAcknowledged().isZero()));
		if (!this.allReturned && this.messages.inProgress() > 0) {
			this.messages.noteCut();
		}
		if (this.messages.areAcknowledgedByHand()) {
			// A task that the listener has left behind may be the one to do that
			while (this.support.now().isBefore(end) && this.support.anyHasWork(BusyMember::isWorking)) {
				Thread.sleep(50);
				this.messages.noteActivity();
			}
		}
		Thread.sleep(this.messages.untilAcknowledged().toMillis());
	}

	// The handler's drain takes the permits, so it succeeds only once
	private boolean areAllReturned(Method drain) {
		this.allReturned = this.allReturned
				|| Boolean.TRUE.equals(ReflectionUtils.invokeMethod(drain, this.handler, Duration.ZERO));
		return this.allReturned;
	}

}
