package dev.drain.load;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.parallel.Isolated;

import dev.drain.stores.ServerProcess;
import dev.drain.stores.Store;
import dev.drain.testing.Fixtures;
import dev.drain.testing.ForkedApp;
import dev.drain.testing.Http;
import dev.drain.testing.Slow;
import dev.drain.testing.Stack;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * Stops a loaded application of a random {@link Shape} at a random moment, with a random
 * fault. {@code -Dstops} says how often, and {@code -Dseed} where to begin, so that a
 * failure replays.
 */
@Isolated
@Timeout(value = 3, unit = TimeUnit.HOURS)
@Slow
class SoakIT {

	private static final int STOPS = Integer.getInteger("stops", 6);

	private static final long FIRST_SEED = Long.getLong("seed", 0);

	private static final Duration TIMEOUT = Duration.ofSeconds(6);

	/**
	 * The target is one second, which a long run reports on. This leaves a busy machine
	 * room.
	 */
	private static final Duration LATEST = TIMEOUT.plusSeconds(3);

	private static final int SIDE_BY_SIDE = 3;

	static final List<String> FAULTS = List.of("hang request", "hang task", "hang listener", "hang web", "hang job",
			"hang workers", "hang destroy", "hang store", "hang hook", "throw listener", "throw web", "throw job",
			"throw workers", "throw destroy", "throw store", "frozen store", "second signal", "blocked output");

	private final AtomicLong nextSeed = new AtomicLong(FIRST_SEED);

	private final Queue<String> failures = new ConcurrentLinkedQueue<>();

	private final Map<String, Integer> outcomes = new ConcurrentSkipListMap<>();

	private final AtomicLong slowest = new AtomicLong();

	@Test
	void everyStopEndsInTimeAndItsExitCodeIsTrue() throws Exception {

		ExecutorService lanes = Executors.newFixedThreadPool(SIDE_BY_SIDE);
		for (Future<Void> lane : lanes.invokeAll(Collections.<Callable<Void>>nCopies(SIDE_BY_SIDE, this::lane))) {
			lane.get();
		}
		lanes.shutdown();
		System.out.println("| " + STOPS + " stops | slowest " + this.slowest + " ms of " + TIMEOUT.toMillis() + " | "
				+ this.outcomes + " |");
		assertThat(this.failures).isEmpty();
	}

	private Void lane() throws Exception {
		try (ServerProcess postgres = Store.POSTGRES.start()) {
			for (long seed = this.nextSeed.getAndIncrement(); seed < FIRST_SEED + STOPS; seed = this.nextSeed
				.getAndIncrement()) {
				SplittableRandom random = new SplittableRandom(seed);
				String fault = random.nextBoolean() ? "none" : FAULTS.get(random.nextInt(FAULTS.size()));
				Shape shape = Shape.draw(random);
				try {
					stop(postgres, shape, fault, random);
				}
				catch (AssertionError ex) {
					this.failures
						.add("-Dstops=1 -Dseed=" + seed + " (" + fault + ", " + shape + "): " + ex.getMessage());
				}
			}
		}
		return null;
	}

	private void stop(ServerProcess postgres, Shape shape, String fault, SplittableRandom random) throws Exception {
		try (ForkedApp app = shape.fork(postgres, Stack.TOMCAT)
			.properties("drain.timeout=" + TIMEOUT, "drain.groups.stores.beans=replica", "fault=" + fault)
			.start()) {
			app.stopReadingAt("flooding");
			Http.get(app.port(), "/step");
			app.awaitEvent("step request").awaitEvent("step task");
			Load load = new Load(app.port(), 8, 200);
			int code;
			try (load) {
				Fixtures.work(random.nextInt(1_000));
				code = signal(app, postgres, fault, random);
			}
			String kind = (fault.equals("none") && shape.isUnsure()) ? "none, beside a feeder or an unsure loop"
					: fault.replaceFirst("^(hang|throw) .*", "$1");
			if (fault.equals("none") && code != (shape.isUnsure() ? 143 : 0)) {
				System.out.println(shape + app.output().replaceFirst("(?s).*(Drain(ed| failed) in.*)", ": $1"));
			}
			this.outcomes.merge(kind + " exit " + code, 1, Integer::sum);
			this.slowest.accumulateAndGet(app.signalToExit().toMillis(), Math::max);
			judge(app, fault, code, load.takeAccepted(), OrderService.takeShipped(postgres));
		}
	}

	private static int signal(ForkedApp app, ServerProcess postgres, String fault, SplittableRandom random)
			throws Exception {
		try {
			if (fault.equals("frozen store")) {
				postgres.freeze();
			}
			app.sigterm();
			if (fault.equals("second signal")) {
				app.awaitOutput("SIGTERM: draining");
				Fixtures.work(300 + random.nextInt(300));
				app.sigterm();
			}
			return app.awaitExit();
		}
		finally {
			postgres.thaw();
		}
	}

	private static void judge(ForkedApp app, String fault, int code, List<Long> accepted, Set<Long> shipped) {
		String log = app.output().replaceAll(".*x{100}\n?", "");
		assertThat(app.signalToExit()).as(log).isLessThan(LATEST);
		assertThat(app.events()).as(log).filteredOn((event) -> event.startsWith("step")).doesNotHaveDuplicates();
		if (fault.equals("none")) {
			assertThat(code).as(log).isEqualTo(log.contains("Cannot vouch for") ? 143 : 0);
			assertThat(app.events()).as(log).contains("flushed");
		}
		// The drain may be over before the pipe is full
		else if (!fault.equals("blocked output")) {
			assertThat(code).as(log).isOne();
		}
		if (code == 0) {
			assertThat(shipped).as(log).containsAll(accepted).contains(0L);
		}
		if (code == 0 && fault.equals("none")) {
			assertThat(app.events()).as(log)
				.containsAll(app.events()
					.stream()
					.filter((event) -> event.startsWith("accepted"))
					.map((event) -> event.replace("accepted", "finished"))
					.toList());
		}
		if (fault.matches("(hang|throw) .*")) {
			assertThat(app.events()).as(log).contains("step store");
		}
	}

}
