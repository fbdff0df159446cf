package dev.drain.internal.library.xxljob;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.Stream;

import dev.drain.internal.adapter.AdapterSupport;
import dev.drain.internal.adapter.LibraryDrainable;

/**
 * XXL-Job's executor. It leaves the registry and closes its port at the signal, and then
 * finishes the jobs that it has accepted. Its job threads are ended here, since from 3.3
 * on its {@code destroy()} sleeps for five seconds if there is one.
 */
final class XxlJobs extends LibraryDrainable {

	/**
	 * The admin server fails a job of this age whose executor has left the registry.
	 */
	private static final int MINUTES_TO_FAIL = 10;

	/**
	 * Time for an interrupted job to queue its result, which {@code destroy()} then
	 * sends.
	 */
	private static final long MILLIS_TO_REPORT = 200;

	/**
	 * For each busy job thread, at how many full minutes in a row it was busy. XXL-Job
	 * does not keep the time at which a job began.
	 */
	private volatile Map<Thread, Integer> busyMinutes = Map.of();

	XxlJobs(String name, Object bean, AdapterSupport support) {
		super(name, bean, Moment.AT_THE_SIGNAL, XxlJobLibrary.HANDLER, support);
		countMinutes();
	}

	private void countMinutes() {
		this.busyMinutes = busyThreads()
			.collect(Collectors.toMap((thread) -> thread, (thread) -> this.busyMinutes.getOrDefault(thread, 0) + 1));
		this.support.spawnAfter(Duration.ofMinutes(1), "drain-xxl-job", this::countMinutes);
	}

	// Its destroy() would also interrupt the jobs
	@Override
	protected void stop() throws InterruptedException {
		XxlJobLibrary.STOP_SERVER.call(this.bean);
		if (busyThreads().anyMatch((thread) -> this.busyMinutes.getOrDefault(thread, 0) >= MINUTES_TO_FAIL - 1)) {
			this.support.cannotVouchFor(
					"an XXL-Job job of about ten minutes or more, which the admin server may mark as failed", group(),
					"Split the job into shorter ones");
		}
		// A thread that has just taken a job does not count as busy yet, but is not
		// waiting either
		this.support.awaitWhile(() -> jobThreads().values()
			.stream()
			.anyMatch(
					(thread) -> thread.getState() == Thread.State.RUNNABLE || XxlJobLibrary.IS_BUSY.isTrueOf(thread)));
		endJobThreads();
	}

	@Override
	public void onDrainGivenUp(boolean dropWork) {
		if (this.support.isProcessEnding()) {
			Instant end = this.support.now().plusMillis(MILLIS_TO_REPORT);
			List<Thread> threads = endJobThreads();
			while (threads.stream().anyMatch(Thread::isAlive) && this.support.now().isBefore(end)) {
				LockSupport.parkNanos(1_000_000);
			}
		}
	}

	private List<Thread> endJobThreads() {
		Map<Integer, Thread> threads = jobThreads();
		threads.keySet().forEach((job) -> XxlJobLibrary.END_JOB_THREAD.call(null, job, "The application is stopping."));
		return List.copyOf(threads.values());
	}

	@Override
	public int remaining() {
		return (int) busyThreads().count();
	}

	private Stream<Thread> busyThreads() {
		return jobThreads().values().stream().filter(XxlJobLibrary.IS_BUSY::isTrueOf);
	}

	@SuppressWarnings("unchecked")
	private Map<Integer, Thread> jobThreads() {
		return Map.copyOf(XxlJobLibrary.JOB_THREADS.require(this.bean, Map.class));
	}

}
