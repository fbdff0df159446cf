package dev.drain.internal.engine;

import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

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
	 * Say how to give a group about twice the time.
	 * @param group the group that has run out of time
	 * @return a sentence with the exact settings
	 */
	public String adviceToWaitLonger(@Nullable DrainGroup group) {
		Duration cap = (group != null) ? this.caps.get(group) : null;
		if (group != null && cap != null && cap.compareTo(this.timeout.minus(reserve())) < 0) {
			return "To wait longer, set drain.groups." + group.name().toLowerCase(Locale.ROOT) + ".timeout="
					+ Durations.print(Durations.max(cap.multipliedBy(2), Duration.ofSeconds(1)));
		}
		return "To wait longer, " + adviceToAllow(this.timeout.plus(this.gracePeriod));
	}

	String adviceToRaiseSpringsWait(@Nullable DrainGroup group) {
		Duration phase = phaseTimeout(group);
		return "To wait longer, "
				+ ((phase != null)
						? "set spring.lifecycle.timeout-per-shutdown-phase="
								+ Durations.print(Durations.max(phase, Duration.ofSeconds(1)).multipliedBy(2)) + " or "
						: "")
				+ "raise its own limit, such as an executor's await-termination period";
	}

	/**
	 * Say how to get a longer timeout.
	 * @param timeout the timeout that is needed
	 * @return a clause with the exact settings
	 */
	public String adviceToAllow(Duration timeout) {
		String gracePeriod = Durations.print(timeout.plus(LONGEST_MARGIN));
		return "allow " + gracePeriod + " on the platform and set drain.grace-period=" + gracePeriod
				+ (this.sources.timeout().equals(Sources.CONFIGURED) ? " and drain.timeout=" + Durations.print(timeout)
						: "");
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
