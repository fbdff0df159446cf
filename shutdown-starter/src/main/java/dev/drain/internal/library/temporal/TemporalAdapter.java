package dev.drain.internal.library.temporal;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.stream.Stream;

import io.temporal.internal.worker.ShutdownManager;
import io.temporal.internal.worker.Shutdownable;
import io.temporal.worker.Worker;
import io.temporal.worker.WorkerFactory;
import org.jspecify.annotations.Nullable;

import dev.drain.DrainAdapter;
import dev.drain.DrainBacklog;
import dev.drain.DrainGroup;
import dev.drain.Drainable;
import dev.drain.internal.adapter.AdapterSupport;
import dev.drain.internal.adapter.Backlogs;
import dev.drain.internal.adapter.BusyMember;

/**
 * Temporal's workers, whose activities Spring does not wait for. They are shut down only
 * once they have none, since a shutdown fails an activity at its next heartbeat.
 */
final class TemporalAdapter implements DrainAdapter {

	/**
	 * A poll that has brought nothing for this long is taken to be idle. One that is
	 * ended while the server answers it strands an activity until that times out.
	 */
	private static final Duration QUIET_PERIOD = Duration.ofMillis(300);

	private final Set<String> factories = ConcurrentHashMap.newKeySet();

	private final AdapterSupport support;

	TemporalAdapter(AdapterSupport support) {
		this.support = support;
	}

	@Override
	public @Nullable Drainable adapt(String name, Object bean) {
		if (!(bean instanceof WorkerFactory workers)) {
			return null;
		}
		this.factories.add(name);
		return new Activities(workers);
	}

	private boolean anyOtherHasWork(Predicate<BusyMember> among) {
		return this.support.anyHasWork((member) -> !this.factories.contains(member.name()) && among.test(member));
	}

	private final class Activities implements Drainable {

		private final WorkerFactory factory;

		private final Map<?, ?> workers;

		private final FutureTask<Boolean> shutdown = new FutureTask<>(this::shutDown);

		private volatile boolean inDelay = true;

		private volatile boolean shuttingDown;

		Activities(WorkerFactory factory) {
			this.factory = factory;
			this.workers = TemporalLibrary.WORKERS.require(factory, Map.class);
		}

		@Override
		public void onDrainStart() {
			this.factory.suspendPolling();
			TemporalAdapter.this.support.spawn("drain-stop-temporal", this::shutDownOnceIdle);
		}

		// Only a shutdown ends the polls that are open, each of which may bring a task
		private void shutDownOnceIdle() {
			while (this.inDelay) {
				if (!anyOtherHasWork((member) -> true) && remaining() == 0 && this.inDelay) {
					this.shutdown.run();
					return;
				}
				LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(100));
			}
		}

		// A request or a task may be waiting for a workflow that no other instance runs
		@Override
		public void stopIntake() {
			this.inDelay = false;
			if (!this.shuttingDown && anyOtherHasWork((member) -> member.group() == DrainGroup.WEB)) {
				this.factory.resumePolling();
			}
		}

		@Override
		public void drain(Duration timeLeft) throws Exception {
			while (!this.shuttingDown && anyOtherHasWork(BusyMember::isWorking)) {
				this.factory.resumePolling();
				Thread.sleep(50);
			}
			this.shutdown.run();
			this.shutdown.get();
		}

		/**
		 * The factory's shutdown ends heartbeats first and polls second, so an activity
		 * could arrive in between. This does the two the other way round.
		 */
		private boolean shutDown() throws InterruptedException {
			this.shuttingDown = true;
			this.factory.suspendPolling();
			// A poller that was waiting for a slot polls once more, even when suspended
			awaitQuietPeriod(() -> false);
			try (ShutdownManager manager = new ShutdownManager()) {
				Future<?> activities = CompletableFuture
					.allOf(activityWorkers().map((worker) -> worker.shutdown(manager, false))
						.toArray(CompletableFuture[]::new));
				// A server that completes polls on shutdown keeps them open until the
				// factory's
				awaitQuietPeriod(activities::isDone);
			}
			// Workflow tasks and local activities send no heartbeats, and finish now
			this.factory.shutdown();
			while (!this.factory.isTerminated() && exitCallers() < Math.max(remaining(), 1)) {
				wakeSuspendedPollers();
				Thread.sleep(20);
			}
			return true;
		}

		private void awaitQuietPeriod(BooleanSupplier done) throws InterruptedException {
			long quietSince = System.nanoTime();
			while (!done.getAsBoolean() && System.nanoTime() - quietSince < QUIET_PERIOD.toNanos()) {
				Thread.sleep(20);
				if (remaining() > exitCallers()) {
					quietSince = System.nanoTime();
				}
			}
		}

		// With such a server they are not interrupted, and end only once they are resumed
		private void wakeSuspendedPollers() {
			for (Worker worker : workers()) {
				if (TemporalLibrary.WORKFLOW_WORKER.require(worker, Shutdownable.class).isShutdown()) {
					worker.resumePolling();
				}
			}
		}

		private long exitCallers() {
			return TemporalAdapter.this.support.countCallersInside(TemporalLibrary.TASK);
		}

		@Override
		public DrainBacklog drainBacklog() {
			return Backlogs.ofJobs(remaining(), List.of());
		}

		// An activity holds a slot of its worker, whatever kind of thread it runs on
		@Override
		public int remaining() {
			return activityWorkers().map((worker) -> TemporalLibrary.SLOTS.require(worker, Object.class))
				.mapToInt((slots) -> TemporalLibrary.USED_SLOTS.require(slots, Map.class).size())
				.sum();
		}

		private Stream<Shutdownable> activityWorkers() {
			return workers().stream()
				.map((worker) -> TemporalLibrary.ACTIVITY_WORKER.of(TemporalLibrary.SYNC_WORKER.of(worker),
						Shutdownable.class))
				.filter(Objects::nonNull);
		}

		private List<Worker> workers() {
			synchronized (this.factory) {
				return this.workers.values().stream().map(Worker.class::cast).toList();
			}
		}

	}

}
