package dev.drain.threads;

import jakarta.annotation.PreDestroy;

import dev.drain.testing.Ledger;

/**
 * Work that needs its bean: a mail counts as finished only if the bean is still open
 * then.
 */
class Mailer {

	private volatile boolean closed;

	Runnable mail(Object id, long millis) {
		Ledger.accept(id);
		return () -> {
			Ledger.workIntoTheStop(millis);
			if (!this.closed) {
				Ledger.finish(id);
			}
		};
	}

	@PreDestroy
	void close() {
		this.closed = true;
	}

}
