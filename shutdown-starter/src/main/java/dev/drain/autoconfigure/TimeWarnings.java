package dev.drain.autoconfigure;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

import org.springframework.core.env.Environment;

import dev.drain.internal.engine.Member;
import dev.drain.internal.engine.Progress;
import dev.drain.internal.engine.Settings;
import dev.drain.internal.engine.Warning;
import dev.drain.internal.support.Durations;

/**
 * Finds the times that do not fit: a deadline after the platform's SIGKILL, and a
 * configured wait that the deadline would cut.
 */
final class TimeWarnings {

	private final Environment environment;

	private final Progress progress;

	TimeWarnings(Environment environment, Progress progress) {
		this.environment = environment;
		this.progress = progress;
	}

	List<Warning> find() {
		Settings settings = this.progress.settings();
		List<Warning> warnings = new ArrayList<>();
		ofThePlatform(settings).ifPresent(warnings::add);
		Duration available = settings.timeout().minus(settings.reserve()).minus(settings.delay());
		configuredWaits().forEach((name, wait) -> {
			if (wait.compareTo(available) > 0) {
				warnings.add(new Warning(
						name + " waits " + Durations.print(wait) + ", but work is cut after "
								+ Durations.print(Durations.max(available, Duration.ZERO)),
						"Shorten that wait, or allow more time on the platform and in drain.grace-period"));
			}
		});
		return warnings;
	}

	private Optional<Warning> ofThePlatform(Settings settings) {
		Platform platform = Platform.of(this.environment);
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
				: Optional.of(new Warning(problem, "Set drain.grace-period to what the platform really allows"));
	}

	private Map<String, Duration> configuredWaits() {
		Map<String, Duration> waits = SettingsResolver.springWaitsIn(this.environment);
		Set<Duration> ofProperties = Set.copyOf(waits.values());
		for (Member member : this.progress.awaitedMembers()) {
			Duration wait = member.drainable().configuredDrainWait();
			// The bean that such a property configures need not be named again
			if (!wait.isZero() && !ofProperties.contains(wait)) {
				waits.put(member.name(), Durations.min(wait, Durations.FOR_EVER));
			}
		}
		return waits;
	}

}
