package dev.drain.internal.engine;

import java.time.Duration;
import java.util.List;

import org.springframework.util.Assert;

import dev.drain.Drain;
import dev.drain.DrainGroup;
import dev.drain.DrainSnapshot;

/**
 * The {@link Drain} bean.
 */
public final class DefaultDrain implements Drain {

	private final Deadlines deadlines;

	private final Progress progress;

	private final Members members;

	private final Holds holds;

	public DefaultDrain(Deadlines deadlines, Progress progress, Members members, Holds holds) {
		this.deadlines = deadlines;
		this.progress = progress;
		this.members = members;
		this.holds = holds;
	}

	@Override
	public boolean isDraining() {
		return this.progress.hasBegun();
	}

	@Override
	public Duration timeLeft() {
		return this.deadlines.untilCutOff(DrainGroup.WORKERS);
	}

	@Override
	public Hold hold(String name) {
		Assert.hasText(name, "'name' must not be empty");
		return this.holds.take(name);
	}

	@Override
	public DrainSnapshot snapshot() {
		List<DrainSnapshot.Work> work = this.members.all()
			.stream()
			.map((member) -> new DrainSnapshot.Work(member.group(), member.name(), member.remaining()))
			.toList();
		return new DrainSnapshot(this.progress.stage(), this.deadlines.elapsed(), this.deadlines.untilDeadline(), work);
	}

}
