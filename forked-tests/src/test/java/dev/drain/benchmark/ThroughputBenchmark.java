package dev.drain.benchmark;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Collectors;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import reactor.core.publisher.Mono;

import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

import dev.drain.testing.EveryCase;
import dev.drain.testing.ForkedApp;
import dev.drain.web.Server;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * What the starter costs a request. Needs {@code wrk} on the path.
 * <p>
 * No two JVMs compile the same code equally well, so there are two of each kind. All stay
 * up and take turns in short rounds, so that a noisy machine is as noisy for each.
 */
@Isolated
@Execution(ExecutionMode.SAME_THREAD)
@Timeout(value = 1, unit = TimeUnit.HOURS)
class ThroughputBenchmark {

	private static final String PLAIN_BOOT = "drain.enabled=false";

	private static final String STARTER = "drain.enabled=true";

	private static final String UNTRACKED = "drain.ignore=reactorSubscriptions";

	private static final int WARM_UP_SECONDS = 25;

	private static final int ROUNDS = Integer.getInteger("rounds", 15);

	@ParameterizedTest
	@EnumSource(names = { "TOMCAT", "JETTY" })
	void servlet(Server server) throws Exception {
		compare(server, "/hello", PLAIN_BOOT, STARTER);
	}

	@Test
	void reactive() throws Exception {
		compare(Server.NETTY, "/hello", PLAIN_BOOT, UNTRACKED, STARTER);
	}

	@Test
	void reactiveHandlerThatSubscribes() throws Exception {
		compare(Server.NETTY, "/audited", UNTRACKED, STARTER);
	}

	private static void compare(Server server, String path, String... kinds) throws Exception {
		List<Contender> jvms = new ArrayList<>();
		try {
			for (int i = 0; i < 2 * kinds.length; i++) {
				String kind = kinds[i % kinds.length];
				jvms.add(new Contender(kind, start(server, kind), new ArrayList<>()));
				wrk(jvms.get(i).app(), path, WARM_UP_SECONDS);
			}
			List<Contender> turns = new ArrayList<>(jvms);
			for (int round = 0; round < ROUNDS; round++) {
				Collections.shuffle(turns, new Random(round));
				for (Contender jvm : turns) {
					jvm.rates().add(wrk(jvm.app(), path, 1));
				}
			}
			double base = meanOf(kinds[0], jvms);
			for (String kind : kinds) {
				String each = jvms.stream()
					.filter((jvm) -> jvm.kind().equals(kind))
					.map((jvm) -> Comparison.spread(jvm.rates(), "requests/s"))
					.collect(Collectors.joining(" | "));
				System.out.printf(Locale.ROOT, "| %s %s | %s | %s | %.3f |%n", server, path, kind, each,
						meanOf(kind, jvms) / base);
			}
		}
		finally {
			jvms.forEach((jvm) -> jvm.app().close());
		}
	}

	private static double meanOf(String kind, List<Contender> jvms) {
		return jvms.stream()
			.filter((jvm) -> jvm.kind().equals(kind))
			.mapToDouble((jvm) -> Comparison.median(jvm.rates()))
			.average()
			.orElseThrow();
	}

	@ParameterizedTest
	@CsvSource({ "TOMCAT, /hello", "NETTY, /audited" })
	@EveryCase
	void heap(Server server, String path) throws Exception {
		try (ForkedApp app = start(server, STARTER)) {
			wrk(app, path, 5);
			double before = Comparison.liveHeapMegabytes(app);
			double requests = 0;
			while (requests < 1_000_000) {
				requests += 5 * wrk(app, path, 5);
			}
			System.out.printf(Locale.ROOT,
					"| Live heap before and after a million requests, %s | %.1f MB | %.1f MB |%n", server, before,
					Comparison.liveHeapMegabytes(app));
		}
	}

	private static ForkedApp start(Server server, String property) throws Exception {
		return ((server == Server.NETTY) ? server.fork(Audited.class) : server.fork())
			.jvmOptions("-XX:TieredStopAtLevel=4", "-Xms512m", "-Xmx512m")
			.properties(property)
			.start();
	}

	static double wrk(ForkedApp app, String path, int seconds) throws Exception {
		Process wrk = new ProcessBuilder("wrk", "-t1", "-c16", "-d" + seconds, "http://127.0.0.1:" + app.port() + path)
			.start();
		String report = new String(wrk.getInputStream().readAllBytes());
		assertThat(report).doesNotContain("Non-2xx").contains("Requests/sec:");
		return Double.parseDouble(report.replaceAll("(?s).*Requests/sec:\\s*(\\S+).*", "$1"));
	}

	private record Contender(String kind, ForkedApp app, List<Double> rates) {
	}

	@RestController
	static class Audited {

		private final LongAdder audited = new LongAdder();

		@GetMapping("/audited")
		String audited() {
			// It must outlast the call, or it would not be tracked
			Mono.delay(Duration.ofMillis(5)).subscribe((tick) -> this.audited.increment());
			return "hello";
		}

	}

}
