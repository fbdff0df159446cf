package dev.drain.load;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.parallel.Isolated;

import dev.drain.stores.ServerProcess;
import dev.drain.stores.Store;
import dev.drain.testing.Advice;
import dev.drain.testing.Fixtures;
import dev.drain.testing.ForkedApp;
import dev.drain.testing.Http;
import dev.drain.testing.Ledger;
import dev.drain.testing.Slow;
import dev.drain.testing.Stack;
import dev.drain.threads.Dispatch;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * Stops each of the soak's applications three times: on plain Spring Boot, in a dry run,
 * and with a real drain. The first two must be alike, and the dry run should have named
 * whatever the drain saved or exited 1 or 143 for.
 */
@Isolated
@Timeout(value = 3, unit = TimeUnit.HOURS)
@Slow
class DryRunSoakIT {

	private static final int APPLICATIONS = Integer.getInteger("applications", 6);

	private static final long FIRST_SEED = Long.getLong("seed", 0);

	private static final int STILL_RUNNING = -1;

	private static final List<String> FAULTS = SoakIT.FAULTS.stream()
		.filter((fault) -> fault.matches("(hang|throw) .*"))
		.toList();

	private final Map<String, Integer> counts = new TreeMap<>();

	private final List<String> failures = new ArrayList<>();

	@Test
	void dryRunStopsAsPlainBootDoesAndNamesWhatADrainFinds() throws Exception {
		ExecutorService lanes = Executors.newCachedThreadPool();
		try (ServerProcess postgres = Store.POSTGRES.start()) {
			for (long seed = FIRST_SEED; seed < FIRST_SEED + APPLICATIONS; seed++) {
				SplittableRandom random = new SplittableRandom(seed);
				String fault = random.nextBoolean() ? "none" : FAULTS.get(random.nextInt(FAULTS.size()));
				Shape shape = Shape.draw(random);
				Stack server = (seed % 2 == 0) ? Stack.TOMCAT : Stack.NETTY;
				ForkedApp.Builder builder = shape.fork(postgres, server)
					.sources(Jobs.class)
					.jvmOptions("-Ddeaf=false")
					.properties("drain.timeout=7s", "drain.stall-timeout=4s", "fault=" + fault,
							"spring.reactor.netty.shutdown-quiet-period=0s");
				List<Future<Stop>> stops = lanes
					.invokeAll(Stream.of("drain.enabled=false", "drain.dry-run=true", "drain.enabled=true")
						.<Callable<Stop>>map((mode) -> () -> stop(builder.copy().properties(mode)))
						.toList());
				compare("-Dapplications=1 -Dseed=" + seed + " (" + server + ", " + fault + ", " + shape + ")", fault,
						stops.get(0).get(), stops.get(1).get(), stops.get(2).get());
			}
		}
		lanes.shutdown();
		System.out.println("| " + APPLICATIONS + " applications | " + this.counts + " |");
		assertThat(this.failures).isEmpty();
	}

	private static Stop stop(ForkedApp.Builder builder) throws Exception {
		try (ForkedApp app = builder.start()) {
			CompletableFuture<String> response = Http.get(app.port(), "/step")
				.handle((answer, ex) -> (ex == null) ? answer.statusCode() + " " + answer.headers().map().keySet()
						: "none");
			app.awaitEvent("step request").awaitEvent("step task").open(Ledger.ARRIVAL).awaitEvent("arrived");
			// Past the scan that follows start-up
			Fixtures.work(500);
			int code = app.sigterm().hasExitedAfter(Duration.ofSeconds(12)) ? app.awaitExit() : STILL_RUNNING;
			List<String> steps = app.eventsStartingWith("step ")
				.stream()
				.filter((step) -> !step.matches("hook|job|request|task"))
				.toList();
			return new Stop(code, response.getNow("none"), new TreeSet<>(app.eventsStartingWith("finished job ")),
					steps,
					app.output()
						.lines()
						.filter((line) -> line.matches(".*(Dry run:|Drained in|Drain failed|Halting).*"))
						.collect(Collectors.joining()));
		}
	}

	private void compare(String application, String fault, Stop plain, Stop dry, Stop real) {
		if (!plain.equals(new Stop(dry.code, dry.response, dry.jobs, dry.steps, ""))) {
			this.failures.add(application + " differs: " + plain + " and " + dry);
		}
		if (!plain.jobs.containsAll(real.jobs)) {
			check("saved work", dry.summary.contains("would have waited for"), application, dry, real);
		}
		if (real.code == 1 && fault.matches(".* (job|hook)")) {
			// Only a drain calls a Drainable, and a hook may begin after the summary
			count("exit 1 in a " + fault.split(" ")[1]
					+ (fault.endsWith("hook") && dry.summary.contains("Fixtures.hang") ? ", named" : ", not named"));
		}
		else if (real.code == 1 && fault.startsWith("hang") && !fault.matches(".* (task|request)")
				&& !dry.steps.contains(fault.split(" ")[1])) {
			count("exit 1 in a step that plain Spring Boot never reached, not named");
		}
		else if (real.code == 1) {
			check("exit 1", dry.summary.matches(".*would have (cut|exited 1).*"), application, dry, real);
		}
		if (real.code == 143 && real.summary.contains("drain.ignore=")) {
			check("exit 143", Stream.of(Advice.settingIn(real.summary, "drain.ignore").split("[=,]"))
				.allMatch(dry.summary::contains), application, dry, real);
		}
		else if (real.code == 143) {
			// Plain Spring Boot ends the feeder at once, so nothing shows that it would
			// go on
			count("exit 143 for a feeder, " + (dry.summary.contains(" on fed") ? "named" : "not named"));
		}
		if (real.code == 0) {
			count("exit 0, " + (dry.summary.matches(".*would have (cut|exited 1).*") ? "1 forecast"
					: (dry.summary.contains("exits 143") ? "143 held possible" : "as forecast")));
		}
	}

	private void check(String finding, boolean named, String application, Stop dry, Stop real) {
		count(finding + (named ? ", named" : ", not named"));
		if (!named) {
			this.failures
				.add(application + " did not name " + finding + ": " + dry.summary + " beside " + real.summary);
		}
	}

	private void count(String what) {
		this.counts.merge(what, 1, Integer::sum);
	}

	/**
	 * One job for each way, which outlasts a stop that does not wait for it.
	 */
	static class Jobs {

		Jobs(List<Dispatch> ways) {
			Ledger.onArrival(() -> IntStream.range(0, ways.size())
				.forEach((way) -> ways.get(way).run(Ledger.job("job " + way, 2_500))));
		}

	}

	private record Stop(int code, String response, Set<String> jobs, List<String> steps, String summary) {
	}

}
