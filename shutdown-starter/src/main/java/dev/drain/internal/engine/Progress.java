package dev.drain.internal.engine;

import java.time.Duration;
import java.util.EnumMap;
import java.util.Map;

import org.jspecify.annotations.Nullable;

import dev.drain.DrainGroup;
import dev.drain.DrainSnapshot.Stage;
import dev.drain.internal.support.Durations;

/**
 * How far a drain has come, behind one lock that is never held while other code runs.
 */
public final class Progress {

	private final Observers observers;

	private final Deadlines deadlines;

	private final Map<DrainGroup, Duration> groupDurations = new EnumMap<>(DrainGroup.class);

	private final Findings findings;

	private @Nullable DrainGroup openGroup;

	private Duration delay = Duration.ZERO;

	private volatile boolean workersFinished;

	private volatile Stage stage = Stage.RUNNING;

	public Progress(Deadlines deadlines, Findings findings, Observers observers) {
		this.deadlines = deadlines;
		this.findings = findings;
		this.observers = observers;
	}

	synchronized void begin() {
		this.deadlines.start();
		this.stage = Durations.max(this.stage, Stage.DELAY);
	}

	synchronized void noteDelay(Duration delay) {
		this.delay = delay;
	}

	public void noteWorkersFinished() {
		this.workersFinished = true;
	}

	public boolean haveWorkersFinished() {
		return this.workersFinished;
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
			switchTo(stage, DrainGroup.valueOf(stage.name()));
		}
	}

	public void endGroup() {
		switchTo(this.stage, null);
	}

	// In one step, so that no thread sees a drain without a group between two groups
	private void switchTo(Stage stage, @Nullable DrainGroup next) {
		DrainGroup ended;
		Duration duration;
		synchronized (this) {
			ended = this.openGroup;
			duration = (ended != null) ? this.deadlines.elapsedIn(ended) : Duration.ZERO;
			if (ended != null) {
				this.groupDurations.put(ended, duration);
			}
			if (next != null) {
				this.deadlines.startGroup(next);
			}
			this.openGroup = next;
			this.stage = stage;
		}
		if (ended != null) {
			Outcome outcome = this.findings.outcomeOf(ended);
			this.observers.tell((observer) -> observer.groupEnded(ended, duration, outcome));
		}
	}

	synchronized Duration delay() {
		return this.delay;
	}

	/**
	 * Return how long each group has taken, or has taken so far.
	 */
	synchronized Map<DrainGroup, Duration> groupDurations() {
		Map<DrainGroup, Duration> durations = new EnumMap<>(this.groupDurations);
		if (this.openGroup != null) {
			durations.put(this.openGroup, this.deadlines.elapsedIn(this.openGroup));
		}
		return durations;
	}

}
