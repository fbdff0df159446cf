package dev.drain.internal.engine;

import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

import org.jspecify.annotations.Nullable;

import dev.drain.DrainGroup;
import dev.drain.ProcessWrapper.Signal;
import dev.drain.internal.support.Durations;

/**
 * The configuration, validated and with its defaults worked out.
 *
 * @param gracePeriod the time from the signal to SIGKILL
 * @param timeout the time from the signal to the watchdog's deadline
 * @param platformCutOff the cut-off under the platform's default limit, if that is short
 * and the user has set no time
 * @param delay how long a ready application goes on serving
 * @param longestDelay how long it does so while requests still arrive
 * @param stallTimeout how long a backlog may go without a new low before a wait ends
 * @param caps the time limits of single groups
 * @param phaseTimeout the time that the user has given each of Spring's phases, unless
 * {@code drain.timeout} takes its place
 * @param beans the beans to stop in each group, in order
 * @param ignored the beans and the members whose work is not awaited
 * @param ignoredThreads the starts of thread names, and the classes, whose tasks are not
 * awaited
 * @param subscriptions the path patterns whose event streams and long polls are safe to
 * end
 * @param haltingSignals the signals that end the process when they come second
 * @param sources where the times came from
 */
public record Settings(Duration gracePeriod, Duration timeout, @Nullable Duration platformCutOff, Duration delay,
		Duration longestDelay, Duration stallTimeout, Map<DrainGroup, Duration> caps, @Nullable Duration phaseTimeout,
		Map<DrainGroup, List<String>> beans, List<String> ignored, List<String> ignoredThreads,
		List<String> subscriptions, Set<Signal> haltingSignals, Sources sources) {

	/**
	 * The longest time that is left by default between the deadline and SIGKILL.
	 */
	public static final Duration LONGEST_MARGIN = Duration.ofSeconds(5);

	public static final String GRACE_PERIOD = "drain.grace-period";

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
	 * Return the value of {@code drain.ignore} with some more entries.
	 * @param entries the entries to add
	 * @return the setting
	 */
	public ListSetting ignoring(String... entries) {
		return new ListSetting("drain.ignore", this.ignoredThreads).with(List.of(entries));
	}

	/**
	 * Return the value of {@code drain.web.subscriptions} with some more patterns.
	 * @param patterns the patterns to add
	 * @return the setting
	 */
	public ListSetting subscribing(List<String> patterns) {
		return new ListSetting("drain.web.subscriptions", this.subscriptions).with(patterns);
	}

	/**
	 * Return the properties that give a group about twice the time.
	 * @param group the group that has run out of time
	 * @return the values, by property
	 */
	public Map<String, Duration> toWaitLonger(@Nullable DrainGroup group) {
		Duration cap = (group != null) ? this.caps.get(group) : null;
		if (group != null && cap != null && cap.compareTo(this.timeout.minus(reserve())) < 0) {
			return Map.of("drain.groups." + group.name().toLowerCase(Locale.ROOT) + ".timeout",
					Durations.max(cap.multipliedBy(2), Duration.ofSeconds(1)));
		}
		return toAllow(this.timeout.plus(this.gracePeriod));
	}

	/**
	 * Return the same for the time that the user has given each of Spring's phases.
	 * @param group the group that has run out of time
	 * @return the value, if that time applies
	 */
	public Map<String, Duration> toRaiseSpringsWait(@Nullable DrainGroup group) {
		Duration phase = phaseTimeout(group);
		return (phase == null) ? Map.of() : Map.of("spring.lifecycle.timeout-per-shutdown-phase",
				Durations.max(phase, Duration.ofSeconds(1)).multipliedBy(2));
	}

	private Map<String, Duration> toAllow(Duration timeout) {
		Map<String, Duration> values = new TreeMap<>(Map.of(GRACE_PERIOD, timeout.plus(LONGEST_MARGIN)));
		if (this.sources.timeout().equals(Sources.CONFIGURED)) {
			values.put("drain.timeout", timeout);
		}
		return values;
	}

	public String adviceToWaitLonger(@Nullable DrainGroup group) {
		return "To wait longer, " + adviceToSet(toWaitLonger(group));
	}

	String adviceToRaiseSpringsWait(@Nullable DrainGroup group) {
		Map<String, Duration> values = toRaiseSpringsWait(group);
		return "To wait longer, " + (values.isEmpty() ? "" : adviceToSet(values) + " or ")
				+ "raise its own limit, such as an executor's await-termination period";
	}

	/**
	 * Say how to get a longer timeout.
	 * @param timeout the timeout that is needed
	 * @return a clause with the exact settings
	 */
	public String adviceToAllow(Duration timeout) {
		return adviceToSet(toAllow(timeout));
	}

	private static String adviceToSet(Map<String, Duration> values) {
		Duration gracePeriod = values.get(GRACE_PERIOD);
		return ((gracePeriod != null) ? "allow " + Durations.print(gracePeriod) + " on the platform and set " : "set ")
				+ values.entrySet()
					.stream()
					.map((value) -> value.getKey() + "=" + Durations.print(value.getValue()))
					.collect(Collectors.joining(" and "));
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
