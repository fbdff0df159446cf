package dev.drain.load;

import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;

import org.awaitility.Awaitility;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

import dev.drain.benchmark.Comparison;
import dev.drain.stores.ServerProcess;
import dev.drain.stores.Store;
import dev.drain.testing.Fixtures;
import dev.drain.testing.ForkedApp;
import dev.drain.testing.Http;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * Restarts two instances in turn behind a real balancer, under load. With
 * {@code -Drestarts=20} it is the benchmark, and stock Boot takes turns with the starter.
 */
@Isolated
@Execution(ExecutionMode.SAME_THREAD)
@Timeout(value = 1, unit = TimeUnit.HOURS)
class RollingDeployIT {

	private static final boolean BENCHMARK = Integer.getInteger("restarts") != null;

	private static final int RESTARTS = Integer.getInteger("restarts", 2);

	private static final Duration DELAY = Duration.ofSeconds(BENCHMARK ? 2 : 4);

	private static final List<Variant> VARIANTS = BENCHMARK ? List.of(Variant.values()) : List.of(Variant.STARTER);

	private final Map<Variant, List<Double>> failed = new EnumMap<>(Variant.class);

	private final Map<Variant, List<Long>> accepted = new EnumMap<>(Variant.class);

	@ParameterizedTest
	@EnumSource
	void noRequestFailsAndEveryOrderIsShipped(Balancer balancer) throws Exception {
		try (ServerProcess postgres = Store.POSTGRES.start(); ServerProcess proxy = new ServerProcess()) {
			double rate = roll(balancer, postgres, proxy);
			Set<Long> shipped = OrderService.takeShipped(postgres);
			for (Variant variant : VARIANTS) {
				System.out.printf(Locale.ROOT, "| %s | %s | %,.0f | %s | %d | %,.0f requests/s | %s%n", balancer,
						variant, this.failed.get(variant).stream().mapToDouble((count) -> count).sum(),
						Comparison.spread(this.failed.get(variant), "each"),
						this.accepted.get(variant).stream().filter(Predicate.not(shipped::contains)).count(), rate,
						this.failed.get(variant));
			}
			assertThat(this.failed.get(Variant.STARTER)).hasSize(RESTARTS).containsOnly(0.0);
			assertThat(this.accepted.get(Variant.STARTER)).isNotEmpty()
				.filteredOn(Predicate.not(shipped::contains))
				.isEmpty();
		}
	}

	private double roll(Balancer balancer, ServerProcess postgres, ServerProcess proxy) throws Exception {
		List<Integer> ports = List.of(ServerProcess.freePort(), ServerProcess.freePort());
		List<ForkedApp> instances = new ArrayList<>();
		try {
			instances.add(start(postgres, ports, 0));
			instances.add(start(postgres, ports, 1));
			balancer.start(proxy, ports);
			Awaitility.await()
				.ignoreExceptions()
				.until(() -> Http.get(proxy.port(), "/ready").get().statusCode() == 200);
			try (Load load = new Load(proxy.port(), 32, 1_100)) {
				for (int turn = 0; turn < RESTARTS * VARIANTS.size(); turn++) {
					Variant variant = variant(turn);
					stop(instances.get(turn), variant, balancer, proxy, ports.get((turn + 1) % 2));
					instances.add(start(postgres, ports, turn + 2));
					balancer.route(proxy, ports);
					// Until a health check has found it
					Fixtures.work(1_200);
					this.failed.computeIfAbsent(variant, (key) -> new ArrayList<>()).add((double) load.takeFailed());
					this.accepted.computeIfAbsent(variant, (key) -> new ArrayList<>()).addAll(load.takeAccepted());
				}
				return load.perSecond();
			}
		}
		finally {
			for (ForkedApp instance : instances) {
				instance.sigterm().awaitExit();
			}
		}
	}

	private static Variant variant(int turn) {
		// The last two are stopped only to end the run
		return (turn < RESTARTS * VARIANTS.size()) ? VARIANTS.get(turn % VARIANTS.size()) : Variant.STARTER;
	}

	private static ForkedApp start(ServerProcess postgres, List<Integer> ports, int turn) throws Exception {
		return OrderService.fork(postgres)
			.properties("server.port=" + ports.get(turn % 2))
			.properties(variant(turn).properties)
			.start();
	}

	private static void stop(ForkedApp instance, Variant variant, Balancer balancer, ServerProcess proxy, int other)
			throws Exception {
		if (variant != Variant.ADVICE) {
			instance.sigterm();
		}
		// The platform's news reaches the balancer a little late
		Fixtures.work(300);
		balancer.route(proxy, List.of(other));
		if (variant == Variant.ADVICE) {
			Fixtures.work(DELAY.toMillis() - 300);
			instance.sigterm();
		}
		instance.assertExit((variant == Variant.STARTER) ? 0 : 143);
	}

	enum Variant {

		STOCK("drain.enabled=false"),

		/**
		 * Stock Boot with the usual advice: this, and a sleep before SIGTERM.
		 */
		ADVICE("drain.enabled=false", "spring.task.execution.shutdown.await-termination=true",
				"spring.task.execution.shutdown.await-termination-period=20s"),

		STARTER("drain.delay=" + DELAY);

		private final String[] properties;

		Variant(String... properties) {
			this.properties = properties;
		}

	}

}
