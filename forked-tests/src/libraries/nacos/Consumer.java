package dev.drain.projects;

import org.springframework.cloud.client.discovery.DiscoveryClient;

import dev.drain.testing.Ledger;

import static dev.drain.testing.Fixtures.event;

/**
 * Looks up other services, which opens Nacos's client.
 */
class Consumer {

	Consumer(DiscoveryClient discovery) {
		Ledger.onArrival(() -> event("found " + discovery.getServices()));
	}

}
