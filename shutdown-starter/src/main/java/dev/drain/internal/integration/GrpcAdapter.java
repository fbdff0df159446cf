package dev.drain.internal.integration;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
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
 * Spring gRPC's server. It waits for its calls inside {@code stop}, in the first phase,
 * and so would hold the HTTP port open.
 */
public final class GrpcAdapter implements DrainAdapter {

	private static final String LIFECYCLE = "org.springframework.grpc.server.lifecycle.GrpcServerLifecycle";

	private static final String CALL = "io.grpc.internal.ServerCallImpl$ServerStreamListenerImpl";

	private static final Duration DEFAULT_GRACE = Duration.ofSeconds(30);

	private final AdapterSupport support;

	public GrpcAdapter(AdapterSupport support) {
		this.support = support;
	}

	@Override
	public @Nullable Drainable adapt(String name, Object bean) {
		if (!(bean instanceof SmartLifecycle server) || !bean.getClass().getName().equals(LIFECYCLE)) {
			return null;
		}
		Duration grace = Objects.requireNonNullElse(Internals.GRPC_GRACE.of(bean, Duration.class), Duration.ZERO);
		return new Calls(server, grace, this.support);
	}

	private static final class Calls extends LifecycleDrainable<SmartLifecycle> {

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
			this.support.awaitStop(Executors.callable(this::stop), () -> this.support.countCallersInside(CALL) > 0);
		}

		private void stop() {
			Instant start = this.support.process().now();
			if (this.bean.isRunning()) {
				if (this.grace.isZero()) {
					this.support.cannotVouchFor("gRPC's calls, which its server cancels without waiting", group(),
							"Set spring.grpc.server.shutdown.grace-period above 0");
				}
				this.bean.stop();
			}
			// The server does not say whether it had to cancel any
			Assert.state(!hasLimit() || this.support.process().now().isBefore(start.plus(this.grace)),
					"Calls were cut at the end of gRPC's own shutdown grace period");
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
