package dev.drain.internal.engine;

import java.time.Duration;

import org.springframework.util.Assert;

import dev.drain.Drain;
import dev.drain.DrainGroup;
import dev.drain.DrainSnapshot;

/**
 * The {@link Drain} bean.
 */
public final class DefaultDrain implements Drain {

	private final Progress progress;

	private final Holds holds;

	public DefaultDrain(Progress progress, Holds holds) {
		this.progress = progress;
		this.holds = holds;
	}

	@Override
	public boolean isDraining() {
		return this.progress.hasBegun();
	}

	@Override
	public Duration timeLeft() {
		return this.progress.deadlines().untilCutOff(DrainGroup.WORKERS);
	}

	@Override
	public Hold hold(String name) {
		Assert.hasText(name, "'name' must not be empty");
		return this.holds.take(name);
	}

	@Override
	public DrainSnapshot snapshot() {
		return this.progress.snapshot();
	}

}
