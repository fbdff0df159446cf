package dev.drain.internal.workers;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

import dev.drain.internal.policy.Backlog;
import dev.drain.internal.policy.Budget;
import dev.drain.internal.policy.TaskRunner;

/**
 * One of Spring's executors or schedulers, which consists of pools.
 */
abstract class SpringExecutorResource extends ExecutorResource implements TaskRunner {

	private final List<? extends TaskRunner> parts;

	SpringExecutorResource(String name, List<? extends TaskRunner> parts) {
		super(name);
		this.parts = parts;

	}

	@Override
	public void stopIntake() {
		for (TaskRunner part : this.parts) {
			part.stopIntake();
		}
	}

	/**
	 * End the periodic tasks of its pools. What their threads submit from now on is a
	 * follow-up, and no endless supply.
	 */
	final void endSupply() {
		for (TaskRunner part : this.parts) {
			if (part instanceof ThreadPoolResource pool) {
				pool.threads().exempt();
			}
			if (part instanceof ScheduledPoolResource pool) {
				pool.endPeriodicTasks();
			}
		}
	}

	@Override
	public final Duration untilNextRuns(Duration soon) {
		Duration latest = Duration.ZERO;
		for (TaskRunner part : this.parts) {
			latest = Budget.max(latest, part.untilNextRuns(soon));
		}
		return latest;
	}

	@Override
	public final boolean isBusy() {
		for (TaskRunner part : this.parts) {
			if (part.isBusy()) {
				return true;
			}
		}
		return false;
	}

	@Override
	public void fence() {
		this.parts.forEach(TaskRunner::fence);
	}

	@Override
	public final boolean isFed() {
		for (TaskRunner part : this.parts) {
			if (part.isFed()) {
				return true;
			}
		}
		return false;
	}

	@Override
	public final List<Thread> loops() {
		return this.parts.stream().flatMap((part) -> part.loops().stream()).toList();
	}

	@Override
	public final boolean runsOnlyLoops() {
		return this.parts.stream().allMatch((part) -> part.remaining() == 0 || part.runsOnlyLoops());
	}

	@Override
	public final void seal() {
		for (TaskRunner part : this.parts) {
			part.seal();
		}
	}

	@Override
	public void abandon() {
		this.parts.forEach(TaskRunner::abandon);
	}

	@Override
	public final int remaining() {
		return this.parts.stream().mapToInt(TaskRunner::remaining).sum();
	}

	@Override
	public final Backlog backlog() {
		List<Backlog> backlogs = this.parts.stream().map(TaskRunner::backlog).toList();
		int count = backlogs.stream().mapToInt(Backlog::count).sum();
		return (backlogs.size() == 1) ? backlogs.get(0) : backlog(count, "has " + count + " running",
				backlogs.stream().flatMap((backlog) -> backlog.threads().stream()).toList());
	}

	@Override
	public final Map<String, Long> tally() {
		Map<String, Long> tally = new HashMap<>();
		for (TaskRunner part : this.parts) {
			part.tally().forEach((noun, count) -> tally.merge(noun, count, Long::sum));
		}
		return tally;
	}

}
