package dev.drain.internal.context;

import org.springframework.boot.availability.ApplicationAvailability;
import org.springframework.boot.availability.AvailabilityChangeEvent;
import org.springframework.boot.availability.ReadinessState;
import org.springframework.context.ConfigurableApplicationContext;

import dev.drain.internal.engine.Failure;
import dev.drain.internal.engine.Holds;
import dev.drain.internal.engine.Progress;
import dev.drain.internal.engine.ShutdownPolicy;
import dev.drain.internal.engine.StepRunner;
import dev.drain.internal.threads.ApplicationThreads;
import dev.drain.internal.threads.ApplicationWait;
import dev.drain.internal.threads.PeriodicTasks;

/**
 * What the steps of a drain do that concern no single bean.
 */
public final class DrainActions {

	private final ConfigurableApplicationContext context;

	private final ApplicationThreads threads;

	private final PeriodicTasks periodicTasks;

	private final ApplicationWait wait;

	private final Holds holds;

	private final ShutdownPolicy policy;

	private final Progress progress;

	private final StepRunner runner;

	public DrainActions(ConfigurableApplicationContext context, ApplicationThreads threads, PeriodicTasks periodicTasks,
			ApplicationWait wait, Holds holds, ShutdownPolicy policy, Progress progress, StepRunner runner) {
		this.context = context;
		this.threads = threads;
		this.periodicTasks = periodicTasks;
		this.wait = wait;
		this.holds = holds;
		this.policy = policy;
		this.progress = progress;
		this.runner = runner;

	}

	void takeReadinessDown() {
		// A context with a web server has seen to it already
		if (this.context.getBeanFactory()
			.getSingleton("applicationAvailability") instanceof ApplicationAvailability availability
				&& availability.getReadinessState() == ReadinessState.ACCEPTING_TRAFFIC && this.context.isClosed()) {
			try {
				AvailabilityChangeEvent.publish(this.context, ReadinessState.REFUSING_TRAFFIC);
			}
			catch (RuntimeException ex) {
				this.progress.fail(new Failure.Threw("a listener for readiness", null, ex));
			}
		}
	}

	void keepExecutorsOpen() {
		this.runner.call("the executors", "are being kept open", () -> {
			// The signal may have come before the scan that follows start-up
			this.threads.findStartUpTasks();
			this.periodicTasks.onWebBegins(this.progress.awaitedMembers());
		});
	}

	void endPeriodicTasksWithWeb() {
		this.runner.call("the schedulers", "are ending their tasks", this.periodicTasks::endWithWeb);
	}

	void endPeriodicTasksAfterTheOtherWork() {
		if (this.periodicTasks.anyKeepFiring()) {
			this.wait.forWorkThatPeriodicTasksServe();
		}
		this.runner.call("the schedulers", "are ending their tasks", this.periodicTasks::endAll);
	}

	void startHooksAndAwaitTheApplicationsOwn() {
		if (this.policy.startHooks()) {
			this.wait.forHooks();
		}
	}

	void refuseHolds() {
		this.holds.seal();
		this.wait.forCountedWork();
	}

}
