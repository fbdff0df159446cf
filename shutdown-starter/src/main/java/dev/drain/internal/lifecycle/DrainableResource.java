package dev.drain.internal.lifecycle;

import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;

import org.jspecify.annotations.Nullable;

import dev.drain.DrainGroup;
import dev.drain.Drainable;
import dev.drain.ProcessWrapper;
import dev.drain.internal.policy.Backlog;
import dev.drain.internal.policy.Resource;
import dev.drain.internal.policy.Settings;
import dev.drain.internal.policy.Waits;

/**
 * One of the application's own {@link Drainable} beans.
 */
public final class DrainableResource implements Resource {

	private static final Duration COUNT_PATIENCE = Duration.ofMillis(100);

	private final String name;

	private final Drainable bean;

	private final DrainGroup group;

	private final ProcessWrapper process;

	private volatile @Nullable Thread thread;

	public DrainableResource(String name, Drainable bean, Settings settings, ProcessWrapper process) {
		this.name = name;
		this.bean = bean;
		this.group = Arrays.stream(DrainGroup.values())
			.filter((group) -> settings.beans(group).contains(name))
			.findFirst()
			.orElseGet(() -> Objects.requireNonNullElse(bean.group(), DrainGroup.WORKERS));
		this.process = process;
	}

	@Override
	public String name() {
		return this.name;
	}

	@Override
	public DrainGroup group() {
		return this.group;
	}

	@Override
	public void stopIntake() {
		this.bean.stopIntake();
	}

	@Override
	public void drain(Duration timeLeft) throws Exception {
		this.thread = Thread.currentThread();
		this.bean.drain(timeLeft);
	}

	@Override
	public int remaining() {
		return this.bean.remaining();
	}

	@Override
	public Backlog backlog() {
		// The count may need a lock that the hung drain method holds
		CompletableFuture<Integer> counted = CompletableFuture
			.supplyAsync(this.bean::remaining, (action) -> this.process.spawn("drain-count", action))
			.exceptionally((ex) -> 0);
		Waits.atMost(this.process, COUNT_PATIENCE, counted);
		int count = counted.getNow(0);
		Thread thread = this.thread;
		return new Backlog(Math.max(count, 1), (count > 0) ? "has " + count + " remaining" : "is draining",
				(thread != null) ? List.of(thread) : List.of());
	}

}
