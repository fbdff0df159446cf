package dev.drain.testing;

import java.util.concurrent.CompletableFuture;

/**
 * The record of accepted and finished work that a stop is judged by. A forked application
 * writes it to standard output, so the starter has no part in it.
 */
public final class Ledger {

	static final String ACCEPTED = "accepted ";

	static final String FINISHED = "finished ";

	public static final String ARRIVAL = "arrival";

	private static final CompletableFuture<Void> closing = new CompletableFuture<>();

	private Ledger() {
	}

	public static void accept(Object id) {
		Fixtures.event(ACCEPTED + id);
	}

	public static void finish(Object id) {
		Fixtures.event(FINISHED + id);
	}

	/**
	 * Accept a job that is sure to be in progress when the stop begins.
	 * @param id its name in the ledger
	 * @param millis how far into the stop it finishes
	 * @return the job
	 */
	public static Runnable job(Object id, long millis) {
		accept(id);
		return () -> {
			workIntoTheStop(millis);
			finish(id);
		};
	}

	/**
	 * Wait until the context begins to close, and then stand in for work that takes time.
	 * @param millis how long
	 */
	public static void workIntoTheStop(long millis) {
		closing.join();
		Fixtures.work(millis);
	}

	/**
	 * Have work arrive after start-up, on a thread of its own, as a request would bring
	 * it.
	 * @param arrival hands the work in
	 */
	public static void onArrival(Fixtures.Action arrival) {
		Fixtures.daemon(ARRIVAL, () -> {
			Fixtures.passGate(ARRIVAL);
			arrival.run();
			Fixtures.event("arrived");
		});
	}

	static void onClosing() {
		closing.complete(null);
	}

}
