package dev.drain.internal.context;

import org.springframework.boot.availability.ApplicationAvailability;
import org.springframework.boot.availability.AvailabilityChangeEvent;
import org.springframework.boot.availability.ReadinessState;
import org.springframework.context.ConfigurableApplicationContext;

import dev.drain.internal.engine.Failure;
import dev.drain.internal.engine.Findings;
import dev.drain.internal.engine.Holds;
import dev.drain.internal.engine.Members;
import dev.drain.internal.engine.ShutdownPolicy;
import dev.drain.internal.engine.StepRunner;
import dev.drain.internal.executors.PeriodicTasks;
import dev.drain.internal.waiting.ApplicationWait;
import dev.drain.internal.waiting.ApplicationWork;

/**
 * What the steps of a drain do that concern no single bean.
 */
public final class DrainActions {

	private final ConfigurableApplicationContext context;

	private final ApplicationWork work;

	private final PeriodicTasks periodicTasks;

	private final ApplicationWait wait;

	private final Holds holds;

	private final ShutdownPolicy policy;

	private final Members members;

	private final Findings findings;

	private final StepRunner runner;

	public DrainActions(ConfigurableApplicationContext context, ApplicationWork work, PeriodicTasks periodicTasks,
			ApplicationWait wait, Holds holds, ShutdownPolicy policy, Members members, Findings findings,
			StepRunner runner) {
		this.context = context;
		this.work = work;
		this.periodicTasks = periodicTasks;
		this.wait = wait;
		this.holds = holds;
		this.policy = policy;
		this.members = members;
		this.findings = findings;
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
				this.findings.fail(new Failure.Threw("a listener for readiness", null, ex));
			}
		}
	}

	void keepExecutorsOpen() {
		this.runner.call("the executors", "are being kept open", () -> {
			// The signal may have come before the scan that follows start-up
			this.work.findStartUpTasks();
			this.periodicTasks.onWebBegins(this.members.awaited());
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
