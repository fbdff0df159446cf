package dev.drain.load;

import java.sql.Timestamp;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

import org.awaitility.Awaitility;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

import org.springframework.jdbc.core.JdbcTemplate;

import dev.drain.benchmark.Comparison;
import dev.drain.stores.ServerProcess;
import dev.drain.stores.Store;
import dev.drain.testing.Fixtures;
import dev.drain.testing.ForkedApp;
import dev.drain.testing.Http;
import dev.drain.testing.Slow;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * Restarts two instances of the {@link Shop} in turn behind a real balancer, under load.
 * The starter has its defaults for Kubernetes. With {@code -Drestarts=20} it is the
 * benchmark, and with {@code -DplainRestarts=4} plain Spring Boot follows the starter.
 */
@Isolated
@Execution(ExecutionMode.SAME_THREAD)
@Timeout(value = 1, unit = TimeUnit.HOURS)
@Slow
class RollingDeployIT {

	private static final int PLAIN_RESTARTS = Integer.getInteger("plainRestarts", 0);

	private static final int RESTARTS = Integer.getInteger("restarts", 2);

	private static final Duration PRE_STOP_SLEEP = Duration.ofSeconds(5);

	/**
	 * How long the platform's news takes to reach a balancer that has no checks.
	 */
	private static final Duration LATE = Duration.ofSeconds(10);

	private final List<Variant> turns = new ArrayList<>(Collections.nCopies(RESTARTS, Variant.STARTER));

	private final List<Stop> stops = new ArrayList<>();

	@AutoClose
	private ServerProcess postgres;

	@AutoClose
	private ServerProcess kafka;

	private JdbcTemplate database;

	@BeforeEach
	void startServers() throws Exception {
		this.postgres = Store.POSTGRES.start();
		this.kafka = Store.KAFKA.start();
		this.database = Shop.createDatabase(this.postgres);
	}

	@ParameterizedTest
	@EnumSource
	void nothingFailsOrIsLostOrRepeated(Balancer balancer) throws Exception {
		this.turns.addAll(Collections.nCopies(PLAIN_RESTARTS, Variant.ADVICE));
		this.turns.addAll(Collections.nCopies(PLAIN_RESTARTS, Variant.PLAIN_BOOT));
		try (ServerProcess proxy = new ServerProcess()) {
			roll(balancer, proxy);
		}
		for (Variant variant : new TreeSet<>(this.turns)) {
			List<Stop> stops = stopsOf(variant);
			System.out.printf(Locale.ROOT, "| %s | %s | %d | %d | %d | %d | %s | %s | %s | %s |%n", balancer, variant,
					stops.size(), stops.stream().mapToLong(Stop::failed).sum(), lost(variant), repeated(variant),
					Comparison.spread(stops.stream().map(Stop::delayMillis).toList(), "ms"),
					Comparison.spread(stops.stream().map(Stop::millis).toList(), "ms"),
					Comparison.spread(stops.stream().map(Stop::millisAfterItsWork).toList(), "ms"),
					Comparison.spread(stops.stream().map(Stop::tasksToFinish).toList(), "tasks"));
		}
		assertThat(stopsOf(Variant.STARTER)).hasSize(RESTARTS).allSatisfy((stop) -> {
			assertThat(stop.failed()).isZero();
			assertThat(stop.tasksToFinish()).isPositive();

			assertThat(stop.millisAfterItsWork()).isLessThan(10_000);
		});
		assertThat(lost(Variant.STARTER)).as("lost tasks").isZero();
		assertThat(repeated(Variant.STARTER)).as("repeated records").isZero();
		assertThat(count("select count(distinct id) - max(id) / 2 - 1 from records where id % 2 = 0"))
			.as("skipped records")
			.isZero();
	}

	private void roll(Balancer balancer, ServerProcess proxy) throws Exception {
		List<Integer> ports = List.of(ServerProcess.freePort(), ServerProcess.freePort());
		List<ForkedApp> instances = new ArrayList<>();
		try {
			instances.add(start(ports, 0));
			instances.add(start(ports, 1));
			balancer.start(proxy, ports);
			Awaitility.await()
				.ignoreExceptions()
				.until(() -> Http.get(proxy.port(), "/ready").get().statusCode() == 200);
			try (Load load = new Load(proxy.port(), 16, 60).subscribing(proxy.port(), 8)) {
				Awaitility.await()
					.atMost(Fixtures.TIMEOUT)
					.until(() -> count("select count(*) from records") > 0
							&& count("select count(shipped) from orders") > 0);
				for (int turn = 0; turn < this.turns.size(); turn++) {
					ForkedApp instance = instances.get(turn);
					Instant signal = stop(instance, this.turns.get(turn), balancer, proxy, ports.get((turn + 1) % 2));
					instances.add(start(ports, turn + 2));
					balancer.route(proxy, ports);
					int next = turn + 2;
					Awaitility.await("the balancer to find the new instance")
						.atMost(Fixtures.TIMEOUT)
						.until(() -> count("select count(*) from orders where turn = ?", next) > 0);
					this.stops.add(measure(turn, signal, instance, load.takeFailed()));
				}
			}
		}
		finally {
			instances.forEach(ForkedApp::sigterm);
			for (ForkedApp instance : instances) {
				instance.awaitExit();
			}
		}
	}

	private ForkedApp start(List<Integer> ports, int turn) throws Exception {
		// The last two are stopped only to end the run
		Variant variant = (turn < this.turns.size()) ? this.turns.get(turn) : Variant.STARTER;
		return Shop.fork(this.postgres, this.kafka, turn)
			.properties("server.port=" + ports.get(turn % 2))
			.properties(variant.properties)
			.start();
	}

	private static Instant stop(ForkedApp instance, Variant variant, Balancer balancer, ServerProcess proxy, int other)
			throws Exception {
		Instant start = Instant.now();
		Fixtures.work((variant == Variant.ADVICE) ? PRE_STOP_SLEEP.toMillis() : 0);
		Instant signal = Instant.now();
		instance.sigterm();
		if (balancer == Balancer.NGINX) {
			Fixtures.work(Duration.between(Instant.now(), start.plus(LATE)).toMillis());
			balancer.route(proxy, List.of(other));
		}
		instance.assertExit((variant == Variant.STARTER) ? 0 : 143);
		return signal;
	}

	private Stop measure(int turn, Instant signal, ForkedApp instance, long failed) {
		Duration toExit = instance.signalToExit();
		Matcher summary = Pattern.compile("Drained in \\S+ delay ([\\d.]+)s").matcher(instance.output());
		long delay = summary.find() ? Math.round(1_000 * Double.parseDouble(summary.group(1))) : 0;
		Timestamp delayOver = Timestamp.from(signal.plusMillis(delay));
		Instant done = this.database.queryForObject(
				"select greatest(?::timestamptz, (select max(shipped) from orders where turn = ?), (select max(handled) from records where turn = ?))",
				Timestamp.class, delayOver, turn, turn)
			.toInstant();
		long tasks = count("select count(*) from orders where turn = ? and (shipped is null or shipped > ?)", turn,
				Timestamp.from(signal));
		return new Stop(failed, delay, toExit.toMillis(), Duration.between(done, signal.plus(toExit)).toMillis(),
				tasks);
	}

	private List<Stop> stopsOf(Variant variant) {
		return this.stops.subList(this.turns.indexOf(variant), this.turns.lastIndexOf(variant) + 1);
	}

	private long lost(Variant variant) {
		return count("select count(*) from orders where shipped is null and turn between ? and ?",
				this.turns.indexOf(variant), this.turns.lastIndexOf(variant));
	}

	private long repeated(Variant variant) {
		return count(
				"select count(*) from records first join records again on again.id = first.id and again.handled > first.handled where first.turn between ? and ?",
				this.turns.indexOf(variant), this.turns.lastIndexOf(variant));
	}

	private long count(String sql, Object... arguments) {
		return this.database.queryForObject(sql, Long.class, arguments);
	}

	private record Stop(long failed, double delayMillis, double millis, double millisAfterItsWork,
			double tasksToFinish) {

	}

	enum Variant {

		// The instances are too young to know a subscription by its age
		STARTER("spring.main.cloud-platform=kubernetes", "drain.web.subscriptions=/events"),

		/**
		 * Plain Spring Boot with the usual advice: this, and a sleep before SIGTERM.
		 */
		ADVICE("drain.enabled=false", "spring.lifecycle.timeout-per-shutdown-phase=3s",
				"spring.task.execution.shutdown.await-termination=true",
				"spring.task.execution.shutdown.await-termination-period=20s"),

		/**
		 * With 30 s for each phase it would only wait longer for the subscriptions.
		 */
		PLAIN_BOOT("drain.enabled=false", "spring.lifecycle.timeout-per-shutdown-phase=3s");

		private final String[] properties;

		Variant(String... properties) {
			this.properties = properties;
		}

	}

}
