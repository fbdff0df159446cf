package dev.drain.internal.integration.sqs;

import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicInteger;

import io.awspring.cloud.sqs.listener.IdentifiableContainerComponent;
import io.awspring.cloud.sqs.listener.backpressure.BackPressureHandler;
import io.awspring.cloud.sqs.listener.backpressure.BatchAwareBackPressureHandler;

import dev.drain.DrainGroup;
import dev.drain.internal.engine.Member;
import dev.drain.internal.integration.AdapterSupport;
import dev.drain.internal.integration.OwnLimit;
import dev.drain.internal.support.Poll;

/**
 * The permits of one queue, which are held by its messages and by its polls. As it stops,
 * a container waits for them, and then ends the timer that sends its acknowledgements. So
 * that wait is the place to lift the limit, and to let the timer fire once more.
 */
final class SqsPermits implements BatchAwareBackPressureHandler, IdentifiableContainerComponent {

	private final BatchAwareBackPressureHandler handler;

	private final SqsMessages<?> messages;

	private final AdapterSupport support;

	private final AtomicInteger held = new AtomicInteger();

	SqsPermits(BackPressureHandler handler, SqsMessages<?> messages, AdapterSupport support) {
		this.handler = (BatchAwareBackPressureHandler) handler;
		this.messages = messages;
		this.support = support;
	}

	@Override
	public int requestBatch() throws InterruptedException {
		return hold(this.handler.requestBatch());
	}

	@Override
	public int request(int amount) throws InterruptedException {
		return hold(this.handler.request(amount));
	}

	private int hold(int granted) {
		this.held.addAndGet(granted);
		return granted;
	}

	@Override
	public void release(int amount, ReleaseReason reason) {
		this.handler.release(amount, reason);
		this.held.addAndGet(-amount);
	}

	@Override
	public boolean drain(Duration limit) {
		if (!this.support.hasBegun()) {
			return this.handler.drain(limit);
		}
		try {
			// To say false would have it cancel its polls, which can throw
			return !await(limit.equals(SqsMessages.DEFAULT_LIMIT) ? OwnLimit.LIFTED : limit)
					|| this.handler.drain(limit);
		}
		catch (InterruptedException ex) {
			Thread.currentThread().interrupt();
			return false;
		}
	}

	// An open poll may yet bring messages, which would be hidden from other instances for
	// their visibility timeout. That is worth half of the time, but not all.
	private boolean await(Duration limit) throws InterruptedException {
		Instant end = Instant.now().plus(limit);
		Instant endOfPolls = Instant.now().plus(this.support.untilCutOff(DrainGroup.WORKERS).dividedBy(2));
		Poll.whileTrue(() -> this.held.get() > 0 && Instant.now().isBefore(end) && (Instant.now().isBefore(endOfPolls)
				|| this.messages.inProgress() > 0 || !this.messages.untilAcknowledged().isZero()));
		boolean over = this.held.get() <= 0;
		if (!over && this.messages.inProgress() > 0) {
			this.messages.noteCut();
		}
		if (this.messages.areAcknowledgedByHand()) {
			// A task that the listener has left behind may be the one to do that
			while (Instant.now().isBefore(end) && this.support.anyHasWork(Member::isWorking)) {
				Thread.sleep(50);
				this.messages.noteActivity();
			}
		}
		Thread.sleep(this.messages.untilAcknowledged().toMillis());
		return over;
	}

	@Override
	public void setId(String id) {
		if (this.handler instanceof IdentifiableContainerComponent named) {
			named.setId(id);
		}
	}

	@Override
	public String getId() {
		return (this.handler instanceof IdentifiableContainerComponent named) ? named.getId() : "";
	}

}
