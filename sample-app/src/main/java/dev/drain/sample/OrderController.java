package dev.drain.sample;

import java.util.UUID;

import org.springframework.http.HttpStatus;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;

/**
 * Takes orders. A request in flight at the signal still gets its answer.
 */
@RestController
class OrderController {

	private static final int LONGEST_ITEM = 100;

	private final JdbcClient jdbc;

	private final Partners partners;

	private final Fulfilment fulfilment;

	OrderController(JdbcClient jdbc, Partners partners, Fulfilment fulfilment) {
		this.jdbc = jdbc;
		this.partners = partners;
		this.fulfilment = fulfilment;
	}

	@PostMapping("/orders")
	@ResponseStatus(HttpStatus.ACCEPTED)
	Order place(@RequestParam String item) throws InterruptedException {
		if (item.isBlank() || item.length() > LONGEST_ITEM) {
			throw new ResponseStatusException(HttpStatus.BAD_REQUEST,
					"item must have 1 to " + LONGEST_ITEM + " characters");
		}
		Order order = new Order(UUID.randomUUID(), item);
		this.partners.takePayment();
		this.jdbc.sql("insert into orders (id, item) values (?, ?)").params(order.id(), order.item()).update();
		this.fulfilment.fulfil(order);
		return order;
	}

}
