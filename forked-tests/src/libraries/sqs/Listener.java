package dev.drain.projects;

import io.awspring.cloud.sqs.annotation.SqsListener;
import io.awspring.cloud.sqs.operations.SqsTemplate;

import org.springframework.beans.factory.annotation.Value;

import dev.drain.testing.Ledger;

/**
 * Gets one message, which finishes {@code millis} into the stop.
 */
class Listener {

	@Value("${millis}")
	private long millis;

	Listener(SqsTemplate template, @Value("${trial}") String queue) {
		Ledger.onArrival(() -> template.send(queue, "message"));
	}

	@SqsListener("${trial}")
	void on(String message) {
		if (this.millis > 0) {
			Ledger.job(message, this.millis).run();
		}
		else {
			Ledger.finish(message);
		}
	}

}
