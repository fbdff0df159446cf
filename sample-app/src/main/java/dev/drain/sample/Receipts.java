package dev.drain.sample;

import java.util.UUID;

import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/**
 * Mails each receipt on a thread of its own. That is no bean, so Spring knows nothing of
 * it, and the drain finds it with a thread scan.
 */
@Component
class Receipts {

	private final JdbcClient jdbc;

	private final Partners partners;

	Receipts(JdbcClient jdbc, Partners partners) {
		this.jdbc = jdbc;
		this.partners = partners;
	}

	void mail(UUID order) {
		new Thread(() -> send(order), "receipt").start();
	}

	private void send(UUID order) {
		try {
			this.partners.mail();
			this.jdbc.sql("insert into receipts (order_id) values (?)").param(order).update();
		}
		catch (InterruptedException ex) {
			Thread.currentThread().interrupt();
		}
	}

}
