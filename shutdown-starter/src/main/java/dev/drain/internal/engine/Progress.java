package dev.drain.internal.engine;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;
import java.util.function.Supplier;

import org.jspecify.annotations.Nullable;

import dev.drain.DrainGroup;
import dev.drain.DrainSnapshot;
import dev.drain.DrainSnapshot.Stage;
import dev.drain.Drainable;
import dev.drain.internal.process.ManagedProcess;
import dev.drain.internal.support.Durations;

/**
 * The state of a drain, behind one lock that is never held while other code runs.
 */
public final class Progress {

	private static final Duration LOGGING_LIMIT = Duration.ofMillis(100);

	private final ManagedProcess process;

	private final Observers observers;

	private final Deadlines deadlines;

	private final List<Member> members = new CopyOnWriteArrayList<>();

	private final List<Member> awaitedMembers = new CopyOnWriteArrayList<>();

	private final Map<DrainGroup, Duration> groupDurations = new EnumMap<>(DrainGroup.class);

	private final Findings findings = new Findings();

	private final Set<String> closedBeans = ConcurrentHashMap.newKeySet();

	private @Nullable DrainGroup openGroup;

	private Duration delay = Duration.ZERO;

	private volatile Settings settings;

	private volatile boolean hasServer;

	private volatile Stage stage = Stage.RUNNING;

	public Progress(ManagedProcess process, Settings settings) {
		this.process = process;
		this.settings = settings;
		this.observers = new Observers(process);
		this.deadlines = new Deadlines(process, this::settings);
	}

	public Settings settings() {
		return this.settings;
	}

	/**
	 * Replace the settings, once the beans have shown what they need.
	 * @param settings the settings, which a drain that has begun does not follow
	 */
	public void update(Settings settings) {
		this.settings = settings;
	}

	public Observers observers() {
		return this.observers;
	}

	public Deadlines deadlines() {
		return this.deadlines;
	}

	public Findings findings() {
		return this.findings;
	}

	/**
	 * Have something take part in the drain.
	 * @param beanName the bean that it is or stands for, if any
	 * @param drainable what takes part
	 */
	public void add(@Nullable String beanName, Drainable drainable) {
		Member member = new Member(beanName, drainable, this, this.process);
		this.members.add(member);
		if (!member.isIgnored()) {
			this.awaitedMembers.add(member);
		}
		this.observers.tell((observer) -> observer.memberAdded(member));
	}

	public List<Member> members() {
		return List.copyOf(this.members);
	}

	/**
	 * Return the members that are not ignored. A lazy bean can add one at any time.
	 * @return the members
	 */
	public List<Member> awaitedMembers() {
		return Collections.unmodifiableList(this.awaitedMembers);
	}

	/**
	 * Return whether any of some members has work in progress.
	 * @param among which to ask
	 * @return whether one has
	 */
	public boolean anyHasWork(Predicate<? super Member> among) {
		return awaitedMembers().stream().anyMatch((member) -> member.count() > 0 && among.test(member));
	}

	public void noteServer() {
		this.hasServer = true;
	}

	/**
	 * Return whether a library has a server that takes calls from other services.
	 * @return whether one has
	 */
	public boolean hasServer() {
		return this.hasServer;
	}

	synchronized void begin() {
		this.deadlines.start();
		this.stage = Durations.max(this.stage, Stage.DELAY);
	}

	synchronized void noteDelay(Duration delay) {
		this.delay = delay;
	}

	public boolean hasBegun() {
		return this.stage != Stage.RUNNING;
	}

	public Stage stage() {
		return this.stage;
	}

	/**
	 * Return the group that is draining.
	 * @return the group, or {@code null} ahead of the groups and after them
	 */
	public synchronized @Nullable DrainGroup group() {
		return this.openGroup;
	}

	/**
	 * Move on to a stage, unless the drain has been there. It never goes back.
	 */
	void enter(Stage stage) {
		if (stage.compareTo(this.stage) > 0) {
			endGroup();
			DrainGroup group = DrainGroup.valueOf(stage.name());
			synchronized (this) {
				this.deadlines.startGroup(group);
				this.openGroup = group;
				this.stage = stage;
			}
		}
	}

	public void endGroup() {
		DrainGroup group;
		Duration duration;

		synchronized (this) {
			group = this.openGroup;
			if (group == null) {
				return;
			}
			duration = this.deadlines.elapsedIn(group);

			this.groupDurations.put(group, duration);
			this.openGroup = null;
		}
		Outcome outcome = this.findings.outcomeOf(group);
		this.observers.tell((observer) -> observer.groupEnded(group, duration, outcome));
	}

	public void fail(Failure failure) {
		this.findings.add(failure);
		// The culprit may be stuck in the logger, and the stores must close all the same
		this.observers.tellWithin(LOGGING_LIMIT, (observer) -> observer.failed(failure));
	}

	/**
	 * Answer for another application in the process.
	 */
	void adopt(String name, Findings others) {
		if (others.outcome() == Outcome.FAILED) {
			fail(new Failure.Threw(name, null, "another application in this JVM did not drain", null));
		}
		for (Doubt doubt : others.doubts()) {
			this.findings.add(doubt, null, doubt);
		}
	}

	/**
	 * Warn of something that the starter cannot see, and have the summary name it.
	 * @param what what is not watched, and why
	 */
	public void notWatched(String what) {
		if (this.findings.add(Findings.Remark.NOT_WATCHED, what)) {
			this.observers.tell((observer) -> observer.notWatched(what));
		}
	}

	/**
	 * Log that a drain has failed to see some work, and rule out exit code 0, unless that
	 * work is ignored.
	 * @param name whose work it is
	 * @param cause what went wrong
	 */
	public void couldNotCount(String name, Throwable cause) {
		couldNotCount(name, name, cause);
	}

	/**
	 * Do the same for a part of a member's work.
	 * @param name what to call that part
	 * @param member the member's name
	 * @param cause what went wrong
	 */
	public void couldNotCount(String name, String member, Throwable cause) {
		if (hasBegun() && !isIgnored(member)
				&& this.findings.add(List.of("count", name), group(),
						new Doubt(name + ", whose work could not be counted", "Fix the cause that the log shows",
								this.settings.ignoring(member)))) {
			this.observers.tellWithin(LOGGING_LIMIT, (observer) -> observer.couldNotCount(name, cause));
		}
	}

	/**
	 * Return whether {@code drain.ignore} covers a bean or a member.
	 * @param name the bean's name or the member's
	 * @return whether it does
	 */
	public boolean isIgnored(String name) {
		return this.settings.ignores(name) || this.members.stream()
			.anyMatch((member) -> member.isIgnored() && (name.equals(member.name()) || name.equals(member.beanName())));
	}

	public void markClosed(String beanName) {
		this.closedBeans.add(beanName);
	}

	public boolean isClosed(@Nullable String beanName) {
		return beanName != null && this.closedBeans.contains(beanName);
	}

	void giveUpOn(Awaited culprit) {
		this.findings.markFailed();
		fail(Failure.Abandoned.of(culprit, this.deadlines.elapsed()));
	}

	DrainSnapshot snapshot() {
		List<DrainSnapshot.Work> work = this.members.stream()
			.map((member) -> new DrainSnapshot.Work(member.group(), member.name(), member.remaining()))
			.toList();
		return new DrainSnapshot(this.stage, this.deadlines.elapsed(), this.deadlines.untilDeadline(), work);
	}

	Summary summarize(@Nullable String haltReason, Supplier<@Nullable Integer> exitCode) {
		Map<DrainGroup, Duration> durations;
		Duration delay;
		synchronized (this) {
			delay = this.delay;
			durations = new EnumMap<>(this.groupDurations);
			if (this.openGroup != null) {
				durations.put(this.openGroup, this.deadlines.elapsedIn(this.openGroup));
			}

		}
		List<Summary.Group> groups = new ArrayList<>();
		for (Map.Entry<DrainGroup, Duration> group : durations.entrySet()) {
			groups.add(new Summary.Group(group.getKey(), group.getValue(), tally(group.getKey())));
		}
		// The code comes last, since a tally that throws changes it
		Integer code = exitCode.get();
		return new Summary(this.findings.outcome(), this.deadlines.elapsed(), delay, groups, this.findings.failures(),
				this.findings.doubts(), this.findings.remarks(), haltReason, code);
	}

	private Map<String, Long> tally(DrainGroup group) {
		Map<String, Long> tally = new TreeMap<>();
		for (Member member : this.members) {
			if (member.group() == group) {
				for (Map.Entry<String, Long> count : member.tally().entrySet()) {
					tally.put(count.getKey(), tally.getOrDefault(count.getKey(), 0L) + count.getValue());
				}
			}
		}
		return tally;
	}

}
