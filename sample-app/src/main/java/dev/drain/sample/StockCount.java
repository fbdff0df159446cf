package dev.drain.sample;

import java.time.Duration;
import java.util.concurrent.FutureTask;

import org.springframework.boot.context.event.ApplicationReadyEvent;
import org.springframework.context.event.EventListener;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

import dev.drain.Drainable;

/**
 * Counts a warehouse, which takes far longer than any drain. So it does not finish: it
 * saves the shelf that it has reached, and the next instance goes on from there.
 */
@Component
class StockCount implements Drainable {

	private static final int SHELVES = 100_000;

	private final JdbcClient jdbc;

	private final Partners partners;

	private final FutureTask<Integer> count = new FutureTask<>(this::count);

	private volatile boolean started;

	private volatile boolean stopping;

	StockCount(JdbcClient jdbc, Partners partners) {
		this.jdbc = jdbc;
		this.partners = partners;
	}

	@EventListener(ApplicationReadyEvent.class)
	void start() {
		this.started = true;
		new Thread(this.count, "stock-count").start();
	}

	private int count() throws InterruptedException {
		int shelf = this.jdbc.sql("select coalesce(max(shelf), 0) from checkpoints").query(Integer.class).single();
		for (; shelf < SHELVES && !this.stopping; shelf++) {
			this.partners.countShelf();
		}
		this.jdbc.sql("insert into checkpoints (shelf) values (?)").param(shelf).update();
		return shelf;
	}

	@Override
	public void drain(Duration timeLeft) throws Exception {
		this.stopping = true;
		if (this.started) {
			this.count.get();
		}
	}

	@Override
	public int remaining() {
		return (this.started && !this.count.isDone()) ? 1 : 0;
	}

}
