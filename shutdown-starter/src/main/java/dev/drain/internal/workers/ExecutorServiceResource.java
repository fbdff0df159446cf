package dev.drain.internal.workers;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;

import dev.drain.internal.policy.Backlog;
import dev.drain.internal.policy.Poll;

/**
 * An {@link ExecutorService} that does not show its threads or its queue, such as the
 * JDK's single-thread ones. All that it tells is when it has terminated.
 */
final class ExecutorServiceResource extends ExecutorResource {

	private final ExecutorService service;

	private final Predicate<Thread> isCaller;

	private volatile BooleanSupplier finished = () -> true;

	ExecutorServiceResource(String name, ExecutorService service, Predicate<Thread> isCaller) {
		super(name);
		this.service = service;
		this.isCaller = isCaller;
	}

	@Override
	public Turn turn() {
		return Turn.AFTER_HOLDERS;
	}

	@Override
	public void seal() {
		if (this.service instanceof ScheduledExecutorService && !(this.service instanceof ForkJoinPool)) {
			sealScheduler();
			return;
		}
		this.service.shutdown();
		// The common pool ignores the call
		if (this.service.isShutdown()) {
			this.finished = this.service::isTerminated;
		}
	}

	/**
	 * A task that is an hour away would hold up termination. One submitted now comes
	 * after all that are due, and ahead of those that are not.
	 */
	private void sealScheduler() {
		if (!this.service.isShutdown()) {
			Future<?> last = this.service.submit(() -> {
			});
			this.finished = last::isDone;
			this.service.shutdown();
		}
	}

	@Override
	public void drain(Duration timeLeft) throws InterruptedException {
		// A caller that is some pool's task may be this one's, and then it never
		// terminates
		Poll.whileTrue(() -> isBusy() && !this.service.awaitTermination(50, TimeUnit.MILLISECONDS)
				&& busyPoolThreads().stream().noneMatch(this.isCaller));
	}

	@Override
	public boolean isBusy() {
		return !this.finished.getAsBoolean();
	}

	@Override
	public Backlog backlog() {
		return backlog(1, "has not terminated, and any of these pool threads may be its own", busyPoolThreads());
	}

	private static List<Thread> busyPoolThreads() {
		return Thread.getAllStackTraces()
			.keySet()
			.stream()
			.filter((thread) -> !thread.getName().startsWith("drain-") && isInsideTask(thread))
			.toList();
	}

	@Override
	public void abandon() {
		this.service.shutdownNow();
	}

}
