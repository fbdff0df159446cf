package dev.drain.internal.context;

import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;

import org.jspecify.annotations.Nullable;

import org.springframework.boot.availability.ApplicationAvailability;
import org.springframework.boot.availability.AvailabilityChangeEvent;
import org.springframework.boot.availability.ReadinessState;
import org.springframework.context.ConfigurableApplicationContext;

import dev.drain.DrainGroup;
import dev.drain.internal.context.Plan.Part;
import dev.drain.internal.engine.Engine;
import dev.drain.internal.engine.Failure;
import dev.drain.internal.engine.Forecast;
import dev.drain.internal.engine.Holds;
import dev.drain.internal.engine.Member;
import dev.drain.internal.engine.Relay;
import dev.drain.internal.engine.ShutdownPolicy;
import dev.drain.internal.threads.Threads;

/**
 * The drain of one application context: what each step of its {@link Plan} does. The
 * {@link Relay} holds the cursor, which Spring moves on as it closes, and so does a
 * thread that takes over after a hang.
 */
public final class ContextDrain {

	private final ConfigurableApplicationContext context;

	private final Engine engine;

	private final ShutdownPolicy policy;

	private final Threads threads;

	private final Holds holds;

	private final ContextBeans beans;

	private final Plan plan;

	private final GroupDrain groups;

	private final BeanCallbacks callbacks;

	private final SwallowedFailures swallowedFailures;

	/**
	 * Set as the drain begins.
	 */
	private volatile @Nullable Duration delay;

	public ContextDrain(ConfigurableApplicationContext context, Engine engine, ShutdownPolicy policy, Threads threads,
			Holds holds) {
		this.context = context;
		this.engine = engine;
		this.policy = policy;
		this.threads = threads;
		this.holds = holds;
		this.beans = new ContextBeans(context.getBeanFactory(), engine.progress(), threads);
		this.plan = new Plan(this.beans);
		this.groups = new GroupDrain(engine, this.beans.dependencies());
		this.callbacks = new BeanCallbacks(context.getBeanFactory(), engine, this.beans);
		this.swallowedFailures = new SwallowedFailures(context, engine.relay(), engine.progress());
	}

	public ContextBeans beans() {
		return this.beans;
	}

	/**
	 * Return the steps that a drain would take now. During one, they are its own, as far
	 * as it has planned.
	 * @return the steps that mean something to a user
	 */
	public List<Forecast.Step> forecast() {
		List<Step> steps = this.engine.progress().hasBegun() ? this.plan.soFar()
				: new Plan(this.beans.readApart()).through(Part.DESTRUCTION);
		return Outline.of(steps, this.beans);
	}

	boolean hasBegun() {
		return this.delay != null;
	}

	/**
	 * Take readiness down, serve through the delay, and stop the intake.
	 */
	void begin(Duration delay) {
		if (!hasBegun()) {
			this.delay = delay;
			this.policy.onDrainStarted();
			this.swallowedFailures.watch();
			takeOverDestruction();
		}
		goThrough(Part.OPENING);
	}

	void stopLifecycleBeans() {
		// Another listener for the closed event may have thrown before the starter's ran
		begin(Duration.ZERO);
		stopThrough(Part.LOWER_PHASES);
	}

	void stopThrough(Part part) {
		// Otherwise it is a pause, a stop or a checkpoint, all of which are Spring's
		// business
		if (hasBegun()) {
			goThrough(part);
			// Again, to be ahead of lazy beans that were created during the drain
			takeOverDestruction();
		}
	}

	private void takeOverDestruction() {
		this.beans.callbacks().runFirst(ContextBeans.CALLBACK, this::destroyBeans);
	}

	private void destroyBeans() {
		// Spring Boot clears Logback's filters in one of the last phases
		this.swallowedFailures.watch();
		try {
			goThrough(Part.DESTRUCTION);
			this.engine.relay()
				.call("a reactive destroy method", "is reporting its failure", this.swallowedFailures::awaitLateOnes);
		}
		catch (Throwable ex) {
			// Spring would swallow it, and destroy the rest in its own order
			this.engine.progress().fail(new Failure.Threw("the drain", this.engine.progress().group(), ex));
		}
		this.swallowedFailures.unwatch();
		this.threads.close();
		this.policy.onDrainFinished();
	}

	/**
	 * Go through all that is left, in place of a thread that is stuck in {@code close()}.
	 */
	void resume() {
		stopLifecycleBeans();
		this.context.getBeanFactory().destroySingletons();
	}

	/**
	 * Close a parent context, as one more step.
	 */
	void close(ConfigurableApplicationContext parent) {
		this.swallowedFailures.watch();
		this.engine.relay().call("the parent context " + parent.getId(), "is closing", parent::close);
		this.swallowedFailures.unwatch();
	}

	private void goThrough(Part last) {
		for (Part part : EnumSet.range(Part.OPENING, last)) {
			this.engine.relay().follow(() -> this.plan.through(part), this::take);
		}
	}

	private void take(Step step) {
		Relay relay = this.engine.relay();
		String name = step.subject();
		switch (step.action()) {
			case REFUSE_TRAFFIC -> refuseTraffic();
			case NOTIFY -> relay.call(name, "is hearing of the signal", memberOf(step).drainable()::onDrainStart);
			case DELAY -> relay.await(this.engine.waits().pause(Objects.requireNonNull(this.delay)));
			case ENTER -> this.engine.progress().enter(DrainGroup.valueOf(name));
			case KEEP_EXECUTORS_OPEN -> relay.call("the executors", "are being kept open", this.threads::onWebBegins);
			case STOP_INTAKE -> relay.call(name, "is stopping its intake", memberOf(step).drainable()::stopIntake);
			case BEGIN -> memberOf(step).begin(this.engine.progress().untilCutOff(memberOf(step).group()));
			case DRAIN -> this.callbacks.expect(this.groups.drain(memberOf(step)));
			case STOP -> this.callbacks.stop(name);
			case AWAIT_STOPS -> this.callbacks.awaitStops();
			case START_GROUP -> this.groups.start(DrainGroup.valueOf(name));
			case AWAIT_GROUP -> this.groups.await(DrainGroup.valueOf(name));
			case END_PERIODIC_TASKS ->
				relay.call("the schedulers", "are ending their tasks", this.threads.periodicTasks()::endWithWeb);
			case END_KEPT_PERIODIC_TASKS -> endKeptPeriodicTasks();
			case SETTLE -> this.groups.settle();
			case LOOK -> this.threads.look(this.groups::settle);
			case LOOK_AGAIN -> this.threads.lookAgain(this.groups::settle);
			case VOUCH -> this.threads.vouch();
			case COUNT_IGNORED -> this.threads.remarkOnIgnored();
			case RECONSIDER -> this.threads.reconsider(name);
			case RELEASE -> relay.await(this.threads.release(name));
			case DESTROY -> this.callbacks.destroy(name);
			case START_HOOKS -> this.policy.startHooks();
			case LAST_LOOK -> lastLook();
			case INTERRUPT -> interruptAbandonedWork();
			case REFUSE_HOLDS -> this.holds.seal();
			case END_GROUP -> this.engine.progress().endGroup();
		}
	}

	private static Member memberOf(Step step) {
		return Objects.requireNonNull(step.member());
	}

	private void refuseTraffic() {
		// A context with a web server has seen to it already
		if (this.context.getBeanFactory()
			.getSingleton("applicationAvailability") instanceof ApplicationAvailability availability
				&& availability.getReadinessState() == ReadinessState.ACCEPTING_TRAFFIC && this.context.isClosed()) {
			try {
				AvailabilityChangeEvent.publish(this.context, ReadinessState.REFUSING_TRAFFIC);
			}
			catch (RuntimeException ex) {
				this.engine.progress().fail(new Failure.Threw("a listener for readiness", null, ex));
			}
		}
	}

	private void endKeptPeriodicTasks() {
		if (this.threads.periodicTasks().anyKeepFiring()) {
			this.threads.look(this.groups::settle);
		}
		this.engine.relay().call("the schedulers", "are ending their tasks", this.threads.periodicTasks()::endAll);
	}

	private void interruptAbandonedWork() {
		this.engine.relay().await(this.threads.awaitAbandonedTasks());
		for (Member member : this.engine.progress().members()) {
			this.engine.relay().call(member.name(), "is being interrupted", member::dropAbandonedWork);
		}
	}

	private void lastLook() {
		this.threads.lastLook(this.groups::settle);
		// The hook of java.util.logging has removed every handler
		this.swallowedFailures.watch();
	}

}
