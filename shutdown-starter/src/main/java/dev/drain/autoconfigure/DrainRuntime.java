package dev.drain.autoconfigure;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

import io.micrometer.core.instrument.MeterRegistry;
import org.jspecify.annotations.Nullable;

import org.springframework.beans.factory.DisposableBean;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.context.logging.LoggingApplicationListener;
import org.springframework.boot.logging.LoggingSystem;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ApplicationListener;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.event.ContextRefreshedEvent;
import org.springframework.core.SimpleAliasRegistry;
import org.springframework.util.StringUtils;

import dev.drain.DrainGroup;
import dev.drain.Drainable;
import dev.drain.ProcessWrapper;
import dev.drain.internal.lifecycle.ContextApplication;
import dev.drain.internal.lifecycle.ContextDrain;
import dev.drain.internal.lifecycle.DrainableResource;
import dev.drain.internal.lifecycle.JvmOwnership;
import dev.drain.internal.lifecycle.LateBeans;
import dev.drain.internal.observe.DrainLog;
import dev.drain.internal.observe.DrainMeters;
import dev.drain.internal.observe.TerminationLog;
import dev.drain.internal.policy.Callers;
import dev.drain.internal.policy.Holds;
import dev.drain.internal.policy.Progress;
import dev.drain.internal.policy.Resource;
import dev.drain.internal.policy.Settings;
import dev.drain.internal.policy.ShutdownPolicy;
import dev.drain.internal.stores.Stores;
import dev.drain.internal.web.WebServers;

/**
 * The parts of one context's drain, put together by hand because they are needed before
 * Spring creates ordinary beans.
 */
final class DrainRuntime
		implements SmartInitializingSingleton, ApplicationListener<ContextRefreshedEvent>, DisposableBean {

	static final String LAST_PUBLICATION = "drainLastPublication";

	private static final String MANAGEMENT_CONTEXT = "childManagementContextInitializer";

	private static final Path KUBERNETES_TERMINATION_LOG = Path.of("/dev/termination-log");

	private final ConfigurableApplicationContext context;

	private final boolean ownsJvm;

	private final ProcessWrapper process;

	private final DrainProperties properties;

	private final Progress progress;

	private final ShutdownPolicy policy;

	private final Callers callers;

	private final Holds holds;

	private final ContextDrain contextDrain;

	private final ContextApplication application;

	private final DrainLog log;

	private final TimeoutGrowth growth;

	private volatile List<String> stores = List.of();

	DrainRuntime(ConfigurableApplicationContext context, @Nullable ProcessWrapper supplied) {
		boolean ownsJvm = JvmOwnership.belongsTo(context);
		this.context = context;
		ShutdownPolicy parent = (ownsJvm && supplied == null) ? parentToSucceed(context) : null;
		this.process = (parent != null) ? parent.process()
				: Objects.requireNonNullElseGet(supplied, ProcessWrapper::create);
		this.properties = StrictBinding.bind(context.getEnvironment());
		this.ownsJvm = ownsJvm;
		Settings settings = settings(Duration.ZERO);
		this.progress = new Progress(this.process, settings);
		this.growth = new TimeoutGrowth(context.getBeanFactory(), this.progress, this::settings);
		this.policy = new ShutdownPolicy(this.process, this.progress);
		this.callers = Callers.of(this.process, this.policy.relay());
		this.holds = new Holds(this.callers);
		this.contextDrain = new ContextDrain(context, this.policy, this.progress, this.holds);
		this.application = new ContextApplication(context, this.policy, this.contextDrain, settings.delay());
		// Flushing ends the logging system, which must outlive a nulled process
		this.log = new DrainLog(ownsJvm ? loggingShutdown() : () -> {
		});
		this.progress.add(this.holds);
		this.progress.observers().add(this.log);
		terminationLog(ownsJvm).map(TerminationLog::new).ifPresent(this.progress.observers()::add);
		context.addApplicationListener(this.application);
		this.policy.start(this.application, ownsJvm || supplied != null);
		if (parent != null) {
			this.policy.succeed(parent);
		}
		if (ownsJvm && this.policy.isOwner()) {
			this.application.attachToShutdownHook();
		}
	}

	/**
	 * The web server decides the order of a stop, so its context takes the process over
	 * from a parent that has none.
	 */
	private static @Nullable ShutdownPolicy parentToSucceed(ConfigurableApplicationContext context) {
		ApplicationContext parent = context.getParent();
		return (WebServers.isEmbeddedIn(context) && parent != null && parent.containsBean(DrainConfiguration.RUNTIME)
				&& parent.getBean(DrainConfiguration.RUNTIME) instanceof DrainRuntime runtime
				&& runtime.policy.isOwner() && !WebServers.isEmbeddedIn(runtime.context)) ? runtime.policy : null;
	}

	private Settings settings(Duration executorWaits) {
		return new SettingsResolver(this.properties, this.context.getEnvironment(), executorWaits).resolve(this.ownsJvm,
				WebServers.isEmbeddedIn(this.context),
				((SimpleAliasRegistry) this.context.getBeanFactory())::canonicalName);
	}

	private Runnable loggingShutdown() {
		Object system = this.context.getBeanFactory().getSingleton(LoggingApplicationListener.LOGGING_SYSTEM_BEAN_NAME);
		Runnable handler = (system instanceof LoggingSystem logging) ? logging.getShutdownHandler() : null;
		return Objects.requireNonNullElse(handler, System.out::flush);
	}

	private Optional<Path> terminationLog(boolean ownsJvm) {
		String configured = this.properties.terminationLog();
		if (configured != null) {
			return Optional.of(configured).filter(StringUtils::hasText).map(Path::of);
		}
		return Optional.of(KUBERNETES_TERMINATION_LOG).filter((path) -> ownsJvm && Files.exists(path));
	}

	@Override
	public void afterSingletonsInstantiated() {
		ConfigurableListableBeanFactory beanFactory = this.context.getBeanFactory();
		this.growth.fit();
		new BeanNameCheck(beanFactory).checkGroups(this.progress.settings());
		beanFactory.getBeanProvider(MeterRegistry.class)
			.ifUnique((registry) -> DrainMeters.bind(this.progress, registry));
		List<String> telemetry = new ArrayList<>(List.of(LAST_PUBLICATION));
		telemetry.addAll(Stores.namesOfType(beanFactory, MeterRegistry.class.getName()));
		telemetry.addAll(Stores.namesOfType(beanFactory, "io.opentelemetry.sdk.OpenTelemetrySdk"));
		telemetry.add(MANAGEMENT_CONTEXT);
		if (hasManagementPortOnNetty()) {
			telemetry.addAll(Stores.namesOfType(beanFactory, "org.springframework.http.client.ReactorResourceFactory"));
		}
		List<String> replyListeners = this.progress.resources()
			.stream()
			.filter(Resource::servesReplies)
			.map(Resource::beanName)
			.toList();
		this.stores = Stores.find(beanFactory, replyListeners, this.progress.settings().beans(DrainGroup.STORES));
		this.contextDrain.closeLast(new LateBeans(this.stores, telemetry));
	}

	// Only now are all the listener containers there
	@Override
	public void onApplicationEvent(ContextRefreshedEvent event) {
		if (event.getApplicationContext() == this.context) {
			this.growth.fit();
			this.progress.observers().add(this.growth);
			this.log.plan(this.progress.settings(), plan(), notes());
		}
	}

	/**
	 * Return whether Reactor's event loops must outlast the stores, as that port does.
	 */
	boolean hasManagementPortOnNetty() {
		return this.context.containsLocalBean(MANAGEMENT_CONTEXT) && WebServers.isNetty(this.context);
	}

	Map<DrainGroup, List<String>> plan() {
		Settings settings = this.progress.settings();
		Map<DrainGroup, List<String>> plan = new EnumMap<>(DrainGroup.class);
		for (DrainGroup group : DrainGroup.values()) {
			Stream<String> resources = this.progress.resources()
				.stream()
				.filter((resource) -> resource.group() == group && resource != this.holds
						&& !settings.ignores(resource))
				.map(Resource::name);
			List<String> closed = (group == DrainGroup.STORES) ? this.stores : settings.beans(group);
			plan.put(group, Stream.concat(resources, closed.stream()).distinct().toList());
		}
		return plan;
	}

	private List<String> notes() {
		List<String> notes = new ArrayList<>();
		List<String> absent = new BeanNameCheck(this.context.getBeanFactory())
			.absentOf(this.progress.settings().ignored(), this.progress.resources());
		if (!absent.isEmpty()) {
			notes.add("drain.ignore names what this application does not have: " + String.join(", ", absent));
		}
		if (!this.policy.isOwner()) {
			notes.add("drains on close() only, as this application does not own the JVM");
		}
		else if (!this.process.signals().contains(ProcessWrapper.Signal.SIGTERM)) {
			notes.add("SIGTERM is left to the JVM or to the library that handles it");
		}
		if (WebServers.isEmbeddedIn(this.context) && this.context.containsBean("metricsEndpoint")
				&& !this.context.containsLocalBean(MANAGEMENT_CONTEXT)) {
			notes.add("set management.server.port to watch a drain, since the shared port closes with web");
		}
		return notes;
	}

	@Override
	public void destroy() {
		this.application.destroy();
	}

	Resource adaptDrainable(String name, Drainable bean) {
		return (bean instanceof Resource resource) ? resource
				: new DrainableResource(name, bean, this.progress.settings(), this.process);
	}

	ProcessWrapper process() {
		return this.process;
	}

	DrainProperties properties() {
		return this.properties;
	}

	Progress progress() {
		return this.progress;
	}

	ShutdownPolicy policy() {
		return this.policy;
	}

	Callers callers() {
		return this.callers;
	}

	Holds holds() {
		return this.holds;
	}

	ContextDrain contextDrain() {
		return this.contextDrain;
	}

}
