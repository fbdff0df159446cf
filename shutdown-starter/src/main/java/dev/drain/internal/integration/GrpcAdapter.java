package dev.drain.internal.integration;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;

import org.jspecify.annotations.Nullable;

import org.springframework.context.SmartLifecycle;
import org.springframework.util.Assert;

import dev.drain.DrainAdapter;
import dev.drain.DrainBacklog;
import dev.drain.DrainGroup;
import dev.drain.Drainable;
import dev.drain.internal.support.Durations;
import dev.drain.internal.support.Internals;

/**
 * The server of Spring gRPC or of net.devh's starter. It waits for its calls inside
 * {@code stop}, in the first phase, and so would hold the HTTP port open.
 */
public final class GrpcAdapter implements DrainAdapter {

	/**
	 * Each server's class, with the property for its grace period.
	 */
	private static final Map<String, String> SERVERS = Map.of(
			"org.springframework.grpc.server.lifecycle.GrpcServerLifecycle", "spring.grpc.server.shutdown.grace-period",
			"net.devh.boot.grpc.server.serverfactory.GrpcServerLifecycle", "grpc.server.shutdown-grace-period");

	private static final String CALL = "io.grpc.internal.ServerCallImpl$ServerStreamListenerImpl";

	private static final Duration DEFAULT_GRACE = Duration.ofSeconds(30);

	private final List<HealthService> healthServices = new CopyOnWriteArrayList<>();

	private final AdapterSupport support;

	public GrpcAdapter(AdapterSupport support) {
		this.support = support;
	}

	@Override
	public @Nullable Drainable adapt(String name, Object bean) {
		Object lock = Internals.GRPC_WATCH_LOCK.of(bean);
		if (lock != null && Internals.GRPC_WATCHERS.of(bean) instanceof Map<?, ?> watchers) {
			this.healthServices.add(new HealthService(lock, watchers));
		}
		if (!(bean instanceof SmartLifecycle server) || !SERVERS.containsKey(bean.getClass().getName())) {
			return null;
		}
		Duration grace = Objects.requireNonNullElse(Internals.GRPC_GRACE.of(bean, Duration.class), Duration.ZERO);
		this.support.noteServer();
		return new Calls(server, grace, this.support);
	}

	/**
	 * A health watch is a subscription that never ends, and the server would wait for it.
	 *
	 * @param lock guards the watchers, and every message to one
	 * @param watchers for each service's name, a map whose keys are the open streams
	 */
	private record HealthService(Object lock, Map<?, ?> watchers) {

		void endWatches() {
			synchronized (this.lock) {
				List<Object> streams = new ArrayList<>();
				this.watchers.values().forEach((ofService) -> streams.addAll(((Map<?, ?>) ofService).keySet()));
				// A later change of status would throw on a completed stream
				this.watchers.clear();
				streams.forEach(Internals.GRPC_COMPLETE::of);
			}
		}

	}

	private final class Calls extends PhasedDrainable<SmartLifecycle> {

		private final Duration grace;

		Calls(SmartLifecycle server, Duration grace, AdapterSupport support) {
			super("grpc", server, SmartLifecycle.DEFAULT_PHASE, support);
			this.grace = grace;
		}

		@Override
		public DrainGroup group() {
			return DrainGroup.WEB;
		}

		// Not on this thread, since an interrupt makes the stop cancel every call
		@Override
		public void drain(Duration timeLeft) throws Exception {
			this.support.awaitStop(Executors.callable(this::stop), () -> {
				// Repeatedly, since one may begin just before the server refuses calls
				GrpcAdapter.this.healthServices.forEach(HealthService::endWatches);
				return this.support.countCallersInside(CALL) > 0;
			});
		}

		private void stop() {
			Instant start = this.support.process().now();
			if (this.bean.isRunning()) {
				if (this.grace.isZero()) {
					this.support.cannotVouchFor("gRPC's calls, which its server cancels without waiting", group(),
							"Set " + SERVERS.get(this.bean.getClass().getName()) + "="
									+ Durations.print(DEFAULT_GRACE));
				}
				this.bean.stop();
			}
			// The server does not say whether it had to cancel any
			Assert.state(!hasLimit() || this.support.process().now().isBefore(start.plus(this.grace)),
					"Calls were cut at the end of gRPC's own shutdown grace period. Raise "
							+ SERVERS.get(this.bean.getClass().getName()));
		}

		// With zero the server does not wait, and with less it waits for ever
		private boolean hasLimit() {
			return this.grace.compareTo(Duration.ZERO) > 0;
		}

		@Override
		public DrainBacklog drainBacklog() {
			return new DrainBacklog(1, "has calls in progress", List.of());
		}

		@Override
		public Duration configuredDrainWait() {
			return (hasLimit() && !this.grace.equals(DEFAULT_GRACE)) ? this.grace : Duration.ZERO;
		}

		// Its stop blocks, so Spring's phase timeout never applies
		@Override
		public Duration drainLimit(Duration phaseTimeout) {
			return Durations.FOR_EVER;
		}

	}

}
