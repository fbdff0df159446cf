package dev.drain.sample;

import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.scheduling.annotation.Async;
import org.springframework.stereotype.Component;

/**
 * Ships orders in the background. Those that are queued at the signal are shipped too.
 */
@Component
class Fulfilment {

	private final JdbcClient jdbc;

	private final Partners partners;

	private final Outbox outbox;

	private final Receipts receipts;

	private final Labels labels;

	Fulfilment(JdbcClient jdbc, Partners partners, Outbox outbox, Receipts receipts, Labels labels) {
		this.jdbc = jdbc;
		this.partners = partners;
		this.outbox = outbox;
		this.receipts = receipts;
		this.labels = labels;
	}

	@Async
	void fulfil(Order order) throws InterruptedException {
		this.partners.ship(order.item());
		this.jdbc.sql("update orders set shipped = true where id = ?").param(order.id()).update();
		this.outbox.add(order.id());
		this.receipts.mail(order.id());
		this.labels.order(order.id());
	}

}
