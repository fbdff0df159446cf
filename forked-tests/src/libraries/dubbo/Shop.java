package dev.drain.projects;

import java.util.concurrent.Executor;

import org.apache.dubbo.config.annotation.DubboReference;
import org.apache.dubbo.config.annotation.DubboService;
import org.apache.dubbo.config.spring.context.annotation.EnableDubbo;

import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.context.annotation.Bean;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

import dev.drain.testing.Fixtures;
import dev.drain.testing.Ledger;

/**
 * Serves the {@link Peer}'s calls, and calls the peer from a request and from a task.
 */
@RestController
@EnableDubbo(scanBasePackages = "none")
class Shop {

	@DubboReference(url = "${peer}", group = "peer", timeout = 30000)
	private Service peer;

	@DubboReference(group = "stock", check = false)
	private Service stock;

	@Autowired
	private Executor executor;

	@Bean
	@DubboService(group = "shop")
	Service shopService() {
		return new SlowService();
	}

	@Bean
	@DubboService(group = "stock")
	Service stockService() {
		return new Peer.Echo();
	}

	@GetMapping("/checkout")
	String checkout() {
		Ledger.accept("task");
		this.executor.execute(() -> {
			Ledger.workIntoTheStop(3000);
			Fixtures.event("task is calling");
			this.peer.call("task", 0);
			Ledger.finish("task");
		});
		Fixtures.event("checking out");
		Ledger.workIntoTheStop(1500);
		return this.peer.call("checkout", 0);
	}

	class SlowService implements Service {

		@Override
		public String call(String id, long millis) {
			Fixtures.event("serving " + id);
			if (millis > 0) {
				Ledger.workIntoTheStop(millis);
				// Another service of this application, which no client keeps exported
				return Shop.this.stock.call(id, 0);
			}
			return id;
		}

	}

}
