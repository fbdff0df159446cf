package dev.drain.autoconfigure;

import java.util.List;

import org.jspecify.annotations.Nullable;

import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.core.env.Environment;

import dev.drain.internal.context.Stores;

/**
 * Knows where clients need time to learn that an instance is going, so that it should
 * serve on after the signal.
 */
final class DefaultDelay {

	private static final String REGISTRATION = "org.springframework.cloud.client.serviceregistry.AutoServiceRegistration";

	/**
	 * Each leaves the bean for the registration in place when it is {@code false}.
	 */
	private static final List<String> REGISTERS = List.of("eureka.client.register-with-eureka",
			"spring.cloud.consul.discovery.register", "spring.cloud.zookeeper.discovery.register",
			"spring.cloud.nacos.discovery.register-enabled");

	private DefaultDelay() {
	}

	/**
	 * Return why an application with a server gets a delay by default.
	 * @return words that follow "the default", or {@code null} if it gets none
	 */
	static @Nullable String reasonIn(Platform platform, Environment environment,
			ConfigurableListableBeanFactory beanFactory) {
		if (platform.equals(Platform.KUBERNETES)) {
			return "on Kubernetes";
		}
		Binder binder = Binder.get(environment);
		boolean registers = !Stores.namesOfType(beanFactory, REGISTRATION).isEmpty()
				&& REGISTERS.stream().allMatch((name) -> binder.bind(name, Boolean.class).orElseGet(() -> true));
		return registers ? "with a service registry" : null;
	}

}
