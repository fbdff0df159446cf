package dev.drain.internal.lifecycle;

import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

import org.jspecify.annotations.Nullable;

import dev.drain.ProcessWrapper;
import dev.drain.internal.policy.Resource;
import dev.drain.internal.policy.TaskRunner;

/**
 * Decides when an executor's holders go ahead of its tasks. The tasks may need a holder,
 * or may go on until the holder's destroy callback ends them, and only time tells which.
 * What looks like a loop gets half of the time, and anything else nine tenths.
 */
final class EndlessWork {

	private final ProcessWrapper process;

	private final Holders holders;

	private final Map<Resource, CompletableFuture<?>> setAside = new ConcurrentHashMap<>();

	EndlessWork(ProcessWrapper process, Holders holders) {
		this.process = process;
		this.holders = holders;
	}

	/**
	 * Watch a wait, which goes on under its limit whatever comes of this.
	 * @return completes when the wait is over, or has been set aside for the holders
	 */
	CompletableFuture<?> watch(TaskRunner runner, CompletableFuture<?> drained, Instant limit) {
		CompletableFuture<Boolean> holdersFirst = new CompletableFuture<>();
		Runnable setAside = () -> {
			if (runner.turn() != TaskRunner.Turn.WITH_GROUP && !holdersFirst.isDone()
					&& !this.holders.of(runner).isEmpty()) {
				this.setAside.put(runner, drained);
				holdersFirst.complete(true);
			}
		};
		Duration tenth = Duration.between(this.process.now(), limit).dividedBy(10);
		unless(drained, limit.minus(tenth.multipliedBy(5)), () -> {
			if (runner.runsOnlyLoops()) {
				setAside.run();
			}
		});
		unless(drained, limit.minus(tenth), setAside);
		return CompletableFuture.anyOf(drained, holdersFirst);
	}

	@SuppressWarnings("FutureReturnValueIgnored")
	private void unless(CompletableFuture<?> drained, Instant time, Runnable action) {
		drained.thenRun(this.process.at(time, () -> this.process.spawn("drain-patience", action)));
	}

	boolean isSetAside(Resource resource) {
		return this.setAside.containsKey(resource);
	}

	/**
	 * Return the wait that has been set aside, and forget it.
	 */
	@Nullable CompletableFuture<?> takeUp(Resource resource) {
		return this.setAside.remove(resource);
	}

}
