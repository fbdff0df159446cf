package dev.drain.internal.workers;

import java.time.Clock;
import java.time.Instant;
import java.time.ZoneId;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Consumer;

/**
 * A scheduler's clock, which can end the triggers that were registered in code. The next
 * firing of one sits in the queue looking like any one-time task, and nothing lists them.
 * But it reads the clock before it runs, and there it is refused, as its successor would
 * be by a scheduler that is shut down.
 */
final class TriggerClock extends Clock {

	static final String TRIGGER = "org.springframework.scheduling.concurrent.ReschedulingRunnable";

	private final Clock clock;

	private volatile boolean ended;

	private TriggerClock(Clock clock) {
		this.clock = clock;
	}

	static TriggerClock install(Clock original, Consumer<Clock> setter) {
		TriggerClock clock = new TriggerClock(original);
		setter.accept(clock);
		return clock;
	}

	void endTriggers() {
		this.ended = true;
	}

	@Override
	public Instant instant() {
		if (this.ended && StackWalker.getInstance()
			.walk((frames) -> frames.skip(1).limit(1).anyMatch(TriggerClock::isFiring))) {
			throw new RejectedExecutionException("Periodic tasks have ended, as the application is stopping");
		}
		return this.clock.instant();
	}

	private static boolean isFiring(StackWalker.StackFrame frame) {
		return frame.getClassName().equals(TRIGGER) && frame.getMethodName().equals("run");
	}

	@Override
	public ZoneId getZone() {
		return this.clock.getZone();
	}

	@Override
	public Clock withZone(ZoneId zone) {
		return this.clock.withZone(zone);
	}

}
