package dev.drain.projects;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;

import org.axonframework.config.ProcessingGroup;
import org.axonframework.eventhandling.EventHandler;
import org.axonframework.eventhandling.TrackingToken;
import org.axonframework.eventhandling.gateway.EventGateway;
import org.axonframework.eventhandling.tokenstore.TokenStore;
import org.axonframework.eventhandling.tokenstore.inmemory.InMemoryTokenStore;
import org.axonframework.eventsourcing.eventstore.EventStorageEngine;
import org.axonframework.eventsourcing.eventstore.inmemory.InMemoryEventStorageEngine;

import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

import dev.drain.testing.Fixtures;
import dev.drain.testing.Ledger;

/**
 * Publishes a backlog of events, and then more from a request and a task during the stop.
 */
@RestController
@Import({ Orders.Invoices.class, Orders.Views.class, Orders.Mails.class })
class Orders {

	private final EventGateway events;

	private final Executor executor;

	private final Views views;

	Orders(EventGateway events, Executor executor, Views views) {
		this.events = events;
		this.executor = executor;
		this.views = views;
	}

	@Bean
	static EventStorageEngine storageEngine() {
		return new InMemoryEventStorageEngine();
	}

	@Bean
	static TokenStore tokenStore() {
		return new InMemoryTokenStore() {

			@Override
			public void storeToken(TrackingToken token, String processor, int segment) {
				super.storeToken(token, processor, segment);
				Fixtures.event(processor + " stored " + token.position().orElse(-1));
			}

		};
	}

	@GetMapping("/order")
	String order() throws Exception {
		for (int id = 0; id < 10; id++) {
			this.events.publish(new Placed(id));
		}
		Ledger.accept("mail");
		this.executor.execute(() -> {
			Ledger.workIntoTheStop(2500);
			this.events.publish(new Shipped());
		});
		Fixtures.event("ordering");
		Ledger.workIntoTheStop(500);
		this.events.publish(new Paid());
		return this.views.paid.get(5, TimeUnit.SECONDS);
	}

	record Placed(int id) {
	}

	record Paid() {
	}

	record Shipped() {
	}

	@ProcessingGroup("invoices")
	static class Invoices {

		// Outlasts the 5 s after which a tracking processor interrupts it
		@EventHandler
		void on(Placed event) {
			Ledger.job("invoice " + event.id(), 7500).run();
		}

	}

	@ProcessingGroup("views")
	static class Views {

		final CompletableFuture<String> paid = new CompletableFuture<>();

		@EventHandler
		void on(Paid event) {
			this.paid.complete("paid");
		}

	}

	@ProcessingGroup("mails")
	static class Mails {

		@EventHandler
		void on(Shipped event) {
			Ledger.finish("mail");
		}

	}

}
