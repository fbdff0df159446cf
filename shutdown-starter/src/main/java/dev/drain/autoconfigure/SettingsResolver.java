package dev.drain.autoconfigure;

import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

import org.jspecify.annotations.Nullable;

import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.core.SimpleAliasRegistry;
import org.springframework.core.env.Environment;
import org.springframework.util.StringUtils;

import dev.drain.DrainGroup;
import dev.drain.ProcessWrapper.Signal;
import dev.drain.internal.engine.Deadlines;
import dev.drain.internal.engine.Settings;
import dev.drain.internal.support.Durations;
import dev.drain.internal.web.EmbeddedServer;
import dev.drain.internal.web.Requests;

/**
 * Works out the defaults that depend on the platform and on each other, and checks that
 * the times fit together.
 */
final class SettingsResolver {

	private static final String PHASE_TIMEOUT = "spring.lifecycle.timeout-per-shutdown-phase";

	private static final String EXECUTOR_WAIT = "spring.task.execution.shutdown.await-termination-period";

	private static final String SCHEDULER_WAIT = "spring.task.scheduling.shutdown.await-termination-period";

	private static final Duration LONGEST_DEFAULT_DELAY = Duration.ofSeconds(5);

	private static final Duration LONGEST_DEFAULT_STALL = Duration.ofSeconds(8);

	/**
	 * Text that is pasted from a web page can bring no-break and zero-width spaces.
	 */
	private static final Pattern SURROUNDING_SPACE = Pattern.compile("^[\\s\\p{Z}\\p{Cf}]+|[\\s\\p{Z}\\p{Cf}]+$");

	private final DrainProperties properties;

	private final Environment environment;

	private final Duration executorWaits;

	private final Map<String, Duration> springWaits;

	private final Platform platform;

	SettingsResolver(DrainProperties properties, Environment environment, Platform platform, Duration executorWaits) {
		this.executorWaits = executorWaits;
		this.springWaits = springWaitsIn(environment);
		this.properties = properties;
		this.environment = environment;
		this.platform = platform;
	}

	Settings resolve(boolean ownsJvm, Server server, ConfigurableListableBeanFactory beanFactory) {
		boolean serves = server != Server.NONE;
		UnaryOperator<String> canonicalName = ((SimpleAliasRegistry) beanFactory)::canonicalName;
		String delayReason = (ownsJvm && serves) ? DefaultDelay.reasonIn(this.platform, this.environment, beanFactory)
				: null;
		boolean delayByDefault = delayReason != null;
		Duration timeout = timeout(delayByDefault);
		Duration delay = delay(timeout, delayByDefault);
		Duration longestDelay = (server == Server.WEB) ? longestDelay(delay, timeout) : delay;
		Map<DrainGroup, Duration> caps = new EnumMap<>(DrainGroup.class);
		Map<DrainGroup, List<String>> beans = new EnumMap<>(DrainGroup.class);
		for (DrainGroup group : DrainGroup.values()) {
			DrainProperties.Group configured = this.properties.groups().get(group);
			if (configured.timeout() != null) {
				caps.put(group, configured.timeout());
			}
			beans.put(group, beanNames(configured.beans(), canonicalName));
		}
		return new Settings(gracePeriod(timeout), timeout, platformCutOff(), serves ? delay : Duration.ZERO,
				serves ? longestDelay : Duration.ZERO, stallTimeout(timeout), caps,
				(this.properties.timeout() == null) ? this.springWaits.get(PHASE_TIMEOUT) : null, beans,
				ignored(server, canonicalName), entries(this.properties.ignore()),
				entries(this.properties.web().subscriptions()), haltingSignals(),
				sources(timeout, delayReason, serves));
	}

	private Set<Signal> haltingSignals() {
		DrainProperties.SecondSignal chosen = this.properties.secondSignal();
		// It may send its one SIGTERM several times
		if (chosen == null && this.platform.equals(Platform.HEROKU)) {
			return Set.of(Signal.SIGINT);
		}
		return (chosen == DrainProperties.SecondSignal.IGNORE) ? Set.of() : Set.of(Signal.values());
	}

	private @Nullable Duration platformCutOff() {
		if (!this.platform.hasShortDefaultLimit() || this.properties.gracePeriod() != null
				|| this.properties.timeout() != null) {
			return null;
		}
		Duration timeout = timeoutWithin(this.platform.limit());
		return timeout.minus(Deadlines.reserveOf(timeout));
	}

	private List<String> ignored(Server server, UnaryOperator<String> canonicalName) {
		List<String> ignored = new ArrayList<>(entries(this.properties.ignore()));
		if (server == Server.WEB && ignored.contains(Requests.NAME)) {
			ignored.add(EmbeddedServer.BOOT_DRAIN);
		}
		if (server == Server.WEB && !EmbeddedServer.isGraceful(this.environment)) {
			ignored.add(Requests.NAME);
		}
		return beanNames(ignored, canonicalName);
	}

	private Settings.Sources sources(Duration timeout, @Nullable String delayReason, boolean serves) {
		String configured = Settings.Sources.CONFIGURED;
		String assumed = this.platform.certain() ? "assumed on " + this.platform.name() : "assumed";
		if (!gracePeriod(timeout).equals(platformGracePeriod())) {
			assumed = "assumed to fit the timeout";
		}
		boolean grown = this.properties.gracePeriod() == null && !timeout.equals(timeoutWithin(platformGracePeriod()));
		String derived = grown ? "grown to fit the configured waits" : "derived from the grace period";
		String delay = (delayReason != null) ? "the default " + delayReason : "the default";
		return new Settings.Sources((this.properties.gracePeriod() != null) ? configured : assumed,
				(this.properties.timeout() != null) ? configured : derived,
				serves ? ((this.properties.delay() != null) ? configured : delay) : "none without a server");
	}

	private Duration timeout(boolean delayByDefault) {
		Duration timeout = this.properties.timeout();
		Duration gracePeriod = this.properties.gracePeriod();
		refuseZero("drain.timeout", timeout);
		refuseZero("drain.grace-period", gracePeriod);
		if (timeout != null) {
			if (gracePeriod != null && timeout.compareTo(gracePeriod) >= 0) {
				throw new InvalidDrainPropertyException("drain.timeout",
						"is " + Durations.print(timeout) + ", which is not below drain.grace-period ("
								+ Durations.print(gracePeriod) + ")",
						"Lower drain.timeout, or remove it to get " + Durations.print(timeoutWithin(gracePeriod))
								+ ". Otherwise SIGKILL comes before the watchdog.");
			}
			return timeout;
		}
		if (gracePeriod != null) {
			return timeoutWithin(gracePeriod);
		}
		Duration waits = configuredWaits();
		Duration standard = timeoutWithin(platformGracePeriod());
		if (waits.isZero() || this.platform.certain()) {
			return standard;
		}
		Duration delay = Objects.requireNonNullElse(this.properties.delay(),
				delayByDefault ? LONGEST_DEFAULT_DELAY : Duration.ZERO);
		return Durations.max(standard, Deadlines.timeoutToFit(Durations.min(waits.plus(delay), Durations.FOR_EVER)));
	}

	/**
	 * Return the waits that plain Spring Boot would sit through, one after another.
	 */
	private Duration configuredWaits() {
		// Spring Boot's own executors are lazy, and may not exist yet
		Duration ofBootsExecutors = configured(EXECUTOR_WAIT).plus(configured(SCHEDULER_WAIT));
		return configured(PHASE_TIMEOUT).plus(Durations.max(ofBootsExecutors, this.executorWaits));
	}

	private Duration configured(String name) {
		return this.springWaits.getOrDefault(name, Duration.ZERO);
	}

	/**
	 * Return the waits that are set in Spring Boot's own properties, by property name.
	 */
	static Map<String, Duration> springWaitsIn(Environment environment) {
		Map<String, Duration> waits = new LinkedHashMap<>();
		for (String name : List.of(PHASE_TIMEOUT, EXECUTOR_WAIT, SCHEDULER_WAIT)) {
			Binder.get(environment)
				.bind(name, Duration.class)
				.ifBound((wait) -> waits.put(name, Durations.min(wait, Durations.FOR_EVER)));
		}
		return waits;
	}

	private static Duration timeoutWithin(Duration gracePeriod) {
		return gracePeriod.minus(Durations.min(gracePeriod.dividedBy(5), Settings.LONGEST_MARGIN));
	}

	private Duration gracePeriod(Duration timeout) {
		Duration needed = timeout.plus(Durations.min(timeout.dividedBy(4), Settings.LONGEST_MARGIN));
		Duration assumed = (this.platform.certain() || timeout.compareTo(platformGracePeriod()) < 0)
				? platformGracePeriod() : needed;
		return Objects.requireNonNullElse(this.properties.gracePeriod(), assumed);
	}

	private Duration platformGracePeriod() {
		return this.platform.assumedGracePeriod();
	}

	private Duration delay(Duration timeout, boolean delayByDefault) {
		Duration delay = this.properties.delay();
		if (delay == null) {
			return delayByDefault ? Durations.min(timeout.dividedBy(5), LONGEST_DEFAULT_DELAY) : Duration.ZERO;
		}
		if (delay.compareTo(timeout) >= 0) {
			throw new InvalidDrainPropertyException("drain.delay",
					"is " + Durations.print(delay) + ", which is not below drain.timeout (" + Durations.print(timeout)
							+ ")",
					"Lower drain.delay, or raise drain.timeout. The delay is part of the timeout, and the drain needs the rest.");
		}
		return delay;
	}

	private Duration longestDelay(Duration delay, Duration timeout) {
		return (this.properties.delay() != null || delay.isZero()) ? delay : timeout.dividedBy(2);
	}

	private Duration stallTimeout(Duration timeout) {
		Duration stallTimeout = this.properties.stallTimeout();
		if (stallTimeout == null) {
			return Durations.min(timeout.dividedBy(3), LONGEST_DEFAULT_STALL);
		}
		if (stallTimeout.isZero()) {
			throw new InvalidDrainPropertyException("drain.stall-timeout", "is 0, which leaves no time to wait",
					"Set drain.stall-timeout to a duration such as 8s, or add threads to drain.ignore.");
		}
		if (stallTimeout.compareTo(timeout) >= 0) {
			throw new InvalidDrainPropertyException("drain.stall-timeout",
					"is " + Durations.print(stallTimeout) + ", which is not below drain.timeout ("
							+ Durations.print(timeout) + ")",
					"Lower drain.stall-timeout, or allow more time on the platform and in drain.grace-period.");
		}
		return stallTimeout;
	}

	private static void refuseZero(String name, @Nullable Duration duration) {
		if (duration != null && duration.isZero()) {
			throw new InvalidDrainPropertyException(name, "is 0, which leaves no time to drain",
					"Set " + name + " to a duration such as 25s, or set drain.enabled to false.");
		}
	}

	private static List<String> beanNames(List<String> names, UnaryOperator<String> canonicalName) {
		return entries(names).stream().map(canonicalName).distinct().toList();
	}

	private static List<String> entries(List<String> typed) {
		return typed.stream()
			.map((entry) -> SURROUNDING_SPACE.matcher(entry).replaceAll(""))
			.filter(StringUtils::hasLength)
			.toList();
	}

	/**
	 * What takes calls from other services.
	 */
	enum Server {

		NONE,

		/**
		 * A web server, whose traffic the delay can follow.
		 */
		WEB,

		/**
		 * Only a library's server, such as gRPC's.
		 */
		OTHER

	}

}
