package dev.drain.boot3;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

import dev.drain.testing.BesidePlainBoot;
import dev.drain.testing.ForkedApp;
import dev.drain.testing.Trial;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * Checks that an idle application exits 0, about as quickly as on plain Spring Boot.
 */
final class IdleStop {

	private static final Duration MARGIN = Duration.ofMillis(2500);

	private IdleStop() {
	}

	static void assertNoSlowerThanPlainBoot(ForkedApp.Builder application) throws Exception {
		assertNoSlowerThanPlainBoot(application, (trial) -> {
		});
	}

	static void assertNoSlowerThanPlainBoot(ForkedApp.Builder application, BesidePlainBoot.Script beforeTheSignal)
			throws Exception {
		List<Duration> times = new ArrayList<>();
		Trial stop = BesidePlainBoot.stop(application, (trial) -> {
			beforeTheSignal.play(trial);
			trial.app().sigterm().awaitExit();
			times.add(trial.app().signalToExit());
		}).assertExit(0).assertFasterThan(times.get(0).plus(MARGIN));
		assertThat(stop.app().output()).doesNotContain("Not watched");
	}

}
