package dev.drain.internal.threads;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

import org.jspecify.annotations.Nullable;

import org.springframework.core.NestedExceptionUtils;

import dev.drain.DrainBacklog;
import dev.drain.internal.engine.Engine;
import dev.drain.internal.engine.Failure;
import dev.drain.internal.engine.Member;
import dev.drain.internal.process.ManagedProcess;

/**
 * Takes the looks at the threads. Each pauses the JVM, so outside a drain there are only
 * those as start-up ends, and those that somebody asks for.
 */
final class Lookout {

	/**
	 * Time for the tasks that start-up has submitted to reach their code.
	 */
	private static final Duration AFTER_START_UP = Duration.ofMillis(200);

	private static final Duration LONGEST_FOLLOW_UP = Duration.ofMinutes(2);

	private static final long LONGEST_STIR = TimeUnit.MILLISECONDS.toNanos(200);

	private final Engine engine;

	private final ApplicationCode code;

	private final ExecutorBeans executors;

	private final BeanFields fields;

	private final StartUp startUp = new StartUp();

	private final Rule rule = new Rule(this.startUp);

	private final Neighbours neighbours;

	private final VirtualThreads virtualThreads;

	/**
	 * Threads that have gone on computing, and so are on their way to nothing.
	 */
	private final Set<Long> restless = new HashSet<>();

	private boolean knowsStartUp;

	private volatile boolean foundStartUpTasks;

	private volatile Look latest = new Look();

	private final Pace pace = new Pace();

	Lookout(Engine engine, ApplicationCode code, ExecutorBeans executors, BeanFields fields,
			Neighbours.Standing standing) {
		this.engine = engine;
		this.code = code;
		this.executors = executors;
		this.fields = fields;
		this.virtualThreads = new VirtualThreads(code);
		this.neighbours = new Neighbours(this.startUp, executors, standing);
	}

	StartUp startUp() {
		return this.startUp;
	}

	boolean onReady() {
		if (!endStartUp()) {
			return false;
		}
		ManagedProcess process = this.engine.process();
		process.at(process.now().plus(AFTER_START_UP), () -> process.spawn("drain-look", this::findStartUpTasks));
		return true;
	}

	private boolean endStartUp() {
		if (!this.startUp.end()) {
			return false;
		}
		this.code.addComponents();
		this.executors.onStartUpEnded();
		for (Sighting thread : platformThreads()) {
			// The later look may find these busy with an early request's work
			this.rule.observe(thread);
			if (this.executors.ownerOf(thread) != null) {
				continue;
			}
			if (thread.activity().isParked() && !thread.activity().isInApplication()) {
				this.startUp.noteIdle(thread);
			}
			else if (this.neighbours.areOlderThreadsShared() && this.startUp.isOlder(thread)) {
				this.startUp.note(thread, false);
			}
		}
		// Again, since no count shows a task between its queue and its thread
		this.executors.onStartUpEnded();
		return true;
	}

	synchronized void findStartUpTasks() {
		if (this.knowsStartUp) {
			return;
		}
		this.knowsStartUp = true;
		endStartUp();
		List<Thread> loops = new ArrayList<>();
		for (Look.Entry entry : settled().of(Kind.values())) {
			boolean shared = this.neighbours.areOlderThreadsShared() && this.startUp.isOlder(entry.thread());
			if ((entry.executor() != null) ? entry.executor().hadTasksAtStartUp() : !shared) {
				this.startUp.note(entry.thread(), entry.executor() != null);
			}
			if (entry.thread().thread() != null && this.rule.mayBeALoop(entry.thread())) {
				loops.add(entry.thread().thread());
			}
		}
		this.foundStartUpTasks = !loops.isEmpty();
		followUp(loops, AFTER_START_UP);
		this.restless.clear();
		this.virtualThreads.forget();
		this.latest = new Look();
		expire();
	}

	/**
	 * Read the stacks of some start-up tasks a few more times, ever less often. Most end
	 * or come to wait for work, and what their threads run after that is no loop.
	 */
	private void followUp(List<Thread> threads, Duration delay) {
		ManagedProcess process = this.engine.process();
		if (threads.isEmpty() || delay.compareTo(LONGEST_FOLLOW_UP) > 0 || this.engine.progress().hasBegun()) {
			return;
		}
		process.at(process.now().plus(delay), () -> process.spawn("drain-look", () -> {
			List<Thread> loops = new ArrayList<>();
			for (Thread thread : threads) {
				Sighting sighting = sight(thread, thread.getStackTrace());
				this.rule.observe(sighting);
				if (this.rule.mayBeALoop(sighting)) {
					loops.add(thread);
				}
			}
			followUp(loops, delay.plus(delay.dividedBy(2)));
		}));
	}

	/**
	 * Return the threads of an executor that have a task, without waiting for a look.
	 */
	List<Thread> busyThreadsOf(ExecutorBean executor) {
		Stream<Sighting> virtual = executor.pools()
			.stream()
			.flatMap((pool) -> pool.threads().stream())
			.limit(Failure.SHOWN)
			.map((thread) -> sight(thread, thread.getStackTrace()));
		return Stream.concat(platformThreads().stream(), virtual)
			.filter((thread) -> executor.poolOf(thread) != null && thread.activity().isInTask())
			.map(Sighting::thread)
			.filter((thread) -> thread != null && thread.isAlive())
			.toList();
	}

	boolean isExecutor(@Nullable String beanName) {
		return beanName != null && this.executors.names().contains(beanName);
	}

	void close() {
		this.neighbours.leave();
	}

	Look latest() {
		return this.latest;
	}

	/**
	 * Have the next look be a new one, since the rule may sort differently now.
	 */
	void expire() {
		this.pace.skipGap();
	}

	Duration untilNextLook() {
		return this.pace.untilNext();
	}

	synchronized Look recent() {
		return untilNextLook().isZero() ? look(false) : this.latest;
	}

	/**
	 * Look, and again while some thread may be between two tasks.
	 */
	synchronized Look settled() {
		long start = System.nanoTime();
		Look look;
		Duration pause = Duration.ofMillis(1);
		do {
			// A thread that has just been handed a task looks idle until it runs
			this.engine.process().pause(pause);
			pause = pause.multipliedBy(2);
			look = look(true);
		}
		while (!this.restless.containsAll(look.stirring()) && System.nanoTime() - start < LONGEST_STIR);
		this.restless.addAll(look.stirring());
		return look;
	}

	/**
	 * Look now.
	 * @param hurried whether at the virtual threads too, which otherwise have their own
	 * pace
	 */
	synchronized Look look(boolean hurried) {
		long start = System.nanoTime();
		Look look = sort(allThreads(this.virtualThreads, hurried), this.fields, true);
		this.pace.noteOneSince(start);
		this.latest = look;
		return look;
	}

	/**
	 * Look now, and leave no trace that a drain would go by.
	 */
	Look peek() {
		return sort(allThreads(new VirtualThreads(this.code), true), this.fields.readApart(), false);
	}

	/**
	 * Return whether start-up has left a task that a drain would wait for.
	 */
	boolean hasFoundStartUpTasks() {
		findStartUpTasks();
		return this.foundStartUpTasks;
	}

	private List<Sighting> platformThreads() {
		return Thread.getAllStackTraces()
			.entrySet()
			.stream()
			.map((thread) -> sight(thread.getKey(), thread.getValue()))
			.collect(Collectors.toCollection(ArrayList::new));
	}

	private Sighting sight(Thread thread, StackTraceElement[] stack) {
		return new Sighting(thread.getId(), thread.getName(), thread.isDaemon(), thread, "",
				new Activity(stack, this.code));
	}

	private List<Sighting> allThreads(VirtualThreads virtualThreads, boolean hurried) {
		List<Sighting> threads = platformThreads();
		Set<Thread> known = new HashSet<>();
		for (Sighting thread : threads) {
			known.add(thread.thread());
		}
		for (Thread thread : this.executors.threads()) {
			if (thread.isAlive() && known.add(thread)) {
				threads.add(sight(thread, thread.getStackTrace()));
			}
		}
		try {
			threads.addAll(virtualThreads.list(known, hurried));
		}
		catch (Exception | LinkageError ex) {
			this.engine.progress()
				.notWatched("virtual threads outside Spring's executors (a thread dump in java.io.tmpdir failed with "
						+ NestedExceptionUtils.getMostSpecificCause(ex).getClass().getSimpleName() + ")");
			if (this.engine.progress().hasBegun() && known.stream().anyMatch(VirtualThreads::isSignOfUse)) {
				this.engine.progress().couldNotCount("virtual threads", ex);
			}
		}
		return threads;
	}

	private Look sort(List<Sighting> threads, BeanFields fields, boolean remember) {
		Look look = new Look();
		Predicate<Sighting> neighbours = this.neighbours.own();
		Set<Thread> letGo = threadsLetGo();
		for (Sighting thread : threads) {
			ExecutorBean executor = this.executors.ownerOf(thread);
			if (!isNobodys(thread) && (executor != null || !neighbours.test(thread))) {
				Pool pool = (executor != null) ? executor.poolOf(thread) : fields.poolOf(thread);
				boolean ignored = letGo.contains(thread.thread()) || (executor != null && executor.isLetGo())
						|| isNamedInIgnore(thread)
						|| (executor == null && this.engine.settings().ignores(LooseThreads.NAME));
				if (remember) {
					this.rule.observe(thread);
				}
				look.add(thread, this.rule.sort(thread, executor, pool, ignored), executor, pool);
			}
		}
		return look;
	}

	/**
	 * Return whether it is the starter's, or one of the JVM's that runs no Java code and
	 * so would always seem to be stirring.
	 */
	private static boolean isNobodys(Sighting sighting) {
		Thread thread = sighting.thread();
		if (thread == null) {
			return false;
		}
		ThreadGroup group = thread.getThreadGroup();
		return ManagedProcess.isOwn(thread) || sighting.name().equals("DestroyJavaVM")
				|| (group != null && group.getParent() == null && sighting.activity().innermostFrame() == null);
	}

	private boolean isNamedInIgnore(Sighting thread) {
		return this.engine.settings().ignored().stream().anyMatch(thread.name()::startsWith);
	}

	/**
	 * Return the threads of what has been abandoned or is ignored.
	 */
	private Set<Thread> threadsLetGo() {
		Set<Thread> threads = this.engine.progress().findings().abandonedThreads();
		for (Member member : this.engine.progress().members()) {
			DrainBacklog backlog = member.isIgnored() ? member.reportedBacklog() : null;
			if (backlog != null) {
				threads.addAll(backlog.threads());
			}
		}
		return threads;
	}

}
