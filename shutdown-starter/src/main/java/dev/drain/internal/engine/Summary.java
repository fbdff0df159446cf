package dev.drain.internal.engine;

import java.time.Duration;
import java.util.List;
import java.util.Map;

import org.jspecify.annotations.Nullable;

import dev.drain.DrainGroup;

/**
 * How a drain went.
 *
 * @param outcome whether all of the work is known to have finished
 * @param elapsed how long it took
 * @param delay how much of that the application went on serving
 * @param groups the groups that it reached, in order
 * @param failures what went wrong, in order
 * @param doubts what the drain cannot vouch for
 * @param remarks what it did not wait for
 * @param haltReason why the process is ended in the middle of it, if it is
 * @param exitCode the exit code, if the starter decides it
 */
public record Summary(Outcome outcome, Duration elapsed, Duration delay, List<Group> groups, List<Failure> failures,
		List<Doubt> doubts, Map<Findings.Remark, List<String>> remarks, @Nullable String haltReason,
		@Nullable Integer exitCode) {

	/**
	 * How one group went.
	 *
	 * @param group the group
	 * @param duration how long it took
	 * @param tally what became of its work, as counts by singular noun
	 */
	public record Group(DrainGroup group, Duration duration, Map<String, Long> tally) {
	}

}
