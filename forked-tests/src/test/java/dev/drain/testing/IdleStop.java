package dev.drain.testing;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * Checks that an idle application exits 0, about as quickly as on plain Spring Boot.
 */
public final class IdleStop {

	private static final Duration MARGIN = Duration.ofMillis(2500);

	private IdleStop() {
	}

	public static void assertNoSlowerThanPlainBoot(ForkedApp.Builder application) throws Exception {
		assertNoSlowerThanPlainBoot(application, (trial) -> {
		});
	}

	public static void assertNoSlowerThanPlainBoot(ForkedApp.Builder application,
			BesidePlainBoot.Script beforeTheSignal) throws Exception {
		List<Duration> times = new ArrayList<>();
		BesidePlainBoot.stop(application, (trial) -> {
			beforeTheSignal.play(trial);
			trial.app().sigterm().awaitExit();
			times.add(trial.app().signalToExit());
		}).assertExit(0).assertFasterThan(times.get(0).plus(MARGIN));

	}

}
