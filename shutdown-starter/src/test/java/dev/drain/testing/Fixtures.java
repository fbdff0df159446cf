package dev.drain.testing;

import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * What the beans of a forked application use to talk to the test.
 */
public final class Fixtures {

	/**
	 * How long to wait for something that is sure to happen.
	 */
	public static final Duration TIMEOUT = Duration.ofSeconds(60);

	static final String EVENT = "EVENT ";

	private static final Map<String, CountDownLatch> gates = new ConcurrentHashMap<>();

	private Fixtures() {
	}

	public static void event(String event) {
		System.out.println(EVENT + event);
	}

	/**
	 * Record the event {@code at <gate>}, and wait until the test opens the gate.
	 * @param gate the gate's name
	 */
	public static void passGate(String gate) {
		event("at " + gate);
		try {
			latch(gate).await();
		}
		catch (InterruptedException ex) {
			event("interrupted at " + gate);
			throw new IllegalStateException(ex);
		}
	}

	public static void open(String gate) {
		latch(gate).countDown();
	}

	private static CountDownLatch latch(String gate) {
		return gates.computeIfAbsent(gate, (key) -> new CountDownLatch(1));
	}

	/**
	 * Record the event {@code hanging}, and never return, interrupted or not.
	 */
	public static void hang() {
		event("hanging");
		while (true) {
			Thread.interrupted();
			LockSupport.parkNanos(TimeUnit.DAYS.toNanos(1));
		}
	}

	/**
	 * Stand in for work that takes time.
	 * @param millis how long
	 */
	public static void work(long millis) {
		try {
			Thread.sleep(millis);
		}
		catch (InterruptedException ex) {
			throw new IllegalStateException(ex);
		}
	}

	public static void daemon(String name, Action action) {
		Thread thread = new Thread(() -> {
			try {
				action.run();
			}
			catch (Exception ex) {
				throw new IllegalStateException(ex);
			}
		}, name);
		thread.setDaemon(true);
		thread.start();
	}

	public interface Action {

		void run() throws Exception;

	}

}
