package dev.drain.libraries;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

import org.springframework.beans.factory.DisposableBean;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.context.event.ApplicationReadyEvent;
import org.springframework.context.event.EventListener;
import org.springframework.util.Assert;

import dev.drain.testing.Fixtures;
import dev.drain.testing.Ledger;

import static dev.drain.testing.Fixtures.event;
import static dev.drain.testing.Fixtures.passGate;

/**
 * An application whose jobs come through some library. The property {@code jobs} says how
 * many arrive, and {@code millis} how long each takes.
 */
public abstract class Jobs implements DisposableBean {

	@Value("${trial}")
	protected String trial;

	@Value("${jobs:0}")
	private int jobs;

	@Value("${millis:0}")
	private long millis;

	@Value("${into-the-stop:false}")
	private boolean intoTheStop;

	private final Set<String> handled = ConcurrentHashMap.newKeySet();

	private volatile boolean destroyed;

	protected abstract void submit(String id) throws Exception;

	@EventListener(ApplicationReadyEvent.class)
	void onReady() {
		Ledger.onArrival(() -> {
			for (int id = 0; id < this.jobs; id++) {
				submit(String.valueOf(id));
			}
		});
		Fixtures.daemon("late", () -> {
			passGate("late");
			submit("late");
			event("submitted late");
		});
	}

	public void handle(String id) {
		Ledger.accept(id);
		if (this.intoTheStop) {
			Ledger.workIntoTheStop(0);
		}
		Fixtures.work(this.millis);
		Assert.state(!this.destroyed, "Destroyed under a job");
		Ledger.finish(id);
		this.handled.add(id);
		event("one finished");
	}

	void awaitHandled(String id) {
		while (!this.handled.contains(id)) {
			Fixtures.work(10);
		}
	}

	@Override
	public void destroy() {
		this.destroyed = true;
	}

}
