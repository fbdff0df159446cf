package dev.drain.internal.workers;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.scheduling.config.OneTimeTask;
import org.springframework.scheduling.config.ScheduledTask;
import org.springframework.scheduling.config.ScheduledTaskHolder;

import dev.drain.internal.policy.Backlog;
import dev.drain.internal.policy.Resource;

/**
 * One of Spring's executors or schedulers, which consists of pools.
 */
abstract class SpringExecutorResource extends ExecutorResource {

	private final List<Resource> parts;

	private final ConfigurableApplicationContext context;

	SpringExecutorResource(String name, List<Resource> parts, ConfigurableApplicationContext context) {
		super(name);
		this.parts = parts;
		this.context = context;
	}

	@Override
	public void stopIntake() {
		for (Resource part : this.parts) {
			part.stopIntake();
			if (part instanceof ScheduledPoolResource pool) {
				cancelScheduledMethods();
				pool.endPeriodicTasks();
			}
		}
	}

	/**
	 * The next firing of a cron expression would survive the shutdown.
	 */
	private void cancelScheduledMethods() {
		for (ScheduledTaskHolder holder : this.context.getBeansOfType(ScheduledTaskHolder.class, false, false)
			.values()) {
			for (ScheduledTask task : holder.getScheduledTasks()) {
				if (!(task.getTask() instanceof OneTimeTask)) {
					task.cancel(false);
				}
			}
		}
	}

	@Override
	public final boolean isBusy() {
		for (Resource part : this.parts) {
			if (part.isBusy()) {
				return true;
			}
		}
		return false;
	}

	@Override
	public final void seal() {
		for (Resource part : this.parts) {
			part.seal();
		}
	}

	@Override
	public void abandon() {
		this.parts.forEach(Resource::abandon);
	}

	@Override
	public final int remaining() {
		return this.parts.stream().mapToInt(Resource::remaining).sum();
	}

	@Override
	public final Backlog backlog() {
		List<Backlog> backlogs = this.parts.stream().map(Resource::backlog).toList();
		int count = backlogs.stream().mapToInt(Backlog::count).sum();
		return (backlogs.size() == 1) ? backlogs.get(0) : backlog(count, "has " + count + " running",
				backlogs.stream().flatMap((backlog) -> backlog.threads().stream()).toList());
	}

	@Override
	public final Map<String, Long> tally() {
		Map<String, Long> tally = new HashMap<>();
		for (Resource part : this.parts) {
			part.tally().forEach((noun, count) -> tally.merge(noun, count, Long::sum));
		}
		return tally;
	}

}
