package dev.drain.projects;

import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;

import io.github.resilience4j.retry.annotation.Retry;

import org.springframework.beans.factory.ObjectProvider;

import dev.drain.testing.Ledger;

/**
 * Takes a payment that succeeds at the third attempt.
 */
class Payments {

	private final AtomicInteger attempts = new AtomicInteger();

	Payments(ObjectProvider<Payments> proxy) {
		Ledger.onArrival(() -> {
			Ledger.accept("payment");
			proxy.getObject().charge();
		});
	}

	@Retry(name = "payments")
	CompletableFuture<String> charge() {
		if (this.attempts.incrementAndGet() < 3) {
			return CompletableFuture.failedFuture(new IOException());
		}
		Ledger.finish("payment");
		return CompletableFuture.completedFuture("paid");
	}

}
