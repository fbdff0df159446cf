package dev.drain.autoconfigure;

import java.util.List;

import org.springframework.beans.factory.DisposableBean;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.context.ApplicationListener;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.event.ContextRefreshedEvent;

import dev.drain.DrainAdapter;
import dev.drain.Drainable;
import dev.drain.internal.adapter.AdapterSupport;
import dev.drain.internal.context.ContextEvents;
import dev.drain.internal.context.JvmOwnership;
import dev.drain.internal.context.MemberDetector;
import dev.drain.internal.dryrun.BlindSpots;
import dev.drain.internal.dryrun.DryRun;
import dev.drain.internal.process.RealProcess;
import dev.drain.internal.scan.ThreadScope;
import dev.drain.internal.web.EmbeddedServer;
import dev.drain.internal.web.Requests;
import dev.drain.internal.web.Streams;

/**
 * The parts of one context's dry run. It has none of those that steer a stop.
 */
final class DryRunRuntime implements ContextRuntime, SmartInitializingSingleton,
		ApplicationListener<ContextRefreshedEvent>, DisposableBean {

	private final ConfigurableApplicationContext context;

	private final SharedRuntime shared;

	private final BlindSpots blindSpots;

	private final DryRun dryRun;

	private final Forecaster forecaster;

	private final boolean ownsJvm;

	DryRunRuntime(ConfigurableApplicationContext context) {
		this.ownsJvm = JvmOwnership.belongsTo(context);
		SharedRuntime shared = new SharedRuntime(context, this.ownsJvm, new RealProcess(),
				ThreadScope.of(this.ownsJvm, context.getParent() != null, false), "(dry run) ");
		this.context = context;
		this.shared = shared;
		this.blindSpots = new BlindSpots(context.getBeanFactory(), shared::settings, shared.findings());
		this.dryRun = new DryRun(context, shared.work(), this.blindSpots, shared.process(), shared::settings,
				shared.deadlines(), shared.members(), shared.observers());
		this.forecaster = shared.forecaster(List::of);
		context.addApplicationListener(new ContextEvents(context, shared.work(), this.dryRun,
				this.ownsJvm ? this.forecaster::warnSoon : () -> {
				}));
	}

	@Override
	public void afterSingletonsInstantiated() {
		DrainAdapter executors = this.shared.executorAdapter();
		this.context.getBean(DrainConfiguration.DETECTOR, MemberDetector.class)
			.detectWith((name, bean) -> (bean instanceof Requests || bean instanceof Streams) ? (Drainable) bean
					: executors.adapt(name, bean), this.shared.members());
		this.shared.afterMembersAreFound();
	}

	@Override
	public void onApplicationEvent(ContextRefreshedEvent event) {
		if (event.getApplicationContext() == this.context) {
			List<String> unseen = this.blindSpots.find();
			this.shared.afterRefresh(List.of("the service stops as on plain Spring Boot"
					+ (unseen.isEmpty() ? "" : ", and a drain would also include " + String.join(", ", unseen))));
			if (this.ownsJvm) {
				this.forecaster.warnUnlessReadySoon();
			}
		}
	}

	// It is the first bean to be created, and so the last to be destroyed
	@Override
	public void destroy() {
		this.dryRun.afterDestroyCallbacks();
	}

	@Override
	public SharedRuntime shared() {
		return this.shared;
	}

	@Override
	public AdapterSupport adapterSupport() {
		return this.shared.adapterSupport(this.dryRun::isClosingThread);
	}

	@Override
	public Requests track(EmbeddedServer server) {
		return this.shared.requests((thread) -> this.dryRun.isClosingThread(thread)
				|| (thread != null && this.shared.process().isInsideExit(thread)), server);
	}

	DryRun dryRun() {
		return this.dryRun;
	}

}
