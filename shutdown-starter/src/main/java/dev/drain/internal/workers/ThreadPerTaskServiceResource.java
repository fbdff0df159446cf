package dev.drain.internal.workers;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.AbstractExecutorService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeUnit;

import dev.drain.internal.policy.Backlog;
import dev.drain.internal.policy.Budget;
import dev.drain.internal.policy.Poll;

/**
 * What {@code Executors.newVirtualThreadPerTaskExecutor()} returns. It tells only when it
 * has terminated, and by then it has refused the tasks that its tasks submit. So it is
 * put behind a stand-in, which nobody can tell from a class that is private to the JDK.
 */
final class ThreadPerTaskServiceResource extends ThreadPerTaskResource {

	static final String TYPE = "java.util.concurrent.ThreadPerTaskExecutor";

	private final ExecutorService service;

	private volatile boolean woundDown;

	ThreadPerTaskServiceResource(String name, ExecutorService service, Workplace workplace) {
		super(name, workplace);
		this.service = service;
	}

	ExecutorService standIn() {
		return new StandIn();
	}

	@Override
	public void windDown() {
		this.woundDown = true;
		fence();
	}

	@Override
	public Turn turn() {
		return Turn.AFTER_HOLDERS;
	}

	// In its close()
	@Override
	public Duration stockWait(Duration phase) {
		return Budget.FOR_EVER;
	}

	// Whoever made the service can still reach it, with tasks that are not tracked
	@Override
	public boolean isBusy() {
		return !this.service.isTerminated() && (super.isBusy() || (isSealed() && remaining() == 0));
	}

	@Override
	public void drain(Duration timeLeft) throws InterruptedException {
		Poll.whileTrue(() -> super.isBusy() && !this.service.isTerminated());
		if (isSealed()) {
			this.service.shutdown();
			super.drain(timeLeft);
		}
	}

	@Override
	public Backlog backlog() {
		return (remaining() > 0) ? super.backlog() : backlog(1, "has not terminated", List.of());
	}

	@Override
	public void abandon() {
		super.abandon();
		this.service.shutdownNow();
	}

	private final class StandIn extends AbstractExecutorService {

		@Override
		public void execute(Runnable task) {
			ThreadPerTaskServiceResource.this.execute(task, ThreadPerTaskServiceResource.this.service);
		}

		@Override
		public void shutdown() {
			ThreadPerTaskServiceResource.this.service.shutdown();
		}

		@Override
		public List<Runnable> shutdownNow() {
			return ThreadPerTaskServiceResource.this.service.shutdownNow();
		}

		// A loop may be watching for this
		@Override
		public boolean isShutdown() {
			return ThreadPerTaskServiceResource.this.woundDown || isSealed()
					|| ThreadPerTaskServiceResource.this.service.isShutdown();
		}

		@Override
		public boolean isTerminated() {
			return ThreadPerTaskServiceResource.this.service.isTerminated();
		}

		@Override
		public boolean awaitTermination(long timeout, TimeUnit unit) throws InterruptedException {
			return ThreadPerTaskServiceResource.this.service.awaitTermination(timeout, unit);
		}

	}

}
