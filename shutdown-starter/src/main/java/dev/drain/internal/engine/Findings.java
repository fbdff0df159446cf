package dev.drain.internal.engine;

import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

import org.jspecify.annotations.Nullable;

import dev.drain.DrainGroup;
import dev.drain.internal.support.Durations;

/**
 * What a drain has found so far, which decides its exit code and fills its summary.
 */
public final class Findings {

	private static final Duration LOGGING_LIMIT = Duration.ofMillis(100);

	private final Observers observers;

	private final List<Failure> failures = new ArrayList<>();

	private final Map<Object, Doubt> doubts = new LinkedHashMap<>();

	private final Map<DrainGroup, Outcome> groups = new EnumMap<>(DrainGroup.class);

	private final Map<Remark, Set<String>> remarks = new EnumMap<>(Remark.class);

	private final Set<Thread> abandonedThreads = new HashSet<>();

	private volatile boolean failed;

	public Findings(Observers observers) {
		this.observers = observers;
	}

	public void fail(Failure failure) {
		add(failure);
		// The culprit may be stuck in the logger, and the stores must close all the same
		this.observers.tellWithin(LOGGING_LIMIT, (observer) -> observer.failed(failure));
	}

	void giveUpOn(Awaited culprit, Duration after) {
		markFailed();
		fail(Failure.Abandoned.of(culprit, after));
	}

	/**
	 * Answer for another application in the process.
	 */
	void adopt(String name, Findings others) {
		if (others.outcome() == Outcome.FAILED) {
			fail(new Failure.Threw(name, null, "another application in this JVM did not drain", null));
		}
		for (Doubt doubt : others.doubts()) {
			add(doubt, null, doubt);
		}
	}

	/**
	 * Warn of something that the starter cannot see, and have the summary name it.
	 * @param what what is not watched, and why
	 */
	public void notWatched(String what) {
		if (add(Remark.NOT_WATCHED, what)) {
			this.observers.tell((observer) -> observer.notWatched(what));
		}
	}

	public void unsupportedVersion(Throwable error) {
		notWatched("a version of a library that the starter does not support (" + error + ")");
	}

	void couldNotCount(String name, @Nullable DrainGroup group, ListSetting ignoring, Throwable cause) {
		Doubt doubt = Doubt.ofUncounted(name, ignoring);
		if (add(List.of("count", name), group, doubt)) {
			this.observers.tellWithin(LOGGING_LIMIT, (observer) -> observer.couldNotCount(name, cause));
		}
	}

	/**
	 * Make the outcome a failure, ahead of the details, which take memory and time.
	 */
	void markFailed() {
		this.failed = true;
	}

	synchronized void add(Failure failure) {
		markFailed();
		this.failures.add(failure);
		worsen(failure.group(), Outcome.FAILED);
		if (failure instanceof Failure.Abandoned abandoned) {
			this.abandonedThreads.addAll(abandoned.backlog().threads());
		}
	}

	/**
	 * Add a doubt.
	 * @param key what it is about. Of doubts with equal keys, the summary has the first
	 * @param group the group that it counts in
	 * @param doubt the doubt
	 * @return whether it is the first with that key
	 */
	public synchronized boolean add(Object key, @Nullable DrainGroup group, Doubt doubt) {
		worsen(group, Outcome.UNSURE);
		return this.doubts.putIfAbsent(key, doubt) == null;
	}

	public synchronized boolean add(Remark remark, String subject) {
		return this.remarks.computeIfAbsent(remark, (key) -> new LinkedHashSet<>()).add(subject);
	}

	private void worsen(@Nullable DrainGroup group, Outcome outcome) {
		if (group != null) {
			this.groups.put(group, Durations.max(outcomeOf(group), outcome));
		}
	}

	public synchronized boolean hasAbandoned(String name) {
		return this.failures.stream()
			.anyMatch((failure) -> failure instanceof Failure.Abandoned && failure.name().equals(name));
	}

	public synchronized Set<Thread> abandonedThreads() {
		return new HashSet<>(this.abandonedThreads);
	}

	public synchronized Outcome outcome() {
		return this.failed ? Outcome.FAILED : (this.doubts.isEmpty() ? Outcome.FINISHED : Outcome.UNSURE);
	}

	synchronized Outcome outcomeOf(DrainGroup group) {
		return this.groups.getOrDefault(group, Outcome.FINISHED);
	}

	synchronized List<Failure> failures() {
		return List.copyOf(this.failures);
	}

	synchronized List<Doubt> doubts() {
		return List.copyOf(this.doubts.values());
	}

	public synchronized Map<Remark, List<String>> remarks() {
		Map<Remark, List<String>> remarks = new EnumMap<>(Remark.class);
		for (Map.Entry<Remark, Set<String>> remark : this.remarks.entrySet()) {
			remarks.put(remark.getKey(), List.copyOf(remark.getValue()));
		}
		return remarks;
	}

	/**
	 * What the summary mentions, though it does not change the exit code.
	 */
	public enum Remark {

		IGNORED, LEFT_RUNNING, NOT_WATCHED

	}

}
