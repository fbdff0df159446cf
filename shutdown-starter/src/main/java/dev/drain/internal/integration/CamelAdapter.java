package dev.drain.internal.integration;

import java.time.Duration;
import java.util.Set;
import java.util.concurrent.TimeUnit;

import org.apache.camel.CamelContext;
import org.apache.camel.Consumer;
import org.apache.camel.Route;
import org.apache.camel.Service;
import org.apache.camel.ShutdownRoute;
import org.apache.camel.spi.ShutdownAware;
import org.apache.camel.spi.ShutdownPrepared;
import org.apache.camel.spi.ShutdownStrategy;
import org.apache.camel.support.service.ServiceHelper;
import org.jspecify.annotations.Nullable;

import org.springframework.context.Lifecycle;
import org.springframework.util.Assert;

import dev.drain.DrainAdapter;
import dev.drain.DrainTurn;
import dev.drain.Drainable;
import dev.drain.internal.engine.Engine;

/**
 * Camel, which would stop under the tasks that call its routes. The routes from outside
 * are suspended when stock would stop them, and the others serve until the workers are
 * done.
 */
public final class CamelAdapter implements DrainAdapter {

	private static final Duration DEFAULT_LIMIT = Duration.ofSeconds(45);

	private final Engine engine;

	public CamelAdapter(Engine engine) {
		this.engine = engine;
	}

	@Override
	public @Nullable Drainable adapt(String name, Object bean) {
		return (bean instanceof CamelContext camel && bean instanceof Lifecycle) ? new Routes(camel, this.engine)
				: null;
	}

	private static final class Routes extends LibraryWork {

		private final CamelContext camel;

		private final ShutdownStrategy strategy;

		private volatile boolean draining;

		Routes(CamelContext camel, Engine engine) {
			super("camel", "org.apache.camel.processor.", engine);
			this.camel = camel;
			this.strategy = camel.getShutdownStrategy();
		}

		@Override
		public DrainTurn drainTurn() {
			return DrainTurn.KEPT_RUNNING;
		}

		@Override
		public void drain(Duration timeLeft) throws Exception {
			if (!this.draining) {
				this.draining = true;
				for (Route route : this.camel.getRoutes()) {
					suspendIfFromOutside(route);
				}
				this.camel.getRoutes().forEach(Routes::announceTheStop);
			}
			Assert.state(!wasCut(),
					"Camel still had work in hand after its own wait. Raise its shutdown timeout, or leave that unset");
			while (isAwaited()) {
				Thread.sleep(20);
			}
		}

		// By the rule of Camel's own stop
		private static void suspendIfFromOutside(Route route) {
			Consumer consumer = route.getConsumer();
			if (route.getShutdownRoute() != ShutdownRoute.Defer && !(consumer instanceof ShutdownAware aware
					&& aware.deferShutdown(route.getShutdownRunningTask()))) {
				ServiceHelper.suspendService(consumer);
			}
		}

		// Some exchanges end only on hearing of it, such as a loop with breakOnShutdown
		private static void announceTheStop(Route route) {
			for (Service service : route.getServices()) {
				for (Service part : (service instanceof Consumer) ? Set.<Service>of()
						: ServiceHelper.getChildServices(service, true)) {
					if (part instanceof ShutdownPrepared prepared) {
						prepared.prepareShutdown(false, false);
					}
				}
			}
		}

		@Override
		public boolean needsDraining(int left) {
			return isAwaited() || wasCut();
		}

		// A limit that the user has set is applied by Camel's stop
		private boolean isAwaited() {
			int count = remaining();
			return count > 0 && configuredDrainWait().isZero()
					&& count > working().stream().filter(engine().callers()::include).count();
		}

		private boolean wasCut() {
			return this.camel.isStopped() && this.strategy.isTimeoutOccurred();
		}

		@Override
		public int remaining() {
			if (!this.camel.isStarted()) {
				return 0;
			}
			// Asking a consumer may purge its queue, so that waits for the drain
			int pending = !this.draining ? 0
					: this.camel.getRoutes()
						.stream()
						.mapToInt((route) -> (route.getConsumer() instanceof ShutdownAware aware)
								? aware.getPendingExchangesSize() : 0)
						.sum();
			return pending + this.camel.getInflightRepository().size();
		}

		@Override
		public Duration configuredDrainWait() {
			Duration limit = Duration.of(this.strategy.getTimeout(), this.strategy.getTimeUnit().toChronoUnit());
			return limit.equals(DEFAULT_LIMIT) ? Duration.ZERO : limit;
		}

		@Override
		public Duration drainLimit(Duration phaseTimeout) {
			return DEFAULT_LIMIT;
		}

		@Override
		public void onDrainGivenUp(boolean dropWork) {
			this.strategy.setTimeUnit(TimeUnit.MILLISECONDS);
			this.strategy.setTimeout(100);
			super.onDrainGivenUp(dropWork);
		}

	}

}
