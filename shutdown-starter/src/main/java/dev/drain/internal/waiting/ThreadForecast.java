package dev.drain.internal.waiting;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;

import org.jspecify.annotations.Nullable;

import dev.drain.DrainGroup;
import dev.drain.internal.engine.Doubt;
import dev.drain.internal.engine.Forecast;
import dev.drain.internal.engine.ListSetting;
import dev.drain.internal.engine.Member;
import dev.drain.internal.engine.Members;
import dev.drain.internal.engine.Settings;
import dev.drain.internal.engine.Warning;
import dev.drain.internal.pending.PendingWork;
import dev.drain.internal.process.ManagedProcess;
import dev.drain.internal.scan.ClassifiedThread;
import dev.drain.internal.scan.ThreadKind;
import dev.drain.internal.scan.ThreadScanner;
import dev.drain.internal.scan.ThreadSnapshot;
import dev.drain.internal.scan.WatchedExecutor;
import dev.drain.internal.support.Durations;

/**
 * Says what a drain would make of the threads, from a scan of its own.
 */
public final class ThreadForecast {

	private final ApplicationWork work;

	private final ManagedProcess process;

	private final Settings settings;

	private final ThreadSnapshot snapshot;

	/**
	 * The members that have reported a thread as theirs, by its id. A drain waits for
	 * their work before it scans.
	 */
	private final Map<Long, Member> claimed = new HashMap<>();

	public ThreadForecast(ApplicationWork work, ManagedProcess process, Supplier<Settings> settings, Members members) {
		this.work = work;
		this.process = process;
		this.settings = settings.get();
		ThreadScanner scanner = work.newScanner();
		scanner.beginWait(work.readFields());
		this.snapshot = scanner.scan(true);
		Set<String> executors = work.executors().names();
		for (Member member : members.awaited()) {
			boolean scanned = member.name().equals(ScannedThreads.NAME) || executors.contains(member.name());
			if (!scanned) {
				member.threads().forEach((thread) -> this.claimed.putIfAbsent(thread.getId(), member));
			}
		}
	}

	/**
	 * Return the threads that are in the application's code or have its work, those that
	 * could spoil a stop first.
	 * @return the threads
	 */
	public List<Forecast.RunningThread> threads() {
		return this.snapshot.threads()
			.stream()
			.filter((thread) -> thread.sample().id() != Thread.currentThread().getId()
					&& (thread.kind() != ThreadKind.IDLE || thread.sample().activity().isInApplication()))
			.sorted(Comparator
				.comparing((thread) -> kindOf(thread) != ThreadKind.LOOP && kindOf(thread) != ThreadKind.UNSURE))
			.map(this::describe)
			.toList();
	}

	public List<Forecast.Pending> pending() {
		List<Forecast.Pending> pending = new ArrayList<>();
		for (PendingWork kind : this.work.pendingWork()) {
			kind.awaited()
				.stream()
				.collect(Collectors.groupingBy(PendingWork.Item::origin, TreeMap::new, Collectors.counting()))
				.forEach((origin, count) -> pending.add(new Forecast.Pending(kind.name(), origin, count)));
		}
		return pending;
	}

	private Forecast.RunningThread describe(ClassifiedThread thread) {
		Member member = memberOf(thread);
		String executor = (thread.executor() != null) ? thread.executor().name() : null;
		return new Forecast.RunningThread(
				(member != null && member.group() == DrainGroup.WEB) ? null : thread.sample().name(),
				kindOf(thread).name().toLowerCase(Locale.ROOT), (member != null) ? member.name() : executor,
				thread.sample().activity().innermostFrame());
	}

	private ThreadKind kindOf(ClassifiedThread thread) {
		return (memberOf(thread) != null) ? ThreadKind.WORK : thread.kind();
	}

	private @Nullable Member memberOf(ClassifiedThread thread) {
		return (thread.executor() == null && thread.kind() != ThreadKind.IDLE) ? this.claimed.get(thread.sample().id())
				: null;
	}

	/**
	 * Return a warning for each task that would keep a stop from exit code 0.
	 * @param alsoLater whether to include the threads that began after start-up, which
	 * one scan cannot tell from work that is about to end
	 * @return the warnings
	 */
	public List<Warning> warnings(boolean alsoLater) {
		Map<Object, Warning> warnings = new LinkedHashMap<>();
		List<ClassifiedThread> threads = this.snapshot.matching((thread) -> spoilsAStop(thread, alsoLater));
		// Each warning gives the whole list, since one value would replace another
		ListSetting ignore = this.settings
			.ignoring(threads.stream().map(ThreadForecast::entryToIgnore).toArray(String[]::new));
		threads.forEach((thread) -> warnings.putIfAbsent(thread.sample().taskKey(), warningFor(thread, ignore)));
		if (this.process.isMainRunning()) {
			warnings.put("main", new Warning("While main is running, a stop exits 143", Doubt.MAIN.advice()));
		}
		return List.copyOf(warnings.values());
	}

	private boolean spoilsAStop(ClassifiedThread thread, boolean alsoLater) {
		boolean fromStartUp = this.work.threads().isBusySinceStartUp(thread.sample());
		boolean lasting = fromStartUp || (alsoLater && thread.sample().activity().isWholeThread());
		boolean endsAtTheSignal = thread.owner() != null && thread.owner().notifiedAtTheSignal();
		return lasting && !endsAtTheSignal && switch (kindOf(thread)) {
			case UNSURE -> true;
			case LOOP, LEFT_RUNNING -> executorThatWouldHang(thread) != null;
			default -> false;
		};
	}

	private Warning warningFor(ClassifiedThread thread, ListSetting ignore) {
		String problem = "If " + thread.sample().describe() + " does not end, a stop exits ";
		String otherwise = ". Set " + ignore + " if it may be cut";
		if (executorThatWouldHang(thread) != null) {
			return new Warning(problem + 1, "End it when Drain.isDraining()" + otherwise);
		}
		String until = thread.asleep() ? " until the instance is " + Durations.print(this.settings.timeout()) + " old"
				: "";
		return new Warning(problem + 143 + until, ThreadReport.adviceFor(thread, this.work.threads()) + otherwise);
	}

	private static String entryToIgnore(ClassifiedThread thread) {
		WatchedExecutor executor = executorThatWouldHang(thread);
		return (executor != null) ? executor.name() : thread.entryToIgnore();
	}

	private static @Nullable WatchedExecutor executorThatWouldHang(ClassifiedThread thread) {
		WatchedExecutor executor = thread.executor();
		return (executor != null && executor.isAwaitedBySpringBefore(thread.owner())) ? executor : null;
	}

}
