package dev.drain.autoconfigure;

import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;

import org.jspecify.annotations.Nullable;

import org.springframework.boot.SpringApplication;
import org.springframework.boot.context.event.ApplicationPreparedEvent;
import org.springframework.boot.context.event.ApplicationReadyEvent;
import org.springframework.boot.context.event.ApplicationStartedEvent;
import org.springframework.boot.context.event.SpringApplicationEvent;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertySource;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.context.ApplicationListener;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.env.CommandLinePropertySource;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.PropertySource;
import org.springframework.core.env.SimpleCommandLinePropertySource;
import org.springframework.core.env.StandardEnvironment;

import dev.drain.internal.process.RealProcess;
import dev.drain.internal.rehearsal.Rehearsal;
import dev.drain.internal.rehearsal.Verdict;
import dev.drain.internal.web.Requests;

/**
 * Begins a {@link Rehearsal} if {@code drain.rehearse} is set. It is no bean, since it
 * must also notice that the starter's beans are missing.
 */
final class RehearsalListener implements ApplicationListener<SpringApplicationEvent> {

	private static final String PROPERTY = "drain.rehearse";

	private static final Set<String> ALLOWED_SOURCES = Set.of(
			CommandLinePropertySource.COMMAND_LINE_PROPERTY_SOURCE_NAME,
			StandardEnvironment.SYSTEM_PROPERTIES_PROPERTY_SOURCE_NAME);

	/**
	 * There is one for the JVM, however many applications it runs.
	 */
	private static final AtomicReference<@Nullable Rehearsal> current = new AtomicReference<>();

	@Override
	public void onApplicationEvent(SpringApplicationEvent event) {
		Rehearsal rehearsal = current.get();
		if (event instanceof ApplicationPreparedEvent prepared) {
			begin(prepared.getApplicationContext().getEnvironment());
		}
		else if (event instanceof ApplicationStartedEvent started) {
			// A @PropertySource has been added only now
			refuseOtherSources(started.getApplicationContext().getEnvironment());
		}
		else if (event instanceof ApplicationReadyEvent ready && rehearsal != null
				&& !isBootstrap(ready.getApplicationContext().getEnvironment())) {
			onReady(rehearsal, ready.getApplicationContext());
		}
	}

	private static void begin(ConfigurableEnvironment environment) {
		refuseOtherSources(environment);
		String text = Binder.get(environment).bind(PROPERTY, String.class).orElseGet(RehearsalListener::fromTheCommand);
		if (text == null) {
			return;
		}
		Duration time = StrictBinding.parseDuration(PROPERTY, text);
		if (time.isZero()) {
			throw new InvalidDrainPropertyException(PROPERTY,
					"is 0, which would stop the service before main has returned",
					"Set drain.rehearse to a duration such as 30s.");
		}
		Rehearsal rehearsal = new Rehearsal(new RealProcess(), time, System.out::println);
		if (current.compareAndSet(null, rehearsal)) {
			SpringApplication.getShutdownHandlers().add(rehearsal::onExit);
		}
		Objects.requireNonNull(current.get()).onStarting();
	}

	// A main method may not pass its arguments on, and the pipeline would then wait for
	// ever
	private static @Nullable String fromTheCommand() {
		return new SimpleCommandLinePropertySource(Stream.of(System.getProperty("sun.java.command", "").split(" "))
			.filter((argument) -> argument.startsWith("--" + PROPERTY))
			.toArray(String[]::new)).getProperty(PROPERTY);
	}

	private static boolean isBootstrap(ConfigurableEnvironment environment) {
		return environment.getPropertySources().contains("bootstrap");
	}

	private static void refuseOtherSources(ConfigurableEnvironment environment) {
		ConfigurationPropertyName name = ConfigurationPropertyName.of(PROPERTY);
		for (ConfigurationPropertySource source : ConfigurationPropertySources.get(environment)) {
			if (source.getConfigurationProperty(name) != null
					&& source.getUnderlyingSource() instanceof PropertySource<?> origin
					&& !ALLOWED_SOURCES.contains(origin.getName())) {
				throw new InvalidDrainPropertyException(PROPERTY, "is set in " + origin.getName()
						+ ", but it stops the service, so it is taken only from the command line or a system property",
						"Remove it there, and pass --drain.rehearse=30s to the one run that should rehearse.");
			}
		}
	}

	private static void onReady(Rehearsal rehearsal, ConfigurableApplicationContext context) {
		Object runtime = context.getBeanFactory().getSingleton(DrainConfiguration.RUNTIME);
		if (runtime instanceof DrainRuntime drain && drain.handlesSigterm()) {
			SharedRuntime shared = drain.shared();
			Requests requests = context.getBeanProvider(Requests.class).getIfUnique();
			shared.observers()
				.add(new Verdict(shared::settings, (requests != null) ? requests::patternsOfLikelyLongPolls : List::of,
						System.out::println));
		}
		if (BeanNameCheck.isStartingAsAParent()) {
			return;
		}
		if (runtime instanceof DrainRuntime drain && drain.shared().process().owner() != null) {
			rehearsal.onReady();
		}
		else if (runtime instanceof DrainRuntime) {
			rehearsal.refuse("the starter does not handle SIGTERM in this JVM, and its plan line says why");
		}
		else {
			rehearsal.refuse((runtime != null) ? "a dry run has no drain to rehearse, so add --drain.dry-run=false"
					: "the starter is inactive, since drain.enabled is false or its auto-configuration is not applied");
		}
	}

}
