package dev.drain.sample;

import java.util.UUID;

import reactor.core.scheduler.Schedulers;

import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;
import org.springframework.web.reactive.function.client.WebClient;

/**
 * Orders each parcel's label with a {@link WebClient} call that nothing awaits. No thread
 * is busy while the carrier works, and the drain waits for the answer all the same.
 */
@Component
class Labels {

	private final JdbcClient jdbc;

	private final WebClient carrier;

	Labels(JdbcClient jdbc, Carrier carrier) {
		this.jdbc = jdbc;
		this.carrier = WebClient.create(carrier.url());
	}

	void order(UUID order) {
		this.carrier.post()
			.uri("/labels/{order}", order)
			.retrieve()
			.toBodilessEntity()
			.publishOn(Schedulers.boundedElastic())
			.subscribe((answer) -> this.jdbc.sql("insert into labels (order_id) values (?)").param(order).update());
	}

}
