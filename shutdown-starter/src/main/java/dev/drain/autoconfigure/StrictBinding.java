package dev.drain.autoconfigure;

import java.time.Duration;
import java.util.HashSet;
import java.util.Set;

import org.jspecify.annotations.Nullable;

import org.springframework.boot.context.properties.bind.AbstractBindHandler;
import org.springframework.boot.context.properties.bind.BindContext;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertySource;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.boot.context.properties.source.IterableConfigurationPropertySource;
import org.springframework.boot.context.properties.source.MapConfigurationPropertySource;
import org.springframework.boot.convert.DurationStyle;
import org.springframework.core.convert.ConverterNotFoundException;
import org.springframework.core.env.Environment;
import org.springframework.core.env.SystemEnvironmentPropertySource;
import org.springframework.util.StringUtils;

/**
 * Binds {@link DrainProperties}, and refuses what would bind to something other than the
 * writer meant. It runs ahead of Spring Boot's own binding, since the signal handlers go
 * in before ordinary beans are created.
 */
final class StrictBinding extends AbstractBindHandler {

	private static final ConfigurationPropertyName DRAIN = ConfigurationPropertyName.of("drain");

	private static final ConfigurationPropertyName GROUPS = DRAIN.append("groups");

	private final Binder binder;

	private final Set<ConfigurationPropertyName> known = new HashSet<>();

	private StrictBinding(Binder binder) {
		this.binder = binder;
	}

	static DrainProperties bind(Environment environment) {
		StrictBinding binding = new StrictBinding(Binder.get(environment));
		DrainProperties properties = binding.binder.bind(DRAIN, Bindable.of(DrainProperties.class), binding)
			.orElseGet(() -> new Binder(new MapConfigurationPropertySource()).bindOrCreate(DRAIN,
					Bindable.of(DrainProperties.class), binding));
		for (ConfigurationPropertySource source : ConfigurationPropertySources.get(environment)) {
			if (source instanceof IterableConfigurationPropertySource names) {
				boolean isEnvironment = source.getUnderlyingSource() instanceof SystemEnvironmentPropertySource;
				// Other software sets variables too: DRAIN_PORT, for a Kubernetes service
				names.filter((isEnvironment ? GROUPS : DRAIN)::isAncestorOf).forEach(binding::refuseIfMistyped);
			}
		}
		return properties;
	}

	@Override
	public <T> Bindable<T> onStart(ConfigurationPropertyName name, Bindable<T> target, BindContext context) {
		this.known.add(name);
		// A bare --drain.dry-run would otherwise give a real drain
		if (name.equals(DRAIN.append("dry-run"))
				&& !StringUtils.hasText(this.binder.bind(name, Bindable.of(String.class)).orElse("unset"))) {
			throw new InvalidDrainPropertyException(name.toString(), "has no value",
					"Set drain.dry-run=true, or remove it.");
		}
		if (target.getType().resolve() == Duration.class) {
			String text = this.binder.bind(name, Bindable.of(String.class)).orElse("");
			if (StringUtils.hasLength(text)) {
				parseDuration(name.toString(), text);
			}
		}
		return target;
	}

	static Duration parseDuration(String name, String text) {
		Duration duration;
		try {
			duration = DurationStyle.detectAndParse(text);
		}
		catch (IllegalArgumentException ex) {
			throw new InvalidDrainPropertyException(name, "is '" + text + "', which is not a duration",
					"Set " + name + " to a whole number and a unit, such as 25s or 1500ms.");
		}
		if (duration.isNegative()) {
			throw new InvalidDrainPropertyException(name, "is " + text + ", which is negative",
					"Set " + name + " to a duration such as 25s, or remove it.");
		}
		if (!duration.isZero() && Character.isDigit(text.charAt(text.length() - 1))) {
			throw new InvalidDrainPropertyException(name,
					"is " + text + " without a unit, which would mean milliseconds",
					"Write " + text + "s for seconds, or " + text + "ms for milliseconds.");
		}
		return duration;
	}

	/**
	 * A value where the starter expects further keys, as in {@code DRAIN=1}, is not meant
	 * for the starter.
	 */
	@Override
	public @Nullable Object onFailure(ConfigurationPropertyName name, Bindable<?> target, BindContext context,
			Exception error) throws Exception {
		if (error instanceof ConverterNotFoundException && target.getType().toClass().isRecord()) {
			return null;
		}
		throw error;
	}

	private void refuseIfMistyped(ConfigurationPropertyName name) {
		// The items of a list that another source overrides are never bound
		ConfigurationPropertyName key = name.isLastElementIndexed() ? name.getParent() : name;
		if (this.known.contains(key)) {
			return;
		}
		if (GROUPS.isAncestorOf(key) && key.getNumberOfElements() == 4
				&& Set.of("timeout", "beans").contains(key.getLastElement(ConfigurationPropertyName.Form.UNIFORM))) {
			throw new InvalidDrainPropertyException(name.toString(),
					"names the unknown group '" + name.getElement(2, ConfigurationPropertyName.Form.ORIGINAL) + "'",
					"Use one of the groups web, workers and stores.");
		}
		String meant = NearMiss.of(key);
		if (meant != null) {
			throw new InvalidDrainPropertyException(name.toString(), "is not a property of the starter", "Did you mean "
					+ meant + "? If the key is the application's own, give it a name that is less alike.");
		}
	}

}
