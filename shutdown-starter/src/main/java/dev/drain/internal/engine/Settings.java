package dev.drain.internal.engine;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;

import org.jspecify.annotations.Nullable;

import dev.drain.DrainGroup;
import dev.drain.ProcessWrapper.Signal;

/**
 * The configuration, validated and with its defaults worked out.
 *
 * @param gracePeriod the time from the signal to SIGKILL
 * @param timeout the time from the signal to the watchdog's deadline
 * @param delay how long a ready application goes on serving
 * @param longestDelay how long it does so while requests still arrive
 * @param stallTimeout how long a backlog may go without a new low before a wait ends
 * @param caps the time limits of single groups
 * @param phaseTimeout the time that the user has given each of Spring's phases, unless
 * {@code drain.timeout} takes its place
 * @param beans the beans to stop in each group, in order
 * @param ignored the beans, and the starts of thread names, whose work is not awaited
 * @param haltingSignals the signals that end the process when they come second
 * @param sources where the times came from
 */
public record Settings(Duration gracePeriod, Duration timeout, Duration delay, Duration longestDelay,
		Duration stallTimeout, Map<DrainGroup, Duration> caps, @Nullable Duration phaseTimeout,
		Map<DrainGroup, List<String>> beans, List<String> ignored, Set<Signal> haltingSignals, Sources sources) {

	public List<String> beans(DrainGroup group) {
		return this.beans.getOrDefault(group, List.of());
	}

	/**
	 * Return the phase timeout, unless a group has a cap of its own.
	 * @param group the group
	 * @return the longest wait in that group
	 */
	public @Nullable Duration phaseTimeout(@Nullable DrainGroup group) {
		return (group != null && this.caps.containsKey(group)) ? null : this.phaseTimeout;
	}

	public boolean ignores(@Nullable String name) {
		return name != null && this.ignored.contains(name);
	}

	/**
	 * Return the group in which the user has named a bean.
	 * @param beanName the bean's name
	 * @return the group, if any
	 */
	public @Nullable DrainGroup groupOf(@Nullable String beanName) {
		for (DrainGroup group : DrainGroup.values()) {
			if (beanName != null && beans(group).contains(beanName)) {
				return group;
			}
		}
		return null;
	}

	public Duration reserve() {
		return Deadlines.reserveOf(this.timeout);
	}

	/**
	 * Where the times came from, in words.
	 *
	 * @param gracePeriod the source of the grace period
	 * @param timeout the source of the timeout
	 * @param delay the source of the delay
	 */
	public record Sources(String gracePeriod, String timeout, String delay) {

		public static final String CONFIGURED = "configured";

	}

}
