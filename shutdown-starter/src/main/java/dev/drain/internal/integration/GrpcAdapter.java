package dev.drain.internal.integration;

import java.time.Duration;
import java.time.Instant;
import java.util.Objects;

import org.jspecify.annotations.Nullable;

import org.springframework.context.SmartLifecycle;

import dev.drain.DrainAdapter;
import dev.drain.DrainGroup;
import dev.drain.Drainable;
import dev.drain.internal.engine.Engine;
import dev.drain.internal.process.ManagedProcess;
import dev.drain.internal.support.Internals;

/**
 * Spring gRPC's server. It waits for its calls inside {@code stop}, in the first phase,
 * and so would hold the HTTP port open.
 */
public final class GrpcAdapter implements DrainAdapter {

	private static final String LIFECYCLE = "org.springframework.grpc.server.lifecycle.GrpcServerLifecycle";

	private final Engine engine;

	public GrpcAdapter(Engine engine) {
		this.engine = engine;
	}

	@Override
	public @Nullable Drainable adapt(String name, Object bean) {
		if (!(bean instanceof SmartLifecycle server) || !bean.getClass().getName().equals(LIFECYCLE)) {
			return null;
		}
		Duration grace = Objects.requireNonNullElse(Internals.GRPC_GRACE.of(bean, Duration.class), Duration.ZERO);
		ManagedProcess process = this.engine.process();
		return new Intake("grpc", server, server.getPhase(), "io.grpc.internal.ServerCallImpl$ServerStreamListenerImpl",
				this.engine) {
			@Override
			public DrainGroup group() {
				return DrainGroup.WEB;
			}

			@Override
			protected void stop() {
				Instant start = process.now();
				if (server.isRunning()) {
					server.stop();
				}
				// It does not say whether it had to cut any
				if (grace.compareTo(Duration.ZERO) > 0 && !process.now().isBefore(start.plus(grace))) {
					throw new IllegalStateException("Calls were cut at the end of gRPC's own shutdown grace period");
				}

			}
		};
	}

}
