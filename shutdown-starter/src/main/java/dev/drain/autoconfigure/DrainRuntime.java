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
import org.springframework.boot.logging.java.JavaLoggingSystem;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ApplicationListener;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.event.ContextRefreshedEvent;
import org.springframework.util.StringUtils;

import dev.drain.DrainGroup;
import dev.drain.ProcessWrapper;
import dev.drain.autoconfigure.SettingsResolver.Server;
import dev.drain.internal.adapter.AdapterSupport;
import dev.drain.internal.context.BeanCallbacks;
import dev.drain.internal.context.ContextApplication;
import dev.drain.internal.context.ContextBeans;
import dev.drain.internal.context.DefaultAdapterSupport;
import dev.drain.internal.context.DrainActions;
import dev.drain.internal.context.DrainCoordinator;
import dev.drain.internal.context.JvmOwnership;
import dev.drain.internal.context.LateBeans;
import dev.drain.internal.context.MemberDetector;
import dev.drain.internal.context.MemberDrain;
import dev.drain.internal.context.Stores;
import dev.drain.internal.engine.Application;
import dev.drain.internal.engine.Callers;
import dev.drain.internal.engine.Delay;
import dev.drain.internal.engine.Holds;
import dev.drain.internal.engine.Member;
import dev.drain.internal.engine.Progress;
import dev.drain.internal.engine.Settings;
import dev.drain.internal.engine.ShutdownPolicy;
import dev.drain.internal.engine.StepRunner;
import dev.drain.internal.engine.Waits;
import dev.drain.internal.observe.DrainLog;
import dev.drain.internal.observe.DrainMeters;
import dev.drain.internal.observe.LoggingBackend;
import dev.drain.internal.observe.TerminationLog;
import dev.drain.internal.process.ManagedProcess;
import dev.drain.internal.process.RealProcess;
import dev.drain.internal.threads.ApplicationThreads;
import dev.drain.internal.threads.ApplicationWait;
import dev.drain.internal.threads.ExecutorAdapter;
import dev.drain.internal.threads.ExecutorBeans;
import dev.drain.internal.threads.PendingWork;
import dev.drain.internal.threads.PeriodicTasks;
import dev.drain.internal.threads.ScannedThreads;
import dev.drain.internal.threads.ThreadReport;
import dev.drain.internal.threads.ThreadScanner;
import dev.drain.internal.threads.ThreadScope;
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

	private final ManagedProcess process;

	private final Platform platform;

	private final Callers callers;

	private final Waits waits;

	private final DrainProperties properties;

	private final Progress progress;

	private final ShutdownPolicy policy;

	private final PeriodicTasks periodicTasks;

	private final ExecutorAdapter executorAdapter;

	private final Holds holds;

	private final Delay delay;

	private final ContextBeans beans;

	private final DrainCoordinator coordinator;

	private final ContextApplication application;

	private final DrainLog log;

	private final Forecaster forecaster;

	private final TimeoutGrowth growth;

	private volatile List<String> stores = List.of();

	DrainRuntime(ConfigurableApplicationContext context, @Nullable ManagedProcess supplied) {
		this.context = context;
		this.ownsJvm = JvmOwnership.belongsTo(context);
		this.properties = StrictBinding.bind(context.getEnvironment());
		DrainRuntime parent = (this.ownsJvm && supplied == null) ? parentToSucceed(context) : null;
		ManagedProcess process = (parent != null) ? parent.process
				: Objects.requireNonNullElseGet(supplied, RealProcess::new);
		ConfigurableListableBeanFactory beanFactory = context.getBeanFactory();
		this.platform = Platform.of(context.getEnvironment(), this.ownsJvm && process.isMainProcessOfAContainer());
		Progress progress = new Progress(process, settings(Duration.ZERO, false));
		StepRunner runner = new StepRunner(process, progress, (thread) -> application().blame(thread));
		Waits waits = new Waits(process, progress);
		this.process = process;
		this.waits = waits;
		this.progress = progress;
		this.callers = Callers.of(process, runner);
		this.growth = new TimeoutGrowth(beanFactory, progress,
				(executorWaits) -> settings(executorWaits, progress.hasServer()));
		this.policy = new ShutdownPolicy(process, progress, runner, waits, this::application);
		this.holds = new Holds(this.callers);

		ExecutorBeans executors = context.getBean(DrainConfiguration.EXECUTORS, ExecutorBeans.class);
		this.beans = new ContextBeans(beanFactory, progress, executors);
		ApplicationThreads threads = new ApplicationThreads(beanFactory, executors, threadScope(supplied != null),
				this.beans, process, progress);
		ThreadScanner scanner = threads.newScanner();
		ScannedThreads scannedThreads = new ScannedThreads(scanner, process, progress);
		ThreadReport threadReport = new ThreadReport(threads, progress);
		this.periodicTasks = new PeriodicTasks(executors);
		this.executorAdapter = new ExecutorAdapter(context, executors, this.periodicTasks, scanner, process, progress);

		MemberDrain members = new MemberDrain(this.beans, progress, runner, waits);
		ApplicationWait wait = new ApplicationWait(threads, scanner, scannedThreads, threadReport, members, process,
				progress, waits, runner);
		DrainActions actions = new DrainActions(context, threads, this.periodicTasks, wait, this.holds, this.policy,
				progress, runner);
		this.delay = new Delay(process, progress, runner, waits);
		this.coordinator = new DrainCoordinator(context, this.beans,
				new BeanCallbacks(beanFactory, this.beans, progress, runner, waits), members, wait, actions, this.delay,
				this.policy, progress, runner);
		this.application = new ContextApplication(context, this.policy, this.coordinator, threads, this::onReady);

		this.log = createLog();
		this.forecaster = new Forecaster(process, progress, this.coordinator, threads,
				new TimeWarnings(context.getEnvironment(), this.platform, progress), this.log);
		progress.add(null, this.holds);
		progress.add(null, scannedThreads);
		threads.pendingWork().forEach((kind) -> progress.add(null, kind));
		// Ahead of the log, which may be what hangs
		terminationLog().map(TerminationLog::new).ifPresent(this.progress.observers()::add);
		this.progress.observers().add(this.log);
		this.progress.observers().add(threadReport);
		this.progress.observers().add(scanner);
		context.addApplicationListener(this.application);
		if (parent != null) {
			this.policy.ownership().succeed(parent.policy);
		}
		else if (this.ownsJvm || supplied != null) {
			this.policy.ownership().claim();
		}
		if (this.ownsJvm && this.policy.ownership().isOwner()) {
			this.application.attachToShutdownHook();
		}
	}

	private ThreadScope threadScope(boolean declaresAProcess) {
		if (this.ownsJvm && this.context.getParent() == null) {
			return ThreadScope.WHOLE_JVM;
		}
		return (this.ownsJvm || declaresAProcess) ? ThreadScope.STARTED_SINCE : ThreadScope.EXECUTOR_BEANS_ONLY;
	}

	/**
	 * The web server decides the order of a stop, so its context takes the process over
	 * from a parent that has none.
	 */
	private static @Nullable DrainRuntime parentToSucceed(ConfigurableApplicationContext context) {
		ApplicationContext parent = context.getParent();
		return (WebServers.isEmbeddedIn(context) && parent != null && parent.containsBean(DrainConfiguration.RUNTIME)
				&& parent.getBean(DrainConfiguration.RUNTIME) instanceof DrainRuntime runtime
				&& runtime.policy.ownership().isOwner() && !WebServers.isEmbeddedIn(runtime.context)) ? runtime : null;
	}

	private Settings settings(Duration executorWaits, boolean hasOtherServer) {
		Server other = hasOtherServer ? Server.OTHER : Server.NONE;
		return new SettingsResolver(this.properties, this.context.getEnvironment(), this.platform, executorWaits)
			.resolve(this.ownsJvm, WebServers.isEmbeddedIn(this.context) ? Server.WEB : other,
					this.context.getBeanFactory());
	}

	private DrainLog createLog() {
		Object system = this.context.getBeanFactory().getSingleton(LoggingApplicationListener.LOGGING_SYSTEM_BEAN_NAME);
		Runnable handler = (system instanceof LoggingSystem logging) ? logging.getShutdownHandler() : null;
		// Flushing ends the logging system, which must outlive a nulled process
		Runnable flush = (this.ownsJvm && handler != null) ? handler : System.out::flush;
		LoggingBackend backend = LoggingBackend.of(system);
		// Without the delay that the hook may have, which only lets others log first
		this.process.postponeHook(backend::shutdownHook, (hook) -> flush.run());

		return new DrainLog(flush, this.ownsJvm && system instanceof JavaLoggingSystem, backend);
	}

	private Optional<Path> terminationLog() {
		String configured = this.properties.terminationLog();
		if (configured != null) {
			return Optional.of(configured).filter(StringUtils::hasText).map(Path::of);
		}
		return Optional.of(KUBERNETES_TERMINATION_LOG).filter((path) -> this.ownsJvm && Files.exists(path));
	}

	@Override
	public void afterSingletonsInstantiated() {
		ConfigurableListableBeanFactory beanFactory = this.context.getBeanFactory();
		beanFactory.getBean(DrainConfiguration.DETECTOR, MemberDetector.class).detectFor(this.progress);
		this.growth.fit();
		new BeanNameCheck(beanFactory).checkGroups(this.progress.settings(), this.beans::disposables);
		beanFactory.getBeanProvider(MeterRegistry.class)
			.ifUnique((registry) -> DrainMeters.bind(this.progress, registry));
		List<String> telemetry = new ArrayList<>(List.of(LAST_PUBLICATION));
		telemetry.addAll(Stores.namesOfType(beanFactory, MeterRegistry.class.getName()));
		telemetry.addAll(Stores.namesOfType(beanFactory, "io.opentelemetry.sdk.OpenTelemetrySdk"));

		telemetry.add(MANAGEMENT_CONTEXT);
		if (hasManagementPortOnNetty()) {
			telemetry.addAll(Stores.namesOfType(beanFactory, "org.springframework.http.client.ReactorResourceFactory"));
		}

		this.stores = Stores.find(beanFactory, this.progress.members(),
				this.progress.settings().beans(DrainGroup.STORES));
		this.beans.closeLast(new LateBeans(this.stores, telemetry));
	}

	// Only now are all the listener containers there
	@Override
	public void onApplicationEvent(ContextRefreshedEvent event) {
		if (event.getApplicationContext() == this.context) {
			this.growth.fit();
			this.progress.observers().add(this.growth);
			this.log.plan(this.progress.settings(), plan(), notes());
			InternalsCheck check = new InternalsCheck(this.context, this.progress);
			this.progress.observers().add(check);
			// The check loads classes that start-up has no need of
			this.process.spawn("drain-check", check::warn);
			if (this.policy.ownership().isOwner()) {
				this.forecaster.warnUnlessReadySoon();
			}
		}
	}

	private void onReady() {
		if (this.policy.ownership().isOwner()) {
			this.forecaster.warnSoon();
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
			Stream<String> members = this.progress.awaitedMembers()
				.stream()
				.filter((member) -> member.group() == group && member.drainable() != this.holds
						&& !(member.drainable() instanceof ScannedThreads || member.drainable() instanceof PendingWork))
				.map(Member::name);
			List<String> closed = (group == DrainGroup.STORES) ? this.stores : settings.beans(group);
			plan.put(group, Stream.concat(members, closed.stream()).distinct().toList());
		}
		return plan;
	}

	private List<String> notes() {
		List<String> notes = new ArrayList<>();
		List<String> absent = new BeanNameCheck(this.context.getBeanFactory())
			.absentOf(this.progress.settings().ignored(), this.progress.members());
		if (!absent.isEmpty()) {
			notes.add("these entries of drain.ignore match no bean, so they apply only to thread names: "
					+ String.join(", ", absent));
		}
		if (!this.policy.ownership().isOwner()) {
			notes.add("drains on close() only, as this application does not own the JVM "
					+ "(as in a test or a WAR, beside another application, or with Spring Boot's shutdown hook off)");
		}
		else if (!this.process.signals().contains(ProcessWrapper.Signal.SIGTERM)) {
			notes.add("SIGTERM is left to the JVM or to the library that handles it");
		}
		if (WebServers.isEmbeddedIn(this.context) && this.context.containsBean("metricsEndpoint")
				&& !this.context.containsLocalBean(MANAGEMENT_CONTEXT)) {
			notes.add("set management.server.port=8081 to keep Actuator reachable during a stop");
		}
		return notes;
	}

	@Override
	public void destroy() {
		this.application.destroy();
	}

	private Application application() {
		return this.application;
	}

	ManagedProcess process() {
		return this.process;
	}

	Waits waits() {
		return this.waits;
	}

	Callers callers() {
		return this.callers;
	}

	AdapterSupport adapterSupport() {
		return new DefaultAdapterSupport(this.process, this.progress, this.callers, this.context.getBeanFactory());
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

	PeriodicTasks periodicTasks() {
		return this.periodicTasks;
	}

	ExecutorAdapter executorAdapter() {
		return this.executorAdapter;
	}

	Forecaster forecaster() {
		return this.forecaster;
	}

	Delay delay() {
		return this.delay;
	}

	Holds holds() {
		return this.holds;
	}

	ContextBeans beans() {
		return this.beans;
	}

	DrainCoordinator coordinator() {
		return this.coordinator;
	}

}
