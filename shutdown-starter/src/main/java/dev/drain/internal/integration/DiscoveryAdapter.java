package dev.drain.internal.integration;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;

import org.jspecify.annotations.Nullable;

import org.springframework.cloud.client.serviceregistry.AbstractAutoServiceRegistration;
import org.springframework.cloud.client.serviceregistry.AutoServiceRegistration;
import org.springframework.context.Lifecycle;
import org.springframework.util.ClassUtils;

import dev.drain.DrainAdapter;
import dev.drain.DrainBacklog;
import dev.drain.Drainable;

/**
 * A registration with Eureka, Consul or another of Spring Cloud's registries. It ends at
 * the signal, so that clients learn of that during the delay.
 */
public final class DiscoveryAdapter implements DrainAdapter {

	private static final String EUREKA_HEALTH = "com.netflix.appinfo.HealthCheckHandler";

	private final List<Lifecycle> healthReporters = new CopyOnWriteArrayList<>();

	private final AdapterSupport support;

	public DiscoveryAdapter(AdapterSupport support) {
		this.support = support;
	}

	@Override
	public @Nullable Drainable adapt(String name, Object bean) {
		if (bean instanceof Lifecycle reporter && Stream.of(ClassUtils.getAllInterfaces(bean))
			.anyMatch((type) -> type.getName().equals(EUREKA_HEALTH))) {
			this.healthReporters.add(reporter);
		}
		if (bean instanceof AbstractAutoServiceRegistration<?> registration) {
			return new Registration(registration::stop);
		}
		return (bean instanceof AutoServiceRegistration && bean instanceof Lifecycle registration)
				? new Registration(() -> leave(registration)) : null;
	}

	private void leave(Lifecycle registration) {
		if (registration.isRunning()) {
			// Or they would report the instance as up again
			this.healthReporters.forEach(Lifecycle::stop);
			registration.stop();
		}
	}

	/**
	 * Awaited beside the workers, since a registry that does not answer must not use up
	 * their time.
	 */
	private final class Registration implements Drainable {

		private final FutureTask<Boolean> leaving;

		Registration(Runnable leave) {
			this.leaving = new FutureTask<>(leave, true);
		}

		@Override
		public void onDrainStart() {
			DiscoveryAdapter.this.support.spawn("drain-deregister", this.leaving);
		}

		@Override
		public void drain(Duration timeLeft) throws Exception {
			// A lazy bean may be younger than the signal
			this.leaving.run();
			this.leaving.get();
		}

		@Override
		public DrainBacklog drainBacklog() {
			return new DrainBacklog(1, "is waiting for the service registry", List.of());
		}

		@Override
		public void onDrainGivenUp(boolean dropWork) {
			this.leaving.cancel(true);
		}

	}

}
