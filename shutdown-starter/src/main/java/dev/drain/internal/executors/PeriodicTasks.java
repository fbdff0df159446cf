package dev.drain.internal.executors;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

import dev.drain.internal.engine.Member;
import dev.drain.internal.support.Durations;

/**
 * The periodic tasks of Spring's schedulers and the {@code @Scheduled} methods. They may
 * serve requests, as a flush does, so they go on to the end of {@code web} at least.
 */
public final class PeriodicTasks {

	private final ExecutorBeans executors;

	private final List<ScheduledMethods> methods = new CopyOnWriteArrayList<>();

	private volatile boolean needed;

	public PeriodicTasks(ExecutorBeans executors) {
		this.executors = executors;
	}

	void add(ScheduledMethods methods) {
		this.methods.add(methods);
	}

	/**
	 * Keep the closed event from ending the periodic tasks or closing the executors.
	 * @param members the members, which may need periodic tasks
	 */
	public void onWebBegins(List<Member> members) {
		this.needed = members.stream().anyMatch((member) -> member.drainable().needsPeriodicTasks());
		this.executors.awaited().forEach(ExecutorBean::onWebBegins);
	}

	boolean areNeeded() {
		return this.needed;
	}

	/**
	 * End those that plain Spring Boot ends on the closed event, unless they are needed.
	 */
	public void endWithWeb() {
		// They share the scheduler that is kept going, and could feed what needs it for
		// ever
		if (this.needed && !plainSpringKeepsAnyFiring()) {
			this.methods.forEach(ScheduledMethods::endPeriodicTasks);
		}
		for (SpringExecutorBean scheduler : schedulers()) {
			if (!scheduler.keepsFiring()) {
				scheduler.endPeriodicTasks();
			}
		}
	}

	private boolean plainSpringKeepsAnyFiring() {
		return this.executors.all()
			.stream()
			.anyMatch((executor) -> (executor instanceof SpringExecutorBean spring) ? spring.keepsFiringInPlainSpring()
					: !executor.schedulers().isEmpty());
	}

	public boolean anyKeepFiring() {
		return this.methods.stream().anyMatch(ScheduledMethods::keepsFiring)
				|| schedulers().stream().anyMatch(SpringExecutorBean::keepsFiring);
	}

	public void endAll() {
		this.methods.forEach(ScheduledMethods::endPeriodicTasks);
		schedulers().forEach(SpringExecutorBean::endPeriodicTasks);
	}

	/**
	 * Return how long it takes until each task that is due soon has begun.
	 * @param soon how far to look ahead
	 * @param soonIfKept the same for the tasks that plain Spring Boot keeps running
	 * @return the time, zero if there is no such task
	 */
	public Duration untilNextRuns(Duration soon, Duration soonIfKept) {
		Duration latest = Duration.ZERO;
		for (ExecutorBean executor : this.executors.awaited()) {
			boolean kept = executor instanceof SpringExecutorBean spring && spring.keepsFiringInPlainSpring();
			for (ScheduledPool scheduler : executor.schedulers()) {
				latest = Durations.max(latest, scheduler.untilNextRuns(kept ? soonIfKept : soon));
			}
		}
		return latest;
	}

	private List<SpringExecutorBean> schedulers() {
		List<SpringExecutorBean> schedulers = new ArrayList<>();
		for (ExecutorBean executor : this.executors.all()) {
			if (executor instanceof SpringExecutorBean spring && spring.isScheduler() && !spring.isLetGo()) {
				schedulers.add(spring);
			}
		}
		return schedulers;
	}

}
