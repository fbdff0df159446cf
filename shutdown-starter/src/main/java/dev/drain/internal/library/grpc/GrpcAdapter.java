package dev.drain.internal.library.grpc;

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
import dev.drain.internal.adapter.AdapterSupport;
import dev.drain.internal.adapter.OwnLimit;
import dev.drain.internal.adapter.PhasedDrainable;
import dev.drain.internal.adapter.ReflectedMember;

/**
 * The server of Spring gRPC or of net.devh's starter. It waits for its calls inside
 * {@code stop}, in the first phase, and so would hold the HTTP port open.
 */
final class GrpcAdapter implements DrainAdapter {

	private static final Duration DEFAULT_GRACE = Duration.ofSeconds(30);

	private final List<HealthService> healthServices = new CopyOnWriteArrayList<>();

	private final AdapterSupport support;

	GrpcAdapter(AdapterSupport support) {
		this.support = support;
	}

	@Override
	public @Nullable Drainable adapt(String name, Object bean) {
		Object lock = GrpcLibrary.WATCH_LOCK.of(bean);
		if (lock != null && GrpcLibrary.WATCHERS.of(bean) instanceof Map<?, ?> watchers) {
			this.healthServices.add(new HealthService(lock, watchers));
		}
		ReflectedMember field = GrpcLibrary.GRACE.isIn(bean) ? GrpcLibrary.GRACE : GrpcLibrary.NET_DEVH_GRACE;
		if (!(bean instanceof SmartLifecycle server) || !field.isIn(bean)) {
			return null;
		}
		Duration grace = Objects.requireNonNullElse(field.of(bean, Duration.class), Duration.ZERO);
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
				streams.forEach(GrpcLibrary.COMPLETE::of);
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
				return this.support.countCallersInside(GrpcLibrary.CALL) > 0;
			});
		}

		private void stop() {
			Instant start = this.support.now();
			if (this.bean.isRunning()) {
				if (this.grace.isZero()) {
					this.support.cannotVouchFor("gRPC's calls, which its server cancels without waiting", group(),
							"Set " + property() + "=" + DEFAULT_GRACE.toSeconds() + "s");
				}
				this.bean.stop();
			}
			// The server does not say whether it had to cancel any
			Assert.state(!hasLimit() || this.support.now().isBefore(start.plus(this.grace)),
					"Calls were cut at the end of gRPC's own shutdown grace period. Raise " + property());
		}

		private String property() {
			return GrpcLibrary.GRACE.isIn(this.bean) ? "spring.grpc.server.shutdown.grace-period"
					: "grpc.server.shutdown-grace-period";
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
			return OwnLimit.NONE;
		}

	}

}
