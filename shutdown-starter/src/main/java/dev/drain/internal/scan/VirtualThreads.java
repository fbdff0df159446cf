package dev.drain.internal.scan;

import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeoutException;
import java.util.stream.Collectors;

import org.jspecify.annotations.Nullable;

import org.springframework.core.NestedExceptionUtils;
import org.springframework.util.function.ThrowingSupplier;

import dev.drain.internal.engine.Deadlines;
import dev.drain.internal.engine.Findings;
import dev.drain.internal.engine.Members;
import dev.drain.internal.engine.Waits;
import dev.drain.internal.process.ManagedProcess;

/**
 * The virtual threads, as the latest thread dump showed them. A dump of 50,000 takes
 * seconds, so this class takes as few as it can and limits the time for each.
 */
final class VirtualThreads {

	private final ManagedProcess process;

	private final Deadlines deadlines;

	private final Members members;

	private final Findings findings;

	private final ApplicationCode code;

	private final Pace pace = new Pace();

	private volatile @Nullable VirtualThreadDump dump;

	private List<ThreadSample> latest = List.of();

	private @Nullable Map<Long, Long> carrierTimes;

	VirtualThreads(ManagedProcess process, Deadlines deadlines, Members members, Findings findings,
			ApplicationCode code) {
		this.process = process;
		this.deadlines = deadlines;
		this.members = members;
		this.findings = findings;
		this.code = code;
	}

	List<ThreadSample> latest() {
		return this.latest;
	}

	boolean isNextDumpDue() {
		return this.pace.untilNext().isZero();
	}

	/**
	 * Return whether dumps are so far apart that the end of a task could go unnoticed for
	 * a whole stall timeout.
	 */
	boolean areDumpsSlow() {
		return this.pace.gap().compareTo(this.deadlines.stallTimeout()) > 0;
	}

	/**
	 * Take a new dump, unless no virtual thread has run since the last.
	 * @param known the threads that have been sampled already
	 * @param limit how long the dump may take
	 */
	void refresh(List<Thread> known, Duration limit) {
		if (!VirtualThreadDump.IS_SUPPORTED) {
			return;
		}
		Map<Long, Long> carrierTimes = processorTimesOfCarriers(known);
		if (carrierTimes.equals(this.carrierTimes) && !carrierTimes.containsValue(-1L)) {
			return;
		}
		long start = System.nanoTime();
		try {
			this.latest = dumpWithin(limit, known.stream().map(Thread::getId).collect(Collectors.toSet()));
			this.carrierTimes = carrierTimes;
		}
		catch (CompletionException | TimeoutException ex) {
			this.latest = List.of();
			deleteFile();
			report(NestedExceptionUtils.getMostSpecificCause(ex), known);
		}
		this.pace.noteOneSince(start);
	}

	private static Map<Long, Long> processorTimesOfCarriers(List<Thread> threads) {
		Map<Long, Long> times = new HashMap<>();
		for (Thread thread : threads) {
			if (ThreadScanner.carriesVirtualThreads(thread)) {
				times.put(thread.getId(), ManagementFactory.getThreadMXBean().getThreadCpuTime(thread.getId()));
			}
		}
		return times;
	}

	private List<ThreadSample> dumpWithin(Duration limit, Set<Long> known) throws TimeoutException {
		VirtualThreadDump dump = new VirtualThreadDump(this.code);
		this.dump = dump;
		CompletableFuture<List<ThreadSample>> threads = CompletableFuture.supplyAsync(
				ThrowingSupplier.of(() -> dump.take(known)), (action) -> this.process.spawn("drain-dump", action));
		Waits.atMost(this.process, limit, threads);
		if (!threads.isDone()) {
			throw new TimeoutException("A thread dump did not finish in the time that was left");
		}
		return threads.join();
	}

	private void report(Throwable cause, List<Thread> platformThreads) {
		if (!(cause instanceof TimeoutException)) {
			this.findings.notWatched("virtual threads outside Spring's executors (a thread dump in java.io.tmpdir"
					+ " failed with " + cause.getClass().getSimpleName() + ")");
		}
		// The JDK starts these platform threads with the first virtual one
		boolean inUse = platformThreads.stream()
			.anyMatch((thread) -> ThreadScanner.carriesVirtualThreads(thread)
					|| thread.getName().startsWith("VirtualThread-"));
		if (inUse) {
			this.members.couldNotCount("virtual threads", ThreadScanner.RESOURCE, cause);
		}
	}

	/**
	 * Delete the file of a dump that is still being written.
	 */
	void deleteFile() {
		VirtualThreadDump dump = this.dump;
		if (dump != null) {
			dump.deleteFile();
		}
	}

}
