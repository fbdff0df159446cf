package dev.drain.internal.scan;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

import org.jspecify.annotations.Nullable;

import dev.drain.internal.engine.Deadlines;
import dev.drain.internal.engine.Failure;
import dev.drain.internal.engine.Findings;
import dev.drain.internal.engine.Member;
import dev.drain.internal.engine.Members;
import dev.drain.internal.engine.Progress;
import dev.drain.internal.engine.Settings;
import dev.drain.internal.process.ManagedProcess;
import dev.drain.internal.scan.ThreadFacts.AtStartUp;
import dev.drain.internal.scan.ThreadFacts.Place;
import dev.drain.internal.scan.ThreadFacts.Trait;

/**
 * Takes snapshots of the application's threads. A scan pauses the JVM, so outside a drain
 * there are only those at the end of start-up and those that the endpoint asks for.
 */
public final class ThreadScanner {

	/**
	 * The name for the threads that only a scan can find.
	 */
	public static final String RESOURCE = "threads";

	/**
	 * How long a scan is repeated for a library thread that may be on its way to a task.
	 */
	private static final long LONGEST_SETTLING = TimeUnit.MILLISECONDS.toNanos(200);

	private final ApplicationThreads application;

	private final ManagedProcess process;

	private final Supplier<Settings> settings;

	private final Deadlines deadlines;

	private final Progress progress;

	private final Members members;

	private final Findings findings;

	private final VirtualThreads virtualThreads;

	private final SleepingLoops sleepingLoops;

	private final Pace pace = new Pace();

	/**
	 * Library threads that stayed runnable for that long. Later scans do not wait for
	 * them.
	 */
	private final Set<Long> busyLibraryThreads = new HashSet<>();

	private PeriodicRuns periodicRuns = new PeriodicRuns();

	private BeanFields fields = BeanFields.NONE;

	private boolean hasBegunAWait;

	private volatile ThreadSnapshot latest = ThreadSnapshot.EMPTY;

	private volatile List<ClassifiedThread> loops = List.of();

	public ThreadScanner(ApplicationThreads application, ManagedProcess process, Supplier<Settings> settings,
			Deadlines deadlines, Progress progress, Members members, Findings findings) {
		this.application = application;
		this.process = process;
		this.settings = settings;
		this.deadlines = deadlines;
		this.progress = progress;
		this.members = members;
		this.findings = findings;
		this.virtualThreads = new VirtualThreads(process, deadlines, members, findings, application.code());
		this.sleepingLoops = new SleepingLoops(application, process, deadlines);
	}

	/**
	 * Go by what the beans hold now, and await the periodic runs that are in progress.
	 */
	public synchronized void beginWait(BeanFields fields) {
		this.hasBegunAWait = true;
		this.periodicRuns = new PeriodicRuns();
		this.fields = fields;
		expire();
	}

	public ThreadSnapshot latest() {
		return this.latest;
	}

	/**
	 * Return the tasks of the latest scan that their owners' callbacks may end. This is
	 * asked after every bean.
	 */
	public List<ClassifiedThread> loops() {
		return this.loops;
	}

	/**
	 * Return a snapshot that is as fresh as the cost of a scan allows.
	 */
	public synchronized ThreadSnapshot recent() {
		return untilNextScan().isZero() ? scan(false) : this.latest;
	}

	/**
	 * Return when a thread's kind next changes by the mere passing of time.
	 */
	public Instant nextChange() {
		return this.sleepingLoops.nextEnd();
	}

	public Duration untilNextScan() {
		return this.pace.untilNext();
	}

	/**
	 * Have {@link #recent()} scan again, since threads may be classified differently now.
	 */
	public void expire() {
		this.pace.skipGap();
	}

	/**
	 * Scan, and again while some thread may be between two tasks.
	 * @param dump whether to look for new virtual threads, which takes a thread dump
	 */
	public synchronized ThreadSnapshot settled(boolean dump) {
		long start = System.nanoTime();
		Set<Long> runnable;
		Duration pause = Duration.ofMillis(1);
		boolean first = true;
		do {
			// A thread that has just been handed a task looks idle until it runs
			this.process.pause(pause);
			pause = pause.multipliedBy(2);
			runnable = scan(dump && first).matching(this::mayBeBetweenTasks)
				.stream()
				.map((thread) -> thread.sample().id())
				.collect(Collectors.toSet());
			first = false;
		}
		while (!runnable.isEmpty() && System.nanoTime() - start < LONGEST_SETTLING);
		this.busyLibraryThreads.addAll(runnable);
		return this.latest;
	}

	private boolean mayBeBetweenTasks(ClassifiedThread thread) {
		return thread.sample().isRunnableOutsideAppCode() && !this.busyLibraryThreads.contains(thread.sample().id());
	}

	public synchronized ThreadSnapshot scan(boolean dump) {
		if (this.application.areKnownToBeIdle()) {
			this.latest = ThreadSnapshot.EMPTY;
			this.loops = List.of();
			return this.latest;
		}
		long start = System.nanoTime();
		List<ThreadSample> samples = ThreadSample.ofPlatformThreads(this.application.code());
		addVirtualThreadsOfExecutors(samples);
		if (dump || (isFollowingAVirtualThread() && this.virtualThreads.isNextDumpDue())) {
			long dumpStart = System.nanoTime();
			this.virtualThreads.refresh(samples.stream().map(ThreadSample::thread).filter(Objects::nonNull).toList(),
					timeForADump());
			start += System.nanoTime() - dumpStart;
		}
		Set<Long> sampled = idsOf(samples);
		this.virtualThreads.latest().stream().filter((thread) -> !sampled.contains(thread.id())).forEach(samples::add);
		this.latest = classify(samples);
		this.loops = this.latest.matching((thread) -> thread.kind() == ThreadKind.LOOP || thread.isAsleepWithAnOwner()
				|| (thread.owner() != null && thread.sample().isInATimedPoll()));
		this.pace.noteOneSince(start);
		return this.latest;
	}

	private void addVirtualThreadsOfExecutors(List<ThreadSample> samples) {
		Set<Long> known = idsOf(samples);
		for (Thread thread : this.application.threadsOfExecutors()) {
			if (thread.isAlive() && known.add(thread.getId())) {
				samples.add(ThreadSample.of(thread, thread.getStackTrace(), this.application.code()));
			}
		}
	}

	private static Set<Long> idsOf(List<ThreadSample> samples) {
		return samples.stream().map(ThreadSample::id).collect(Collectors.toCollection(HashSet::new));
	}

	// Only another dump can show that such a thread has finished
	private boolean isFollowingAVirtualThread() {
		return this.latest.threads()
			.stream()
			.anyMatch((thread) -> thread.sample().thread() == null && (thread.kind() == ThreadKind.WORK
					|| thread.kind() == ThreadKind.UNSURE || mayBeBetweenTasks(thread)));
	}

	// Half, so that the step which asked for the dump is not taken for a hang
	private Duration timeForADump() {
		return this.deadlines.untilLimit(this.progress.group()).dividedBy(2);
	}

	private ThreadSnapshot classify(List<ThreadSample> samples) {
		Predicate<ThreadSample> isAnothers = this.application.otherThreads().matcher();
		Set<Thread> givenUp = threadsThatAreNotAwaited();
		List<ClassifiedThread> threads = new ArrayList<>();
		for (ThreadSample sample : samples) {
			WatchedExecutor executor = this.application.executorOf(sample);
			if (!sample.isInfrastructure() && (executor != null || !isAnothers.test(sample))) {
				threads.add(classify(sample, executor, givenUp.contains(sample.thread())));
			}
		}
		this.periodicRuns.endScan();
		return new ThreadSnapshot(threads);
	}

	private ClassifiedThread classify(ThreadSample sample, @Nullable WatchedExecutor executor, boolean givenUp) {
		Pool pool = Pool.owning(sample, (executor != null) ? executor.pools() : this.fields.pools());
		Place place = (executor != null) ? executor.place() : ((pool != null) ? Place.FIELD_POOL : Place.ELSEWHERE);
		AtStartUp atStartUp = this.application.startUp().stateOf(sample);
		boolean mayBeALoop = atStartUp == AtStartUp.BUSY
				|| (atStartUp == AtStartUp.WAITING_FOR_WORK && sample.isInATimedPoll());
		Owners.Owner owner = (mayBeALoop && sample.activity().isInApplication())
				? this.application.owners().of(sample, executor, pool) : null;
		boolean asleep = this.sleepingLoops.isAsleep(sample);
		Set<Trait> traits = EnumSet.noneOf(Trait.class);
		addIf(this.application.startUp().isMain(sample), Trait.MAIN, traits);
		addIf(sample.daemon(), Trait.DAEMON, traits);
		addIf(owner != null && !owner.hasBeenTold(), Trait.OWNED, traits);
		// Not before the first wait, since a Drainable is told only as its group drains
		addIf(asleep && this.hasBegunAWait && this.sleepingLoops.isLeftRunning(sample, owner), Trait.LEFT_ASLEEP,
				traits);
		addIf(this.periodicRuns.isRepeated(sample, pool), Trait.REPEATED, traits);
		addIf(givenUp || isIgnored(sample, executor), Trait.IGNORED, traits);
		addIf(sample.thread() == null && this.virtualThreads.areDumpsSlow(), Trait.SELDOM_SEEN, traits);
		ThreadKind kind = ThreadClassifier.classify(new ThreadFacts(sample.activity(), place, atStartUp, traits));
		return new ClassifiedThread(sample, kind, executor, pool, owner, asleep);
	}

	private static void addIf(boolean condition, Trait trait, Set<Trait> traits) {
		if (condition) {
			traits.add(trait);
		}
	}

	private boolean isIgnored(ThreadSample thread, @Nullable WatchedExecutor executor) {
		Settings settings = this.settings.get();
		return ((executor != null) ? executor.isLetGo() : settings.ignores(RESOURCE)) || settings.ignoredThreads()
			.stream()
			.anyMatch((entry) -> thread.name().startsWith(entry) || thread.activity().entryClass().equals(entry));
	}

	private Set<Thread> threadsThatAreNotAwaited() {
		Set<Thread> threads = this.findings.abandonedThreads();
		for (Member member : this.members.all()) {
			if (member.isIgnored()) {
				threads.addAll(member.threads());
			}
		}
		return threads;
	}

	/**
	 * Return the threads of an executor that have a task, without waiting for a scan that
	 * is under way.
	 */
	public List<Thread> busyThreadsOf(WatchedExecutor executor) {
		ApplicationCode code = this.application.code();
		Stream<ThreadSample> virtual = executor.pools()
			.stream()
			.flatMap((pool) -> pool.threads().stream())
			.limit(Failure.SHOWN)
			.map((thread) -> ThreadSample.of(thread, thread.getStackTrace(), code));
		return Stream.concat(ThreadSample.ofPlatformThreads(code).stream(), virtual)
			.filter((thread) -> Pool.owning(thread, executor.pools()) != null && thread.activity().isInTask())
			.map(ThreadSample::thread)
			.filter((thread) -> thread != null && thread.isAlive())
			.toList();
	}

	public static boolean carriesVirtualThreads(Thread thread) {
		return thread.getClass().getName().equals("jdk.internal.misc.CarrierThread");
	}

	public void close() {
		this.virtualThreads.deleteFile();
	}

}
