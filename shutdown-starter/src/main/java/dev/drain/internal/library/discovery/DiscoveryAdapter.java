package dev.drain.internal.library.discovery;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import java.util.function.BooleanSupplier;

import org.jspecify.annotations.Nullable;

import org.springframework.cloud.client.serviceregistry.AbstractAutoServiceRegistration;
import org.springframework.cloud.client.serviceregistry.AutoServiceRegistration;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.Lifecycle;

import dev.drain.DrainAdapter;
import dev.drain.DrainBacklog;
import dev.drain.Drainable;
import dev.drain.internal.adapter.AdapterSupport;

/**
 * A registration with Eureka, Consul or another of Spring Cloud's registries. It ends at
 * the signal, so that clients learn of that during the delay.
 */
final class DiscoveryAdapter implements DrainAdapter {

	private final List<Lifecycle> healthReporters = new CopyOnWriteArrayList<>();

	private final AdapterSupport support;

	private final NacosWait nacosWait;

	DiscoveryAdapter(AdapterSupport support, ConfigurableApplicationContext context) {
		this.support = support;
		this.nacosWait = new NacosWait(context, support);
		context.addApplicationListener(this.nacosWait);
	}

	@Override
	public @Nullable Drainable adapt(String name, Object bean) {
		if (bean instanceof Lifecycle reporter && DiscoveryLibrary.EUREKA_HEALTH.isInstance(bean)) {
			this.healthReporters.add(reporter);
		}
		this.nacosWait.noteIfProperties(bean);
		if (bean instanceof AbstractAutoServiceRegistration<?> registration) {
			return new Registration(registration::isRunning, registration::stop);
		}
		return (bean instanceof AutoServiceRegistration && bean instanceof Lifecycle registration)
				? new Registration(registration::isRunning, () -> leave(registration)) : null;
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

		private final BooleanSupplier registered;

		Registration(BooleanSupplier registered, Runnable leave) {
			this.registered = registered;
			this.leaving = new FutureTask<>(leave, true);
		}

		@Override
		public void onDrainStart() {
			if (this.registered.getAsBoolean()) {
				DiscoveryAdapter.this.nacosWait.noteDeregistration();
			}
			DiscoveryAdapter.this.support.spawn("drain-deregister", this.leaving);
		}

		@Override
		public void drain(Duration timeLeft) throws Exception {
			// A lazy bean may be younger than the signal
			this.leaving.run();
			this.leaving.get();
		}

		@Override
		public Duration configuredDrainWait() {
			return DiscoveryAdapter.this.nacosWait.configured();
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
