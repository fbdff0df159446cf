package dev.drain.libraries.discovery;

import org.aopalliance.intercept.MethodInterceptor;
import org.junit.jupiter.api.Test;

import org.springframework.aop.framework.ProxyFactory;
import org.springframework.cloud.client.serviceregistry.AbstractAutoServiceRegistration;
import org.springframework.cloud.client.serviceregistry.AutoServiceRegistrationProperties;
import org.springframework.cloud.client.serviceregistry.Registration;
import org.springframework.cloud.client.serviceregistry.ServiceRegistry;
import org.springframework.context.ApplicationContext;

import dev.drain.testing.ForkedApp;
import dev.drain.testing.Http;
import dev.drain.testing.Slow;
import dev.drain.testing.Stack;

import static dev.drain.testing.Fixtures.event;
import static org.assertj.core.api.Assertions.assertThat;

/**
 * Service registries are told of a stop at the signal.
 */
class DiscoveryIT {

	@Test
	@Slow
	void clientThatBalancesThroughEurekaFailsNoRequest() throws Exception {
		try (Eureka eureka = new Eureka(); ForkedApp client = eureka.startClient()) {

			stopUnderLoad(eureka.instance(), client).assertExit(0);
			assertThat(client.events()).doesNotContain("failed");
			stopUnderLoad(eureka.instance().with(Stack.ACTUATOR).properties("eureka.client.healthcheck.enabled=true"),
					client)
				.assertExit(0);
			assertThat(client.events()).doesNotContain("failed");
			stopUnderLoad(eureka.instance().properties("drain.enabled=false"), client);
			client.awaitEvent("failed");
			assertThat(eureka.server().output()).contains("Drain plan: web");
		}
	}

	private static ForkedApp stopUnderLoad(ForkedApp.Builder builder, ForkedApp client) throws Exception {
		try (ForkedApp instance = builder.start()) {
			client.awaitEvents("served by " + instance.port(), 5);
			instance.sigterm().awaitExit();
			return instance;
		}
	}

	@Test
	void anyRegistryIsToldOnceAndAheadOfTheDefaultDelay() throws Exception {
		try (ForkedApp app = ForkedApp.of(OwnRegistry.class).on(Stack.TOMCAT).with(Stack.CLOUD).start()) {
			app.sigterm().awaitEvent("deregistered");
			assertThat(Http.get(app.port(), "/").get().statusCode()).isEqualTo(404);
			assertThat(app.assertExit(0).events()).containsOnlyOnce("deregistered");
			assertThat(app.output()).contains("Drain plan: delay 5s to 12.5s > web");
		}
	}

	static class OwnRegistry extends AbstractAutoServiceRegistration<Registration> {

		OwnRegistry(ApplicationContext context) {
			super(context, registry(), new AutoServiceRegistrationProperties());
		}

		@SuppressWarnings("unchecked")
		private static ServiceRegistry<Registration> registry() {
			return ProxyFactory.getProxy(ServiceRegistry.class, (MethodInterceptor) (call) -> {
				event(call.getMethod().getName() + "ed");
				return null;
			});
		}

		@Override
		protected Object getConfiguration() {
			return this;
		}

		@Override
		protected boolean isEnabled() {
			return true;
		}

		@Override
		protected Registration getRegistration() {
			return null;
		}

		@Override
		protected Registration getManagementRegistration() {
			return null;
		}

	}

}
