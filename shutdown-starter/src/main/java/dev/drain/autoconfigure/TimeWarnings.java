package dev.drain.autoconfigure;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

import org.springframework.core.env.Environment;
import org.springframework.util.StringUtils;

import dev.drain.internal.engine.Deadlines;
import dev.drain.internal.engine.Member;
import dev.drain.internal.engine.Members;
import dev.drain.internal.engine.Settings;
import dev.drain.internal.engine.Warning;
import dev.drain.internal.support.Durations;

/**
 * Finds the times that do not fit: a deadline after the platform's SIGKILL, and a
 * configured wait that the deadline would cut.
 */
final class TimeWarnings {

	private final Environment environment;

	private final Platform platform;

	private final Supplier<Settings> settings;

	private final Members members;

	TimeWarnings(Environment environment, Platform platform, Supplier<Settings> settings, Members members) {
		this.platform = platform;
		this.environment = environment;
		this.settings = settings;
		this.members = members;
	}

	List<Warning> find() {
		Settings settings = this.settings.get();
		List<Warning> warnings = new ArrayList<>();
		ofThePlatform(settings).ifPresent(warnings::add);
		Duration available = settings.timeout().minus(settings.reserve()).minus(settings.delay());
		configuredWaits().forEach((name, wait) -> {
			if (wait.compareTo(available) > 0) {
				warnings.add(new Warning(
						name + " waits " + Durations.print(wait) + ", but work is cut after "
								+ Durations.print(Durations.max(available, Duration.ZERO)),
						"Shorten that wait, or "
								+ settings.adviceToAllow(Deadlines.timeoutToFit(wait.plus(settings.longestDelay())))));
			}
		});
		return warnings;
	}

	private Optional<Warning> ofThePlatform(Settings settings) {
		Platform platform = this.platform;
		if (platform.equals(Platform.UNKNOWN) || settings.timeout().compareTo(platform.limit()) < 0) {
			return Optional.empty();
		}
		String problem = platform.name() + " sends SIGKILL after " + Durations.print(platform.limit())
				+ (platform.certain() ? "" : " by default") + ", but the timeout is "
				+ Durations.print(settings.timeout());
		if (platform.certain()) {
			return Optional.of(new Warning(problem, "Remove drain.grace-period and drain.timeout, or lower them"));
		}
		return settings.sources().gracePeriod().equals(Settings.Sources.CONFIGURED) ? Optional.empty()
				: Optional.of(new Warning(problem, adviceOnItsLimit(settings)));
	}

	private String adviceOnItsLimit(Settings settings) {
		String raise = settings.adviceToAllow(settings.timeout());
		boolean canBeLowered = !this.platform.limit().isZero()
				&& !settings.sources().timeout().equals(Settings.Sources.CONFIGURED);
		return canBeLowered
				? "Set drain.grace-period=" + Durations.print(this.platform.limit()) + " to keep to that, or " + raise
				: StringUtils.capitalize(raise);
	}

	private Map<String, Duration> configuredWaits() {
		Map<String, Duration> waits = SettingsResolver.springWaitsIn(this.environment);
		Set<Duration> ofProperties = Set.copyOf(waits.values());
		for (Member member : this.members.awaited()) {
			Duration wait = member.drainable().configuredDrainWait();
			// The bean that such a property configures need not be named again
			if (!wait.isZero() && !ofProperties.contains(wait)) {
				waits.put(member.name(), Durations.min(wait, Durations.FOR_EVER));
			}
		}
		return waits;
	}

}
