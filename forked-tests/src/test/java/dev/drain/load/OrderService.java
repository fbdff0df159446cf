package dev.drain.load;

import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.core.task.AsyncTaskExecutor;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;

import dev.drain.stores.ServerProcess;
import dev.drain.stores.Store;
import dev.drain.testing.Fixtures;
import dev.drain.testing.ForkedApp;
import dev.drain.testing.Stack;
import dev.drain.threads.Dispatch;

/**
 * Stores an order and sets a task running that ships it, on Spring Boot's executor unless
 * the application has a {@link Dispatch}.
 */
@RestController
class OrderService {

	private final JdbcTemplate jdbc;

	private final List<Dispatch> ways;

	@Value("${millis:10}")
	private int millis;

	OrderService(JdbcTemplate jdbc, ObjectProvider<AsyncTaskExecutor> executor, List<Dispatch> ways) {
		this.jdbc = jdbc;
		this.ways = ways.isEmpty() ? List.of(executor.getObject()::execute) : ways;

	}

	/**
	 * Describe an instance, and create its tables.
	 */
	static ForkedApp.Builder fork(ServerProcess postgres, Stack server, Class<?>... more) {
		database(postgres).execute("create unlogged table if not exists orders (id bigserial); "
				+ "create unlogged table if not exists shipped (id bigint)");
		return Store.POSTGRES
			.fork(postgres, Stream.concat(Stream.of(OrderService.class), Stream.of(more)).toArray(Class<?>[]::new))
			.with(server)
			.jvmOptions("-Ddeaf=true")
			.properties("spring.task.execution.pool.core-size=16", "spring.mvc.servlet.load-on-startup=1");
	}

	/**
	 * Return the orders that have been shipped, and forget them.
	 */
	static Set<Long> takeShipped(ServerProcess postgres) {
		return Set.copyOf(database(postgres).queryForList("delete from shipped returning id", Long.class));
	}

	private static JdbcTemplate database(ServerProcess postgres) {
		return new JdbcTemplate(new DriverManagerDataSource(
				"jdbc:postgresql://127.0.0.1:" + postgres.port() + "/postgres", "test", ""));
	}

	@PostMapping("/orders")
	String order() {
		Long id = this.jdbc.queryForObject("insert into orders default values returning id", Long.class);
		this.ways.get((int) (id % this.ways.size())).run(() -> {
			Fixtures.work(this.millis);
			this.jdbc.update("insert into shipped values (?)", id);
		});
		return String.valueOf(id);
	}

}
