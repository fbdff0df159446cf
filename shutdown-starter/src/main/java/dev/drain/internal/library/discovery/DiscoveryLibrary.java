package dev.drain.internal.library.discovery;

import dev.drain.internal.adapter.Library;
import dev.drain.internal.adapter.NamedClass;
import dev.drain.internal.adapter.ReflectedMember;

/**
 * What the starter expects of Spring Cloud's service registries.
 */
final class DiscoveryLibrary extends Library {

	static final NamedClass AUTO_SERVICE_REGISTRATION = new NamedClass(
			"org.springframework.cloud.client.serviceregistry.AutoServiceRegistration");

	static final NamedClass EUREKA_HEALTH = new NamedClass("com.netflix.appinfo.HealthCheckHandler")
		.onlyWith("com.netflix.discovery.EurekaClient");

	static final ReflectedMember NACOS_WAIT = new ReflectedMember("Integer gracefulShutdownWaitTime",
			"com.alibaba.cloud.nacos.NacosDiscoveryProperties")
		.optional();

	DiscoveryLibrary() {
		super("Spring Cloud's service registries", AUTO_SERVICE_REGISTRATION);
		isIn("org.springframework.cloud.client");
		isTestedWith("spring-cloud-netflix-eureka-client", "5.1", "5.1");
		isTestedWith("spring-cloud-starter-alibaba-nacos-discovery", "2025.0", "2025.1");
	}

}
