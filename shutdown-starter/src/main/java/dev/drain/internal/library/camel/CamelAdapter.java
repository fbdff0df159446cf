package dev.drain.internal.library.camel;

import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;

import org.apache.camel.CamelContext;
import org.apache.camel.Consumer;
import org.apache.camel.Route;
import org.apache.camel.Service;
import org.apache.camel.ShutdownRoute;
import org.apache.camel.StatefulService;
import org.apache.camel.spi.RoutePolicy;
import org.apache.camel.spi.ShutdownAware;
import org.apache.camel.spi.ShutdownPrepared;
import org.apache.camel.spi.ShutdownStrategy;
import org.apache.camel.support.service.ServiceHelper;
import org.jspecify.annotations.Nullable;

import org.springframework.context.Lifecycle;
import org.springframework.util.Assert;

import dev.drain.DrainAdapter;
import dev.drain.DrainBacklog;
import dev.drain.DrainTurn;
import dev.drain.Drainable;

/**
 * Camel, which would otherwise stop under the tasks that call its routes. The routes that
 * consume from outside are suspended when Spring would stop them, and the others serve
 * until the workers are done.
 */
final class CamelAdapter implements DrainAdapter {

	private static final Duration DEFAULT_LIMIT = Duration.ofSeconds(45);

	@Override
	public @Nullable Drainable adapt(String name, Object bean) {
		return (bean instanceof CamelContext camel && bean instanceof Lifecycle) ? new Routes(camel) : null;
	}

	private static final class Routes implements Drainable {

		private final CamelContext camel;

		private final ShutdownStrategy strategy;

		private volatile List<Consumer> suspended = List.of();

		private volatile boolean draining;

		Routes(CamelContext camel) {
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
				suspendExternalRoutes();
				this.camel.getRoutes().forEach(Routes::announceTheStop);
			}
			while (isAwaited() && !wasResumed()) {
				Thread.sleep(20);
			}
			if (wasResumed()) {
				// Route policies are called until the context itself is stopping
				this.camel.stop();
			}
			Assert.state(!wasCut(),
					"Camel still had work in progress after its own wait. Raise its shutdown timeout, or leave that unset");
		}

		private void suspendExternalRoutes() {
			List<Route> external = this.camel.getRoutes().stream().filter(Routes::isExternal).toList();
			// They resume a consumer after each exchange. Other policies may hold a lock
			// or a leadership that the exchanges in progress need, so they keep running.
			List<RoutePolicy> throttlers = external.stream()
				.flatMap((route) -> route.getRoutePolicyList().stream())
				.filter((policy) -> policy.getClass().getPackageName().equals(CamelLibrary.THROTTLING)
						&& !hasInternalRoute(policy))
				.toList();
			throttlers.forEach(ServiceHelper::stopService);
			List<Consumer> consumers = external.stream().map(Route::getConsumer).toList();
			consumers.forEach(ServiceHelper::suspendService);
			this.suspended = consumers;
		}

		private boolean hasInternalRoute(RoutePolicy policy) {
			return this.camel.getRoutes()
				.stream()
				.anyMatch((route) -> !isExternal(route) && route.getRoutePolicyList().contains(policy));
		}

		// The rule of Camel's DefaultShutdownStrategy
		private static boolean isExternal(Route route) {
			return route.getShutdownRoute() != ShutdownRoute.Defer
					&& !(route.getConsumer() instanceof ShutdownAware aware
							&& aware.deferShutdown(route.getShutdownRunningTask()));
		}

		private boolean wasResumed() {
			return this.camel.isStarted() && this.suspended.stream()
				.anyMatch((consumer) -> consumer instanceof StatefulService service && service.isStarted());
		}

		// Some exchanges end only when they are told of the stop, such as a loop with
		// breakOnShutdown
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
			return isAwaited() || wasResumed() || wasCut();
		}

		// A limit that the user has set is applied by Camel's stop
		private boolean isAwaited() {
			return configuredDrainWait().isZero() && remaining() > 0;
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
		public DrainBacklog drainBacklog() {
			List<String> busy = this.camel.getRoutes()
				.stream()
				.map(Route::getId)
				.filter((id) -> this.camel.getInflightRepository().size(id) > 0)
				.toList();
			int count = remaining();
			return new DrainBacklog(Math.max(count, 1), "has " + count + " in progress on the routes " + busy,
					List.of());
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
		}

	}

}
