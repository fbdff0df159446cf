package dev.drain.autoconfigure;

import java.util.List;
import java.util.Set;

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

	private volatile @Nullable Rehearsal rehearsal;

	@Override
	public void onApplicationEvent(SpringApplicationEvent event) {
		Rehearsal rehearsal = this.rehearsal;
		if (event instanceof ApplicationPreparedEvent prepared) {
			begin(prepared.getApplicationContext().getEnvironment());
		}
		else if (event instanceof ApplicationStartedEvent started) {
			// A @PropertySource has been added only now
			refuseOtherSources(started.getApplicationContext().getEnvironment());
		}
		else if (event instanceof ApplicationReadyEvent ready && rehearsal != null) {
			onReady(rehearsal, ready.getApplicationContext());
		}
	}

	private void begin(ConfigurableEnvironment environment) {
		refuseOtherSources(environment);
		String time = Binder.get(environment).bind(PROPERTY, String.class).orElse(null);
		// Spring Cloud's bootstrap context and a parent context get the service's
		// arguments too
		if (time != null && !environment.getPropertySources().contains("bootstrap")
				&& !BeanNameCheck.isStartingAsAParent()) {
			Rehearsal rehearsal = new Rehearsal(new RealProcess(), StrictBinding.parseDuration(PROPERTY, time),
					System.out::println);
			this.rehearsal = rehearsal;
			SpringApplication.getShutdownHandlers().add(rehearsal::onExit);
			rehearsal.onStarting();
		}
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
			rehearsal.onReady(shared.settings().gracePeriod());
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
