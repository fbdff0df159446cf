package dev.drain.autoconfigure;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

import io.micrometer.core.instrument.MeterRegistry;

import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.context.logging.LoggingApplicationListener;
import org.springframework.boot.logging.LoggingSystem;
import org.springframework.boot.logging.java.JavaLoggingSystem;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.util.StringUtils;

import dev.drain.DrainGroup;
import dev.drain.Drainable;
import dev.drain.autoconfigure.SettingsResolver.Server;
import dev.drain.internal.adapter.AdapterSupport;
import dev.drain.internal.context.ContextBeans;
import dev.drain.internal.context.DefaultAdapterSupport;
import dev.drain.internal.context.LateBeans;
import dev.drain.internal.context.Stores;
import dev.drain.internal.engine.Callers;
import dev.drain.internal.engine.Deadlines;
import dev.drain.internal.engine.Findings;
import dev.drain.internal.engine.Holds;
import dev.drain.internal.engine.Member;
import dev.drain.internal.engine.Members;
import dev.drain.internal.engine.Observers;
import dev.drain.internal.engine.Progress;
import dev.drain.internal.engine.Settings;
import dev.drain.internal.engine.Step;
import dev.drain.internal.executors.ExecutorAdapter;
import dev.drain.internal.executors.ExecutorBeans;
import dev.drain.internal.executors.PeriodicTasks;
import dev.drain.internal.observe.DrainLog;
import dev.drain.internal.observe.LoggingBackend;
import dev.drain.internal.observe.TerminationLog;
import dev.drain.internal.pending.PendingWork;
import dev.drain.internal.process.ManagedProcess;
import dev.drain.internal.scan.ApplicationCode;
import dev.drain.internal.scan.ApplicationThreads;
import dev.drain.internal.scan.ThreadScanner;
import dev.drain.internal.scan.ThreadScope;
import dev.drain.internal.waiting.ApplicationWork;
import dev.drain.internal.waiting.ScannedThreads;
import dev.drain.internal.web.EmbeddedServer;
import dev.drain.internal.web.Requests;
import dev.drain.internal.web.WebServers;

/**
 * The parts of one context's drain that only count, scan and report. They change nothing
 * about a stop by themselves.
 */
final class SharedRuntime {

	static final String MANAGEMENT_CONTEXT = "childManagementContextInitializer";

	private static final Path KUBERNETES_TERMINATION_LOG = Path.of("/dev/termination-log");

	private final ConfigurableApplicationContext context;

	private final boolean ownsJvm;

	private final ManagedProcess process;

	private final DrainProperties properties;

	private final Platform platform;

	private final Observers observers;

	private final Findings findings;

	private final Deadlines deadlines;

	private final Progress progress;

	private final Members members;

	private final ContextBeans beans;

	private final ApplicationWork work;

	private final PeriodicTasks periodicTasks;

	private final TimeoutGrowth growth;

	private final DrainLog log;

	private volatile Settings settings;

	SharedRuntime(ConfigurableApplicationContext context, boolean ownsJvm, ManagedProcess process, ThreadScope scope,
			String marker) {
		ConfigurableListableBeanFactory beanFactory = context.getBeanFactory();
		this.context = context;
		this.ownsJvm = ownsJvm;
		this.process = process;
		this.properties = StrictBinding.bind(context.getEnvironment());
		this.platform = Platform.of(context.getEnvironment(), ownsJvm && process.isMainProcessOfAContainer());
		this.settings = resolveSettings(Duration.ZERO, false);
		this.observers = new Observers(process);
		this.findings = new Findings(this.observers);
		this.deadlines = new Deadlines(process, this::settings);
		this.progress = new Progress(this.deadlines, this.findings, this.observers);
		this.members = new Members(process, this::settings, this.progress, this.findings, this.observers);
		this.growth = new TimeoutGrowth(beanFactory, this.members, this::fitSettingsTo);
		ExecutorBeans executors = context.getBean(DrainConfiguration.EXECUTORS, ExecutorBeans.class);
		this.beans = new ContextBeans(beanFactory, this::settings, this.members, executors);
		this.periodicTasks = new PeriodicTasks(executors);
		ApplicationCode code = new ApplicationCode(beanFactory);
		ApplicationThreads threads = new ApplicationThreads(beanFactory, code, executors.all(), scope, this.beans);
		List<PendingWork> pendingWork = (scope == ThreadScope.EXECUTOR_BEANS_ONLY) ? List.of() : PendingWork.available(
				beanFactory, code, executors, process, this::settings, this.deadlines, this.members, this.findings);
		this.work = new ApplicationWork(threads, () -> new ThreadScanner(threads, process, this::settings,
				this.deadlines, this.progress, this.members, this.findings), executors, pendingWork, process,
				this.findings);
		this.log = createLog(marker);
		// Ahead of the log, which may be what hangs
		terminationLog().map(TerminationLog::new).ifPresent(this.observers::add);
		this.observers.add(this.log);
		this.observers.add(this.work);
	}

	private void fitSettingsTo(Duration configuredWaits) {
		this.settings = resolveSettings(configuredWaits, this.members.hasServer());
	}

	private Settings resolveSettings(Duration configuredWaits, boolean hasOtherServer) {
		Server other = hasOtherServer ? Server.OTHER : Server.NONE;
		return new SettingsResolver(this.properties, this.context.getEnvironment(), this.platform, configuredWaits)
			.resolve(this.ownsJvm, WebServers.isEmbeddedIn(this.context) ? Server.WEB : other,
					this.context.getBeanFactory());
	}

	private DrainLog createLog(String marker) {
		Object system = this.context.getBeanFactory().getSingleton(LoggingApplicationListener.LOGGING_SYSTEM_BEAN_NAME);
		Runnable handler = (system instanceof LoggingSystem logging) ? logging.getShutdownHandler() : null;
		// Flushing ends the logging system, which must outlive a nulled process
		Runnable flush = (this.ownsJvm && handler != null) ? handler : System.out::flush;
		LoggingBackend backend = LoggingBackend.of(system);
		// Without the delay that the hook may have, which only lets others log first
		this.process.postponeHook(backend::shutdownHook, (hook) -> flush.run());
		return new DrainLog(flush, this.ownsJvm && system instanceof JavaLoggingSystem, backend, marker);
	}

	private Optional<Path> terminationLog() {
		String configured = this.properties.terminationLog();
		if (configured != null) {
			return Optional.of(configured).filter(StringUtils::hasText).map(Path::of);
		}
		return Optional.of(KUBERNETES_TERMINATION_LOG).filter((path) -> this.ownsJvm && Files.exists(path));
	}

	/**
	 * Go by the beans, now that the members among them are known.
	 */
	void afterMembersAreFound() {
		ConfigurableListableBeanFactory beanFactory = this.context.getBeanFactory();
		this.growth.fit();
		new BeanNameCheck(beanFactory).checkGroups(this.settings, this.beans::disposables);
		List<String> telemetry = new ArrayList<>(List.of(DrainConfiguration.LAST_PUBLICATION));
		telemetry.addAll(Stores.namesOfType(beanFactory, MeterRegistry.class.getName()));
		telemetry.addAll(Stores.namesOfType(beanFactory, "io.opentelemetry.sdk.OpenTelemetrySdk"));
		telemetry.add(MANAGEMENT_CONTEXT);
		if (hasManagementPortOnNetty()) {
			telemetry.addAll(Stores.namesOfType(beanFactory, "org.springframework.http.client.ReactorResourceFactory"));
		}
		this.beans.closeLast(new LateBeans(
				Stores.find(beanFactory, this.members.all(), this.settings.beans(DrainGroup.STORES)), telemetry));
	}

	/**
	 * Settle the times and log the plan. Only after the refresh are all the listener
	 * containers there.
	 * @param notes what else an operator should know
	 */
	void afterRefresh(List<String> notes) {
		this.growth.fit();
		this.observers.add(this.growth);
		this.log.plan(this.settings, plan(), notes);
		InternalsCheck check = new InternalsCheck(this.context, this.members, this.findings);
		this.observers.add(check);
		// The check loads classes that start-up has no need of
		this.process.spawn("drain-check", check::warn);
	}

	/**
	 * Return whether Reactor's event loops must outlast the stores, as that port does.
	 */
	boolean hasManagementPortOnNetty() {
		return this.context.containsLocalBean(MANAGEMENT_CONTEXT) && WebServers.isNetty(this.context);
	}

	Map<DrainGroup, List<String>> plan() {
		Map<DrainGroup, List<String>> plan = new EnumMap<>(DrainGroup.class);
		for (DrainGroup group : DrainGroup.values()) {
			Stream<String> members = this.members.awaited()
				.stream()
				.filter((member) -> member.group() == group && !isInEveryPlan(member.drainable()))
				.map(Member::name);
			List<String> closed = (group == DrainGroup.STORES) ? this.beans.late().stores()
					: this.settings.beans(group);
			plan.put(group, Stream.concat(members, closed.stream()).distinct().toList());
		}
		return plan;
	}

	private static boolean isInEveryPlan(Drainable member) {
		return member instanceof Holds || member instanceof ScannedThreads || member instanceof PendingWork;
	}

	ExecutorAdapter executorAdapter() {
		return new ExecutorAdapter(this.context, this.work.executors(), this.periodicTasks, this.work.scanner(),
				this.process, this::settings, this.deadlines, this.progress);
	}

	AdapterSupport adapterSupport(Callers callers) {
		return new DefaultAdapterSupport(this.process, this::settings, this.deadlines, this.progress, this.members,
				this.findings, callers, this.context.getBeanFactory());
	}

	Forecaster forecaster(Supplier<List<Step>> steps) {
		return new Forecaster(this.process, this::settings, this.progress, this.members, steps, this.work,
				new TimeWarnings(this.context.getEnvironment(), this.platform, this::settings, this.members), this.log);
	}

	Requests requests(Callers callers, EmbeddedServer server) {
		return new Requests(this.process, this::settings, this.deadlines, this.progress, callers, server,
				this.periodicTasks);
	}

	ManagedProcess process() {
		return this.process;
	}

	DrainProperties properties() {
		return this.properties;
	}

	Settings settings() {
		return this.settings;
	}

	Observers observers() {
		return this.observers;
	}

	Findings findings() {
		return this.findings;
	}

	Deadlines deadlines() {
		return this.deadlines;
	}

	Progress progress() {
		return this.progress;
	}

	Members members() {
		return this.members;
	}

	ContextBeans beans() {
		return this.beans;
	}

	ApplicationWork work() {
		return this.work;
	}

	PeriodicTasks periodicTasks() {
		return this.periodicTasks;
	}

}
