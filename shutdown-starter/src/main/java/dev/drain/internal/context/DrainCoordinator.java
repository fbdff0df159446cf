package dev.drain.internal.context;

import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;

import org.jspecify.annotations.Nullable;

import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.SmartLifecycle;

import dev.drain.DrainGroup;
import dev.drain.DrainSnapshot.Stage;
import dev.drain.internal.context.Plan.Section;
import dev.drain.internal.engine.Delay;
import dev.drain.internal.engine.Failure;
import dev.drain.internal.engine.Findings;
import dev.drain.internal.engine.Progress;
import dev.drain.internal.engine.ShutdownPolicy;
import dev.drain.internal.engine.Step;
import dev.drain.internal.engine.StepRunner;
import dev.drain.internal.waiting.ApplicationWait;

/**
 * Drains an application context: web, then workers, then stores. The first five methods
 * after the constructor are the whole order.
 * <p>
 * Spring calls in three times as it closes the context: with the closed event, with
 * {@link #stop()}, and with a destroy callback that runs before all others. Each call
 * runs the steps up to its point, and so does a thread that takes over after a hang.
 */
public final class DrainCoordinator implements SmartLifecycle {

	public static final String BEAN_NAME = "drainCoordinator";

	private final ConfigurableApplicationContext context;

	private final ContextBeans beans;

	private final BeanCallbacks callbacks;

	private final MemberDrain members;

	private final ApplicationWait wait;

	private final DrainActions actions;

	private final ShutdownPolicy policy;

	private final Progress progress;

	private final Findings findings;

	private final StepRunner runner;

	private final SwallowedFailures swallowedFailures;

	private final Plan plan;

	private final Delay delay;

	/**
	 * Whether the application was ready as the drain began, and {@code null} before then.
	 */
	private final AtomicReference<@Nullable Boolean> wasReady = new AtomicReference<>();

	public DrainCoordinator(ConfigurableApplicationContext context, ContextBeans beans, BeanCallbacks callbacks,
			MemberDrain members, ApplicationWait wait, DrainActions actions, Delay delay, ShutdownPolicy policy,
			Progress progress, Findings findings, StepRunner runner) {
		this.context = context;
		this.beans = beans;
		this.callbacks = callbacks;
		this.members = members;
		this.wait = wait;
		this.actions = actions;
		this.delay = delay;
		this.policy = policy;
		this.progress = progress;
		this.findings = findings;
		this.runner = runner;
		this.swallowedFailures = new SwallowedFailures(context, runner::isClosingThread, this::onSwallowedFailure);
		this.plan = planFor(beans);
	}

	private void signal(Steps steps) {
		steps.add("take readiness down", this.actions::takeReadinessDown);
		steps.notifyMembers();
		steps.add("go on serving", this::delayIfReady);
		steps.enter(Stage.WEB);
		steps.add("keep executors open", this.actions::keepExecutorsOpen);
		steps.stopIntake();
	}

	private void web(Steps steps) {
		steps.stopBeansDownTo(Phases.WEB);
		steps.stopListeners();
		steps.drain(DrainGroup.WEB);
		steps.add("end periodic tasks", this.actions::endPeriodicTasksWithWeb);
	}

	private void workers(Steps steps, ContextBeans beans) {
		steps.stopBeansDownTo(Phases.WEB_SERVER_STOP);
		steps.enter(Stage.WORKERS);
		steps.stopBeansDownTo(Phases.WORKERS);
		steps.drain(DrainGroup.WORKERS);
		steps.add("end periodic tasks", this.actions::endPeriodicTasksAfterTheOtherWork);
		steps.add("await threads", this.wait::forWorkers);
		steps.add("stop paused listeners", this::stopPausedListeners);
		// Nacos's own hook would make its registry's close() throw
		steps.close(DestroyOrder.ofRegistries(beans));
		steps.add("start shutdown hooks", this.actions::startHooksAndAwaitTheApplicationsOwn);
	}

	private void lastPhases(Steps steps) {
		steps.stopBeansDownTo(1);
		steps.enter(Stage.STORES);
		steps.stopBeansDownTo(Integer.MIN_VALUE);
	}

	private void stores(Steps steps, DestroyOrder order) {
		steps.add("await threads", this.wait::beforeDestroyCallbacks);
		steps.destroy(order.ordinary());
		steps.drain(DrainGroup.STORES);
		steps.destroy(order.buffers());
		steps.add("await threads", this.wait::beforeStores);
		steps.add("interrupt abandoned work", this.members::interruptAbandonedWork);
		steps.add("refuse holds", this.actions::refuseHolds);
		steps.close(order.stores());
		steps.add("report", this.progress::endGroup);
		steps.close(order.telemetry());
	}

	private void delayIfReady() {
		if (Boolean.TRUE.equals(this.wasReady.get())) {
			this.delay.await();
		}
	}

	// They have stayed for the acknowledgements of tasks, and now ask to be drained again
	private void stopPausedListeners() {
		this.progress.noteWorkersFinished();
		this.members.awaitIdle();
	}

	private Plan planFor(ContextBeans beans) {
		return new Plan(new Steps(beans, this.callbacks, this.members, this.wait), (section, steps) -> {
			switch (section) {
				case SIGNAL -> signal(steps);
				case WEB -> web(steps);
				case WORKERS -> workers(steps, beans);
				case LAST_PHASES -> lastPhases(steps);
				case STORES -> stores(steps, DestroyOrder.of(beans));
			}
		});
	}

	/**
	 * Return the steps that a drain would take now. During one, they are its own, as far
	 * as it has planned.
	 * @return the steps
	 */
	public List<Step> steps() {
		return this.progress.hasBegun() ? this.plan.soFar() : planFor(this.beans.readApart()).through(Section.STORES);
	}

	/**
	 * The context is closing. Begin the drain, unless it has begun.
	 * @param ready whether the application is serving, so that the delay applies
	 */
	void onClosed(boolean ready) {
		if (this.wasReady.compareAndSet(null, ready)) {
			this.policy.onDrainStarted();
			this.swallowedFailures.watch();
			takeOverDestruction();
		}
		runThrough(Section.SIGNAL);
	}

	boolean hasBegun() {
		return this.wasReady.get() != null;
	}

	/**
	 * Drain the web and the workers, and stop the other lifecycle beans. An application's
	 * own lifecycle processor stops those itself, so there this ends with the web.
	 */
	@Override
	public void stop() {
		runThrough(this.beans.haveOwnProcessor() ? Section.WEB : Section.LAST_PHASES);
	}

	public PhaseCallback workersPhase() {
		return new PhaseCallback(Phases.WORKERS, () -> runThrough(Section.WORKERS));
	}

	public PhaseCallback lastPhase() {
		return new PhaseCallback(Integer.MIN_VALUE, () -> runThrough(Section.LAST_PHASES));
	}

	private void runThrough(Section last) {
		// A pause, a stop() of the context or a checkpoint is no drain
		if (hasBegun()) {
			for (Section section : EnumSet.range(Section.SIGNAL, last)) {
				this.runner.run(() -> this.plan.through(section));
			}
			if (last != Section.STORES) {
				// Again, to stay ahead of lazy beans that the drain has created
				takeOverDestruction();
			}
		}
	}

	private void onSwallowedFailure(String culprit, String message, @Nullable Throwable cause) {
		String current = this.runner.isClosingThread(Thread.currentThread()) ? this.runner.currentBean() : null;
		this.findings.fail(
				new Failure.Threw(Objects.requireNonNullElse(current, culprit), this.progress.group(), message, cause));
	}

	private void takeOverDestruction() {
		this.beans.callbacks().runFirst(ContextBeans.CALLBACK, this::destroyBeans);
	}

	private void destroyBeans() {
		// Spring Boot clears Logback's filters in one of the last phases, and the hook of
		// java.util.logging removes every handler
		this.swallowedFailures.watch();
		try {
			runThrough(Section.STORES);
			this.runner.call("a reactive destroy method", "is reporting its failure",
					this.swallowedFailures::awaitLateOnes);
		}
		catch (Throwable ex) {
			// Spring would swallow it, and destroy the rest in its own order
			this.findings.fail(new Failure.Threw("the drain", this.progress.group(), ex));
		}
		this.swallowedFailures.unwatch();
		this.policy.onDrainFinished();
	}

	/**
	 * Run all that is left, in place of a thread that is stuck in {@code close()}.
	 */
	void resume() {
		onClosed(false);
		runThrough(Section.LAST_PHASES);
		this.context.getBeanFactory().destroySingletons();
	}

	/**
	 * Close a parent context, as one more step.
	 */
	void close(ConfigurableApplicationContext parent) {
		this.swallowedFailures.watch();
		this.runner.call("the parent context " + parent.getId(), "is closing", parent::close);
		this.swallowedFailures.unwatch();
	}

	@Override
	public int getPhase() {
		return Phases.WEB;
	}

	@Override
	public void start() {
	}

	/**
	 * Always {@code true}: a context that is paused or stopped may still hold work when
	 * it closes, and only what is running is asked to stop.
	 */
	@Override
	public boolean isRunning() {
		return true;
	}

}
