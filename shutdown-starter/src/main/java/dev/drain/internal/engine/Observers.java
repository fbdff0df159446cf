package dev.drain.internal.engine;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;

import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;

import dev.drain.internal.process.ManagedProcess;

/**
 * Tells every {@link Observer}, in such a way that none can derail the drain.
 */
public final class Observers {

	private static final Log logger = LogFactory.getLog(Observers.class);

	private final List<Observer> observers = new CopyOnWriteArrayList<>();

	private final ManagedProcess process;

	public Observers(ManagedProcess process) {
		this.process = process;
	}

	public void add(Observer observer) {
		this.observers.add(observer);
	}

	public void tell(Consumer<Observer> news) {
		for (Observer observer : this.observers) {
			tell(observer, news);
		}
	}

	/**
	 * Tell each on a thread of its own, so that a blocked logger keeps neither the others
	 * nor the caller waiting for longer than the given time.
	 */
	void tellWithin(Duration limit, Consumer<Observer> news) {
		CompletableFuture<?>[] told = this.observers.stream()
			.map((observer) -> CompletableFuture.runAsync(() -> tell(observer, news),
					(action) -> this.process.spawn("drain-report", action)))
			.toArray(CompletableFuture[]::new);
		Waits.atMost(this.process, limit, CompletableFuture.allOf(told));
	}

	private static void tell(Observer observer, Consumer<Observer> news) {
		try {
			news.accept(observer);
		}
		catch (RuntimeException ex) {
			logger.warn("Could not report the drain to " + observer.getClass().getSimpleName(), ex);
		}
	}

}
