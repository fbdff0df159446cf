package dev.drain.autoconfigure;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

import io.micrometer.core.instrument.MeterRegistry;
import org.jspecify.annotations.Nullable;

import org.springframework.beans.factory.DisposableBean;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ApplicationListener;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.event.ContextRefreshedEvent;

import dev.drain.ProcessWrapper;
import dev.drain.internal.adapter.AdapterSupport;
import dev.drain.internal.context.BeanCallbacks;
import dev.drain.internal.context.ContextApplication;
import dev.drain.internal.context.ContextEvents;
import dev.drain.internal.context.DrainActions;
import dev.drain.internal.context.DrainCoordinator;
import dev.drain.internal.context.JvmOwnership;
import dev.drain.internal.context.MemberDetector;
import dev.drain.internal.context.MemberDrain;
import dev.drain.internal.engine.Application;
import dev.drain.internal.engine.Callers;
import dev.drain.internal.engine.Deadlines;
import dev.drain.internal.engine.Delay;
import dev.drain.internal.engine.Findings;
import dev.drain.internal.engine.Holds;
import dev.drain.internal.engine.Members;
import dev.drain.internal.engine.Observers;
import dev.drain.internal.engine.Progress;
import dev.drain.internal.engine.Reports;
import dev.drain.internal.engine.ShutdownPolicy;
import dev.drain.internal.engine.StepRunner;
import dev.drain.internal.engine.Waits;
import dev.drain.internal.observe.DrainEndpoint;
import dev.drain.internal.observe.DrainMeters;
import dev.drain.internal.process.ManagedProcess;
import dev.drain.internal.process.RealProcess;
import dev.drain.internal.scan.ThreadScope;
import dev.drain.internal.waiting.ApplicationWait;
import dev.drain.internal.waiting.ApplicationWork;
import dev.drain.internal.waiting.ScannedThreads;
import dev.drain.internal.waiting.ThreadReport;
import dev.drain.internal.waiting.WaitLoop;
import dev.drain.internal.web.EmbeddedServer;
import dev.drain.internal.web.Requests;
import dev.drain.internal.web.WebServers;

/**
 * The parts of one context's drain, put together by hand because they are needed before
 * Spring creates ordinary beans.
 */
final class DrainRuntime implements ContextRuntime, SmartInitializingSingleton,
		ApplicationListener<ContextRefreshedEvent>, DisposableBean {

	private final ConfigurableApplicationContext context;

	private final SharedRuntime shared;

	private final Callers callers;

	private final Waits waits;

	private final Reports reports;

	private final ShutdownPolicy policy;

	private final Holds holds;

	private final Delay delay;

	private final DrainCoordinator coordinator;

	private final ContextApplication application;

	private final Forecaster forecaster;

	DrainRuntime(ConfigurableApplicationContext context, @Nullable ManagedProcess supplied) {
		boolean ownsJvm = JvmOwnership.belongsTo(context);
		DrainRuntime parent = (ownsJvm && supplied == null) ? parentToSucceed(context) : null;
		ManagedProcess process = (parent != null) ? parent.shared.process()
				: Objects.requireNonNullElseGet(supplied, RealProcess::new);
		SharedRuntime shared = new SharedRuntime(context, ownsJvm, process,
				ThreadScope.of(ownsJvm, context.getParent() != null, supplied != null), "");
		if (Boolean.TRUE.equals(shared.properties().dryRun())) {
			throw new InvalidDrainPropertyException("drain.dry-run",
					"is true, but the application was built with Spring AOT for a real drain",
					"Set drain.dry-run when the application is built, or start it without spring.aot.enabled.");
		}
		Deadlines deadlines = shared.deadlines();
		Progress progress = shared.progress();
		Members members = shared.members();
		Findings findings = shared.findings();
		Observers observers = shared.observers();
		ApplicationWork work = shared.work();
		this.context = context;
		this.shared = shared;

		StepRunner runner = new StepRunner(process, deadlines, progress, findings,
				(thread) -> application().blame(thread));
		this.waits = new Waits(process, shared::settings, deadlines, findings);
		this.callers = Callers.of(process, runner);
		this.holds = new Holds(this.callers);
		this.delay = new Delay(process, shared::settings, progress, observers, runner, this.waits);
		this.reports = new Reports(process, deadlines, progress, members, findings, observers, runner, this.waits,
				this::application);
		this.policy = new ShutdownPolicy(process, shared::settings, deadlines, progress, findings, observers, runner,
				this.waits, this.reports, this::application);

		ScannedThreads scannedThreads = new ScannedThreads(work.scanner(), process, shared::settings);
		ThreadReport threadReport = new ThreadReport(work, shared::settings, deadlines, progress, members, findings);
		MemberDrain memberDrain = new MemberDrain(shared.beans(), deadlines, progress, members, runner, this.waits);
		WaitLoop loop = new WaitLoop(work, scannedThreads, memberDrain, process, deadlines, progress, members,
				this.waits, runner);
		ApplicationWait wait = new ApplicationWait(work, loop, scannedThreads, threadReport, memberDrain, process,
				deadlines, progress);
		BeanCallbacks callbacks = new BeanCallbacks(context.getBeanFactory(), shared.beans(), shared::settings,
				progress, members, findings, runner, this.waits);
		DrainActions actions = new DrainActions(context, work, shared.periodicTasks(), wait, this.holds, this.policy,
				members, findings, runner);
		this.coordinator = new DrainCoordinator(context, shared.beans(), callbacks, memberDrain, wait, actions,
				this.delay, this.policy, progress, findings, runner);
		this.application = new ContextApplication(context, this.policy, this.coordinator, work);
		this.forecaster = shared.forecaster(this.coordinator::steps);

		members.add(null, this.holds);
		members.add(null, scannedThreads);
		work.pendingWork().forEach((kind) -> members.add(null, kind));
		observers.add(threadReport);
		context.addApplicationListener(new ContextEvents(context, work, this.application, this::onReady));
		if (parent != null) {
			this.policy.ownership().succeed(parent.policy);
		}
		else if (ownsJvm || supplied != null) {
			this.policy.ownership().claim();
		}
		if (ownsJvm && this.policy.ownership().isOwner()) {
			this.application.attachToShutdownHook();
		}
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

	@Override
	public void afterSingletonsInstantiated() {
		SharedRuntime shared = this.shared;
		this.context.getBean(DrainConfiguration.DETECTOR, MemberDetector.class)
			.detectFor(shared.members(), shared.findings());
		shared.afterMembersAreFound();
		this.context.getBeanProvider(MeterRegistry.class)
			.ifUnique((registry) -> DrainMeters.bind(shared.progress(), shared.deadlines(), shared.members(),
					shared.findings(), shared.observers(), registry));
	}

	@Override
	public void onApplicationEvent(ContextRefreshedEvent event) {
		if (event.getApplicationContext() == this.context) {
			this.shared.afterRefresh(notes());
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

	private List<String> notes() {
		List<String> notes = new ArrayList<>();
		List<String> absent = new BeanNameCheck(this.context.getBeanFactory())
			.absentOf(this.shared.settings().ignored(), this.shared.members().all());
		if (!absent.isEmpty()) {
			notes.add("these entries of drain.ignore match no bean, so they apply only to thread names: "
					+ String.join(", ", absent));
		}
		if (!this.policy.ownership().isOwner()) {
			notes.add("drains on close() only, as this application does not own the JVM "
					+ "(as in a test or a WAR, beside another application, or with Spring Boot's shutdown hook off)");
		}
		else if (!handlesSigterm()) {
			notes.add("SIGTERM is left to the JVM or to the library that handles it");
		}
		if (WebServers.isEmbeddedIn(this.context) && this.context.containsBean("metricsEndpoint")
				&& !this.context.containsLocalBean(SharedRuntime.MANAGEMENT_CONTEXT)) {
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

	@Override
	public AdapterSupport adapterSupport() {
		return this.shared.adapterSupport(this.callers);
	}

	@Override
	public Requests track(EmbeddedServer server) {
		Requests requests = this.shared.requests(this.callers, server);
		this.delay.follow(requests::lastArrival);
		return requests;
	}

	boolean handlesSigterm() {
		return this.policy.ownership().isOwner()
				&& this.shared.process().signals().contains(ProcessWrapper.Signal.SIGTERM);
	}

	DrainEndpoint endpoint() {
		SharedRuntime shared = this.shared;
		return new DrainEndpoint(shared::settings, shared.deadlines(), shared.progress(), shared.members(),
				shared.findings(), shared::plan, this.reports::awaited, this.forecaster::forecast);
	}

	@Override
	public SharedRuntime shared() {
		return this.shared;
	}

	Waits waits() {
		return this.waits;
	}

	Callers callers() {
		return this.callers;
	}

	Holds holds() {
		return this.holds;
	}

	DrainCoordinator coordinator() {
		return this.coordinator;
	}

}
