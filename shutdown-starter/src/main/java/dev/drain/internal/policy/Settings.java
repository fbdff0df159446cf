package dev.drain.internal.policy;

import java.time.Duration;
import java.util.List;
import java.util.Map;

import dev.drain.DrainGroup;

/**
 * The configuration, validated and with its defaults worked out.
 *
 * @param gracePeriod the time from the signal to SIGKILL
 * @param gracePeriodAssumed whether that is a guess, not a setting
 * @param timeout the time from the signal to the watchdog's deadline
 * @param delay how long a ready application goes on serving
 * @param caps the time limits of single groups
 * @param beans the beans to stop in each group, in order
 * @param ignored the beans whose work is not awaited
 * @param secondSignalHalts whether a second signal ends the process
 */
public record Settings(Duration gracePeriod, boolean gracePeriodAssumed, Duration timeout, Duration delay,
		Map<DrainGroup, Duration> caps, Map<DrainGroup, List<String>> beans, List<String> ignored,
		boolean secondSignalHalts) {

	public List<String> beans(DrainGroup group) {
		return this.beans.getOrDefault(group, List.of());
	}

	public boolean ignores(Resource resource) {
		return this.ignored.contains(resource.name()) || this.ignored.contains(resource.beanName());
	}

}
