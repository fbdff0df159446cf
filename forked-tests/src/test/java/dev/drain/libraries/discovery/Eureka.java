package dev.drain.libraries.discovery;

import org.springframework.boot.ApplicationRunner;
import org.springframework.cloud.client.ServiceInstance;
import org.springframework.cloud.client.loadbalancer.LoadBalancerClient;
import org.springframework.cloud.netflix.eureka.server.EnableEurekaServer;
import org.springframework.context.annotation.Bean;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

import dev.drain.stores.ServerProcess;
import dev.drain.testing.Fixtures;
import dev.drain.testing.ForkedApp;
import dev.drain.testing.Http;
import dev.drain.testing.Stack;
import dev.drain.testing.Trial;

import static dev.drain.testing.Fixtures.event;

/**
 * A Eureka server with short caches, the instances of a service, and a client that
 * balances through it.
 */
public final class Eureka implements AutoCloseable {

	private final int port = ServerProcess.freePort();

	private final ForkedApp server;

	public Eureka() throws Exception {
		this.server = application(Server.class).with(Stack.EUREKA_SERVER, Stack.ACTUATOR)
			.properties("server.port=" + this.port, "eureka.client.register-with-eureka=false",
					"eureka.client.fetch-registry=false", "eureka.server.use-read-only-response-cache=false",
					"eureka.dashboard.enabled=false")
			.start();
	}

	private ForkedApp.Builder application(Class<?> source) {
		return ForkedApp.of(source)
			.on(Stack.TOMCAT)
			.with(Stack.EUREKA)
			.properties("eureka.client.service-url.defaultZone=http://127.0.0.1:" + this.port + "/eureka/",
					"eureka.instance.hostname=127.0.0.1", "eureka.instance.instance-id=${trial:none}",
					"eureka.client.registry-fetch-interval-seconds=1",
					"spring.cloud.compatibility-verifier.enabled=false");
	}

	public ForkedApp.Builder instance() {
		return application(Service.class).properties("spring.application.name=orders", "trial=" + Trial.uniqueName());
	}

	/**
	 * Start the client. Its events are {@code served by <port>} and {@code failed}.
	 * @return the client
	 */
	public ForkedApp startClient() throws Exception {
		return application(Client.class)
			.properties("eureka.client.register-with-eureka=false", "spring.cloud.loadbalancer.cache.ttl=500ms")
			.start();
	}

	ForkedApp server() {
		return this.server;
	}

	@Override
	public void close() {
		this.server.close();
	}

	@EnableEurekaServer
	static class Server {

	}

	@RestController
	static class Service {

		@GetMapping("/order")
		String order() {
			return "taken";
		}

	}

	static class Client {

		@Bean
		ApplicationRunner load(LoadBalancerClient balancer) {
			return (args) -> Fixtures.daemon("load", () -> {
				while (true) {
					ServiceInstance instance = balancer.choose("orders");
					if (instance != null) {
						event(Http.get(instance.getPort(), "/order")
							.handle((response, ex) -> (ex == null && response.statusCode() == 200)
									? "served by " + instance.getPort() : "failed")
							.join());
					}
					Fixtures.work(20);
				}
			});
		}

	}

}
