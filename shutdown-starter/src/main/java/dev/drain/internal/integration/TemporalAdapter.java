package dev.drain.internal.integration;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;

import io.temporal.worker.WorkerFactory;
import org.jspecify.annotations.Nullable;

import dev.drain.DrainAdapter;
import dev.drain.DrainBacklog;
import dev.drain.DrainGroup;
import dev.drain.Drainable;
import dev.drain.internal.engine.Engine;
import dev.drain.internal.engine.Member;

/**
 * Temporal's workers, whose activities Spring does not wait for. They are shut down only
 * once they have none, since a shutdown fails an activity at its next heartbeat.
 */
public final class TemporalAdapter implements DrainAdapter {

	private static final String TASK = "io.temporal.internal.worker.PollTaskExecutor.lambda$process";

	private final Set<String> factories = ConcurrentHashMap.newKeySet();

	private final Engine engine;

	public TemporalAdapter(Engine engine) {
		this.engine = engine;
	}

	@Override
	public @Nullable Drainable adapt(String name, Object bean) {
		if (!(bean instanceof WorkerFactory workers)) {
			return null;
		}
		this.factories.add(name);
		return new Activities(workers);
	}

	private boolean anyOtherHasWork(Predicate<Member> among) {
		return this.engine.progress()
			.anyHasWork((member) -> !this.factories.contains(member.name()) && among.test(member));
	}

	private final class Activities implements Drainable {

		private final WorkerFactory factory;

		private final Map<?, ?> workers;

		private final ExitCallers exitCallers = new ExitCallers(TemporalAdapter.this.engine.callers(), TASK);

		private volatile boolean inTheDelay = true;

		Activities(WorkerFactory factory) {
			this.factory = factory;
			this.workers = PrivateFields.require(factory, "workers", Map.class);
		}

		@Override
		public void onDrainStart() {
			this.factory.suspendPolling();
			// Here first, so that a field which is missing is reported
			remaining();
			TemporalAdapter.this.engine.process().spawn("drain-stop-temporal", this::shutDownOnceIdle);
		}

		// Only a shutdown ends the polls that are open, each of which may bring a task
		private void shutDownOnceIdle() {
			while (this.inTheDelay && !this.factory.isShutdown()) {
				if (!anyOtherHasWork((member) -> true) && remaining() == 0) {
					this.factory.shutdown();
				}
				LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(100));
			}
		}

		// A request or a task may be waiting for a workflow that no other instance runs
		@Override
		public void stopIntake() {
			this.inTheDelay = false;
			if (anyOtherHasWork((member) -> member.group() == DrainGroup.WEB)) {
				this.factory.resumePolling();
			}
		}

		@Override
		public void drain(Duration timeLeft) throws InterruptedException {
			while (!this.factory.isShutdown() && anyOtherHasWork(Member::isWorking)) {
				this.factory.resumePolling();
				Thread.sleep(50);
			}
			this.factory.suspendPolling();
			while (this.exitCallers.count() < remaining()) {
				Thread.sleep(20);
			}
			this.factory.shutdown();
			// Workflow tasks and local activities send no heartbeats, and finish now
			while (!this.factory.isTerminated() && this.exitCallers.count() == 0) {
				Thread.sleep(20);
			}
		}

		@Override
		public DrainBacklog drainBacklog() {
			int count = remaining();
			return new DrainBacklog(Math.max(count, 1), "has " + count + " running", List.of());
		}

		// An activity holds a slot of its worker, whatever kind of thread it runs on
		@Override
		public int remaining() {
			int activities = 0;
			for (Object worker : workers()) {
				Map<?, ?> slots = PrivateFields.read(worker, "activityWorker.worker.slotSupplier.usedSlots", Map.class);
				activities += (slots != null) ? slots.size() : 0;
			}
			return activities;
		}

		private List<?> workers() {
			synchronized (this.factory) {
				return List.copyOf(this.workers.values());
			}
		}

	}

}
