package dev.drain.libraries;

import java.util.Collections;
import java.util.concurrent.TimeUnit;

import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.EnumSource.Mode;

import dev.drain.benchmark.Comparison;
import dev.drain.libraries.discovery.Eureka;
import dev.drain.testing.Fixtures;
import dev.drain.testing.ForkedApp;
import dev.drain.testing.Ledger;

/**
 * How long a stop takes on each library, and what a rolling restart behind Eureka fails.
 */
@Isolated
@Execution(ExecutionMode.SAME_THREAD)
@Timeout(value = 1, unit = TimeUnit.HOURS)
class LibraryBenchmark {

	private static final int ROUNDS = Integer.getInteger("rounds", 3);

	@AutoClose
	private static final Servers servers = new Servers();

	@ParameterizedTest
	@EnumSource(mode = Mode.EXCLUDE, names = { "REDIS_SUBSCRIPTION", "QUARTZ" })
	void idle(Library library) throws Exception {
		Comparison.run("Idle, " + library, "ms", ROUNDS, (enabled) -> {
			try (ForkedApp app = library.fork(servers).properties(enabled, "jobs=1").start()) {
				app.open(Ledger.ARRIVAL).awaitEvent("finished 0");
				// Until it has been acknowledged
				Fixtures.work(1_200);
				return signalToExit(app);
			}
		});
	}

	@ParameterizedTest
	@EnumSource(mode = Mode.EXCLUDE, names = { "REDIS_SUBSCRIPTION", "REDIS_TOPIC", "QUARTZ" })
	void loaded(Library library) throws Exception {
		Comparison.run("Loaded, " + library, "ms", ROUNDS, (enabled) -> {
			try (ForkedApp app = library.fork(servers).properties(enabled, "jobs=60", "millis=700").start()) {
				return signalToExit(app.open(Ledger.ARRIVAL).awaitEvent("arrived").awaitEvents("one finished", 2));
			}
		});
	}

	// A thread that waits for orders would add 300 ms to each exit
	private static double signalToExit(ForkedApp app) throws Exception {
		return Comparison.signalToExit(app.stopTakingOrders());
	}

	@Test
	void rollingRestartBehindEureka() throws Exception {
		try (Eureka eureka = new Eureka(); ForkedApp client = eureka.startClient()) {
			Comparison.run("Failed in a restart behind Eureka", "requests", 5, (enabled) -> {
				int before = Collections.frequency(client.events(), "failed");
				try (ForkedApp old = eureka.instance().properties(enabled).start();
						ForkedApp next = eureka.instance().start()) {
					client.awaitEvents("served by " + old.port(), 5).awaitEvents("served by " + next.port(), 5);
					old.sigterm().awaitExit();
					// Until the caches have caught up
					Fixtures.work(3_000);
					next.sigterm().awaitExit();
				}
				return Collections.frequency(client.events(), "failed") - before;
			});
		}
	}

}
