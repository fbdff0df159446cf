package dev.drain.internal.workers;

import java.time.Duration;
import java.time.Instant;
import java.util.Objects;

import org.jspecify.annotations.Nullable;

import org.springframework.context.SmartLifecycle;

import dev.drain.DrainGroup;
import dev.drain.ProcessWrapper;
import dev.drain.internal.policy.Internals;
import dev.drain.internal.policy.Resource;
import dev.drain.internal.policy.ResourceAdapter;

/**
 * Spring gRPC's server. It waits for its calls inside {@code stop}, in the first phase,
 * and so would hold the HTTP port open.
 */
final class GrpcAdapter implements ResourceAdapter {

	private static final String LIFECYCLE = "org.springframework.grpc.server.lifecycle.GrpcServerLifecycle";

	private final Workplace workplace;

	GrpcAdapter(Workplace workplace) {
		this.workplace = workplace;
	}

	@Override
	public @Nullable Resource adapt(String name, Object bean) {
		if (!(bean instanceof SmartLifecycle server) || !bean.getClass().getName().equals(LIFECYCLE)) {
			return null;
		}
		Duration grace = Objects.requireNonNullElse(Internals.field(bean, "shutdownGracePeriod", Duration.class),
				Duration.ZERO);
		ProcessWrapper process = this.workplace.process();
		return new IntakeResource("grpc", name, server, server.getPhase(),
				"io.grpc.internal.ServerCallImpl$ServerStreamListenerImpl", this.workplace) {
			@Override
			public DrainGroup group() {
				return DrainGroup.WEB;
			}

			@Override
			void stop() {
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
