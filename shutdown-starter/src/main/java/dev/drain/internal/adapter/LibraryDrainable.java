package dev.drain.internal.adapter;

import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.FutureTask;

import org.jspecify.annotations.Nullable;

import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.context.Lifecycle;

import dev.drain.DrainBacklog;
import dev.drain.DrainGroup;
import dev.drain.DrainTurn;
import dev.drain.Drainable;

/**
 * Drains a bean that only needs to be stopped at the right moment, and then waits for its
 * work. It interrupts nothing, since a stack does not say which bean a thread works for.
 */
public class LibraryDrainable implements Drainable {

	protected final Object bean;

	protected final AdapterSupport support;

	private final Moment moment;

	private final DrainTurn turn;

	private final boolean stopsAtTheSignal;

	private final @Nullable Frame handler;

	private final FutureTask<Boolean> stop = new FutureTask<>(() -> {
		stop();
		return true;
	});

	private volatile List<Thread> handlers = List.of();

	private volatile boolean otherWorkEnded;

	/**
	 * Create one.
	 * @param name the bean's name
	 * @param bean the bean, which may be a proxy
	 * @param moment when to stop it, unless the user has named it in a group
	 * @param handler the library's code that handles one job or message, if it has any
	 * @param support what the adapter may use of the drain
	 */
	protected LibraryDrainable(String name, Object bean, Moment moment, @Nullable Frame handler,
			AdapterSupport support) {
		this(name, bean, moment, Integer.MIN_VALUE, handler, support);
	}

	/**
	 * Create one for a lifecycle bean, which stops in its phase if the user has lowered
	 * that below the library's default.
	 */
	protected LibraryDrainable(String name, Object bean, Moment moment, int defaultPhase, @Nullable Frame handler,
			AdapterSupport support) {
		boolean named = support.isNamedInAGroup(name);
		this.bean = Objects.requireNonNullElse(AopProxyUtils.getSingletonTarget(bean), bean);
		this.turn = named ? turnInAGroup(bean) : AdapterSupport.turnOf(bean, defaultPhase, moment.turn);
		this.stopsAtTheSignal = moment == Moment.AT_THE_SIGNAL && !named && this.turn == moment.turn;
		this.moment = moment;
		this.handler = handler;
		this.support = support;
	}

	// The user has chosen the moment. Either turn follows the bean into its group.
	private static DrainTurn turnInAGroup(Object bean) {
		return (bean instanceof Lifecycle) ? DrainTurn.WITH_INTAKE : DrainTurn.WITH_GROUP;
	}

	/**
	 * Have the bean take no more work. This runs once, on a thread of its own. By default
	 * it stops a lifecycle bean, unless that is kept running for Spring to stop.
	 * @throws Exception if work was lost
	 */
	protected void stop() throws Exception {
		if (this.turn != DrainTurn.KEPT_RUNNING && this.bean instanceof Lifecycle lifecycle) {
			Drainable.stopping(lifecycle).drain(OwnLimit.NONE);
		}
	}

	/**
	 * Return whether the application's other work has ended at some point. Until then it
	 * may be waiting for the library's jobs.
	 * @param job the library's code that runs a job
	 * @return whether it has
	 */
	protected final boolean hasOtherWorkEnded(Frame job) {
		if (!this.otherWorkEnded && !this.support.anyHasWork((member) -> member.threads()
			.stream()
			.anyMatch((thread) -> !this.support.isCaller(thread) && !job.isOnTheStackOf(thread)))) {
			this.otherWorkEnded = true;
		}
		return this.otherWorkEnded;
	}

	@Override
	public final DrainTurn drainTurn() {
		return this.turn;
	}

	@Override
	public final DrainGroup group() {
		return (this.turn == DrainTurn.AT_STOP && this.moment == Moment.AMONG_THE_STORES) ? DrainGroup.STORES
				: DrainGroup.WORKERS;
	}

	@Override
	public void onDrainStart() {
		if (this.stopsAtTheSignal) {
			this.support.spawn("drain-stop-" + this.bean.getClass().getSimpleName(), this.stop);
		}
	}

	@Override
	public void drain(Duration timeLeft) throws Exception {
		this.support.awaitStop(this.stop, () -> findHandlers().stream().anyMatch(this.support::isCaller));
		while (isBusy()) {
			// Not more often, since reading the stacks pauses the JVM
			Thread.sleep(100);
		}
	}

	// The library counts a handler that has called System.exit, but that never returns
	private boolean isBusy() {
		List<Thread> handlers = findHandlers();
		return !this.support.areAllCallers(handlers) || remaining() > handlers.size();
	}

	private List<Thread> findHandlers() {
		this.handlers = (this.handler != null) ? this.handler.threads() : List.of();
		return this.handlers;
	}

	@Override
	public final @Nullable DrainBacklog drainBacklog() {
		List<Thread> handlers = this.handlers;
		return handlers.isEmpty() ? null : Backlogs.ofMessages(handlers);
	}

	/**
	 * When a bean is stopped.
	 */
	public enum Moment {

		/**
		 * For a job runner whose jobs come from outside, and can go to another instance.
		 */
		AT_THE_SIGNAL(DrainTurn.WITH_GROUP),

		/**
		 * For a listener container, which stops just before the port closes.
		 */
		WITH_THE_INTAKE(DrainTurn.WITH_INTAKE),

		/**
		 * For a source of messages or jobs that a request may be waiting for.
		 */
		AFTER_THE_REQUESTS(DrainTurn.WITH_GROUP),

		/**
		 * For what requests and tasks call, and that itself calls the application's
		 * beans. Its {@link LibraryDrainable#stop()} runs after the requests, and
		 * Spring's own stop after the workers.
		 */
		AFTER_THE_WORKERS(DrainTurn.KEPT_RUNNING),

		/**
		 * For a client that requests and tasks call. It stops ahead of the pools.
		 */
		AMONG_THE_STORES(DrainTurn.AT_STOP);

		private final DrainTurn turn;

		Moment(DrainTurn turn) {
			this.turn = turn;
		}

	}

}
