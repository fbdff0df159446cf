package dev.drain.sample;

import java.util.ArrayList;
import java.util.List;
import java.util.UUID;

import jakarta.annotation.PreDestroy;

import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Component;

/**
 * Writes shipping notices in batches. The last batch goes out after the last task has
 * finished, and before the pool closes.
 */
@Component
class Outbox {

	private static final int BATCH = 50;

	private final List<Object[]> notices = new ArrayList<>();

	private final JdbcTemplate jdbc;

	Outbox(JdbcTemplate jdbc) {
		this.jdbc = jdbc;
	}

	synchronized void add(UUID order) {
		this.notices.add(new Object[] { order });
		if (this.notices.size() >= BATCH) {
			flush();
		}
	}

	@PreDestroy
	synchronized void flush() {
		this.jdbc.batchUpdate("insert into notices (order_id) values (?)", this.notices);
		this.notices.clear();
	}

}
