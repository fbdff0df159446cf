package dev.drain.threads;

import java.time.Duration;

import org.junit.jupiter.api.Test;

import dev.drain.testing.BesidePlainBoot;
import dev.drain.testing.LibraryProject;
import dev.drain.testing.OwnClassPath;
import dev.drain.testing.Trial;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * Resilience4j keeps its retries on a scheduler that only its aspect holds.
 */
@OwnClassPath
class Resilience4jIT {

	@Test
	void futureIsRetriedUntilItSucceeds() throws Exception {
		Trial trial = BesidePlainBoot.stop(LibraryProject.named("resilience4j")
			.fork("Payments")
			.properties("resilience4j.retry.instances.payments.wait-duration=1500ms"));
		assertThat(trial.assertExit(0).assertFasterThan(Duration.ofSeconds(7)).finished()).containsExactly("payment");
	}

}
