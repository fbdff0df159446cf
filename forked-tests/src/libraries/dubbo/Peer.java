package dev.drain.projects;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

import org.apache.dubbo.config.ReferenceConfig;
import org.apache.dubbo.config.annotation.DubboService;
import org.apache.dubbo.config.spring.context.annotation.EnableDubbo;

import org.springframework.context.annotation.Bean;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/**
 * Another service. It answers the {@link Shop}, and calls it when the test asks.
 */
@RestController
@EnableDubbo(scanBasePackages = "none")
class Peer {

	private final Map<String, Service> shops = new ConcurrentHashMap<>();

	@Bean
	@DubboService(group = "peer")
	Service peerService() {
		return new Echo();
	}

	// A second instance of the shop's service
	@Bean
	@DubboService(group = "shop")
	Service shopService() {
		return new Echo();
	}

	@GetMapping("/call")
	String call(String url, String id, long millis) {
		return this.shops.computeIfAbsent(url, Peer::connect).call(id, millis);
	}

	private static Service connect(String url) {
		ReferenceConfig<Service> reference = new ReferenceConfig<>();
		reference.setInterface(Service.class);
		reference.setGroup("shop");
		reference.setUrl(url);
		reference.setTimeout(15000);
		reference.setRetries(0);
		reference.setLoadbalance("roundrobin");
		return reference.get();
	}

	static class Echo implements Service {

		@Override
		public String call(String id, long millis) {
			return id;
		}

	}

}
