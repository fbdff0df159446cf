package dev.drain.internal.engine;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Predicate;
import java.util.function.Supplier;

import org.jspecify.annotations.Nullable;

import dev.drain.DrainGroup;
import dev.drain.DrainSnapshot;
import dev.drain.DrainSnapshot.Stage;
import dev.drain.internal.process.ManagedProcess;

/**
 * The state of a drain, behind one lock that is never held while other code runs.
 */
public final class Progress {

	private static final Duration LOGGING_PATIENCE = Duration.ofMillis(100);

	private final ManagedProcess process;

	private final Observers observers;

	private final Collection<Member> members = new ConcurrentLinkedQueue<>();

	private final Map<DrainGroup, Instant> groupStarts = new EnumMap<>(DrainGroup.class);

	private final Map<DrainGroup, Duration> groupDurations = new EnumMap<>(DrainGroup.class);

	private final Findings findings = new Findings();

	private final Set<String> closedBeans = ConcurrentHashMap.newKeySet();

	private @Nullable DrainGroup openGroup;

	private volatile Settings settings;

	private volatile @Nullable Budget budget;

	private volatile Stage stage = Stage.RUNNING;

	private volatile boolean processEnding;

	public Progress(ManagedProcess process, Settings settings) {
		this.process = process;
		this.settings = settings;
		this.observers = new Observers(process);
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

	public Findings findings() {
		return this.findings;
	}

	void add(Member member) {
		this.members.add(member);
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
		return this.members.stream().filter((member) -> !member.isIgnored()).toList();
	}

	/**
	 * Return whether any of some members has work in hand.
	 * @param among which to ask
	 * @return whether one has
	 */
	public boolean anyHasWork(Predicate<Member> among) {
		return awaitedMembers().stream().anyMatch((member) -> among.test(member) && member.countInHand() > 0);
	}

	/**
	 * Start the clock, unless it runs already.
	 */
	synchronized Budget begin() {
		Budget budget = budget();
		if (this.budget == null) {
			this.budget = budget;
			this.stage = Stage.DELAY;
		}
		return budget;
	}

	/**
	 * Note that the process is ending. Its time counts from now, even if a close has been
	 * going on.
	 * @param timeout the time from the signal to the deadline
	 * @param passed how much of that time has passed already
	 */
	synchronized Budget beginEnding(Duration timeout, Duration passed) {
		Instant signal = this.process.now().minus(passed);
		Budget budget = new Budget(this.settings, Budget.min(begin().start(), signal), signal, timeout);
		this.budget = budget;
		this.processEnding = true;
		return budget;
	}

	/**
	 * Return whether the process ends with this drain.
	 * @return {@code false} on a plain close
	 */
	public boolean isProcessEnding() {
		return this.processEnding;
	}

	/**
	 * Return the budget; before a drain, that of one which began now.
	 */
	private Budget budget() {
		Budget budget = this.budget;
		if (budget != null) {
			return budget;
		}
		Instant now = this.process.now();
		return new Budget(this.settings, now, now, this.settings.timeout());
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
	 * Move on to a group. A drain never goes back, and passes through any that it skips.
	 * @param group the group
	 */
	public void enter(DrainGroup group) {
		for (DrainGroup next : DrainGroup.values()) {
			if (next.compareTo(group) <= 0 && !hasEntered(next)) {
				endGroup();
				open(next);
			}
		}
	}

	private synchronized boolean hasEntered(DrainGroup group) {
		return this.groupStarts.containsKey(group);
	}

	private synchronized void open(DrainGroup group) {
		this.groupStarts.put(group, this.process.now());
		this.openGroup = group;
		this.stage = Stage.valueOf(group.name());
	}

	public void endGroup() {
		DrainGroup group;
		Duration duration;

		synchronized (this) {
			group = this.openGroup;
			if (group == null) {
				return;
			}
			duration = Duration.between(startOf(group), this.process.now());

			this.groupDurations.put(group, duration);
			this.openGroup = null;
		}
		Outcome outcome = this.findings.outcomeOf(group);
		this.observers.tell((observer) -> observer.groupEnded(group, duration, outcome));
	}

	private synchronized Instant startOf(DrainGroup group) {
		return this.groupStarts.getOrDefault(group, this.process.now());
	}

	/**
	 * Return when a step that begins now is abandoned.
	 * @param group the group that it counts in
	 * @return the time
	 */
	public Instant limit(@Nullable DrainGroup group) {
		Instant now = this.process.now();
		return (group != null) ? budget().limit(group, startOf(group), now) : budget().limit(now);
	}

	/**
	 * Return when a wait that begins now ends.
	 * @param awaited what is awaited
	 * @param group the group whose time it takes
	 * @return the limit
	 */
	public Limit limit(Awaited awaited, @Nullable DrainGroup group) {
		return Limit.of(awaited, group, this, this.process.now());
	}

	/**
	 * Return how long a step that begins now may take.
	 * @param group the group that it counts in
	 * @return the time
	 */
	public Duration untilLimit(@Nullable DrainGroup group) {
		return Budget.until(limit(group), this.process.now());
	}

	/**
	 * Return how long a group's work has left.
	 * @param group the group
	 * @return the time
	 */
	public Duration untilCutOff(DrainGroup group) {
		Instant start = startOf(group);
		Duration phase = Objects.requireNonNullElse(this.settings.phaseTimeout(group), Budget.FOR_EVER);
		return Budget.until(Budget.min(budget().cutOff(group, start), start.plus(phase)), this.process.now());
	}

	/**
	 * Return whether the process is ending, and the open group has run out of time.
	 * @return whether it has
	 */
	public boolean isPastCutOff() {
		DrainGroup group = Objects.requireNonNullElse(group(), DrainGroup.STORES);
		return isProcessEnding() && !this.process.now().isBefore(budget().cutOff(group, startOf(group)));
	}

	public boolean isInReserve() {
		return isProcessEnding() && !this.process.now().isBefore(budget().reserveStart());
	}

	public Duration untilDeadline() {
		Budget budget = this.budget;
		return (budget != null) ? Budget.until(budget.deadline(), this.process.now()) : this.settings.timeout();
	}

	public Duration elapsed() {
		Budget budget = this.budget;
		return (budget != null) ? Duration.between(budget.start(), this.process.now()) : Duration.ZERO;
	}

	public void fail(Failure failure) {
		this.findings.add(failure);
		// The culprit may be stuck in the logger, and the stores must close all the same
		this.observers.tellWithin(LOGGING_PATIENCE, (observer) -> observer.failed(failure));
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
	 * Log that the starter has failed to see some work, and rule out exit code 0.
	 * @param name whose work it is
	 * @param cause what went wrong
	 */
	public void couldNotCount(String name, Throwable cause) {
		if (this.findings.add(List.of("count", name), group(),
				new Doubt(name + ", whose work could not be counted", "Fix the cause that the log shows"))) {
			this.observers.tellWithin(LOGGING_PATIENCE, (observer) -> observer.couldNotCount(name, cause));
		}
	}

	public void markClosed(String beanName) {
		this.closedBeans.add(beanName);
	}

	boolean isClosed(@Nullable String beanName) {
		return beanName != null && this.closedBeans.contains(beanName);
	}

	void giveUpOn(Awaited culprit) {
		this.findings.markFailed();
		fail(Failure.Abandoned.of(culprit, elapsed()));
	}

	DrainSnapshot snapshot() {
		List<DrainSnapshot.Work> work = this.members.stream()
			.map((member) -> new DrainSnapshot.Work(member.group(), member.name(), member.remaining()))
			.toList();
		return new DrainSnapshot(this.stage, elapsed(), untilDeadline(), work);
	}

	Summary summarize(@Nullable String haltReason, Supplier<@Nullable Integer> exitCode) {
		Map<DrainGroup, Duration> durations;
		synchronized (this) {
			durations = new EnumMap<>(this.groupDurations);
			if (this.openGroup != null) {
				durations.put(this.openGroup, Duration.between(startOf(this.openGroup), this.process.now()));
			}

		}
		List<Summary.Group> groups = new ArrayList<>();
		for (Map.Entry<DrainGroup, Duration> group : durations.entrySet()) {
			groups.add(new Summary.Group(group.getKey(), group.getValue(), tally(group.getKey())));
		}
		// The code comes last, since a tally that throws changes it
		return new Summary(elapsed(), groups, this.findings.failures(), this.findings.doubts(), this.findings.remarks(),
				haltReason, exitCode.get());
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
