package dev.drain.autoconfigure;

import java.time.Duration;
import java.util.List;

import dev.drain.Drain;
import dev.drain.DrainSnapshot;

/**
 * The {@link Drain} bean with {@code drain.enabled=false}, so that the switch does not
 * break the code that uses it. No drain ever begins, and a hold holds nothing.
 */
final class DisabledDrain implements Drain {

	private static final Duration NO_DEADLINE = Duration.ofNanos(Long.MAX_VALUE);

	@Override
	public boolean isDraining() {
		return false;
	}

	@Override
	public Duration timeLeft() {
		return NO_DEADLINE;
	}

	@Override
	public Hold hold(String name) {
		return () -> {
		};
	}

	@Override
	public DrainSnapshot snapshot() {
		return new DrainSnapshot(DrainSnapshot.Stage.RUNNING, Duration.ZERO, NO_DEADLINE, List.of());
	}

}
