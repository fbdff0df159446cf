package dev.drain.threads;

import java.time.Duration;

import org.junit.jupiter.api.Test;

import dev.drain.testing.BesidePlainBoot;
import dev.drain.testing.ForkedApp;
import dev.drain.testing.Ledger;
import dev.drain.testing.LibraryProject;
import dev.drain.testing.OwnClassPath;
import dev.drain.testing.Slow;
import dev.drain.testing.Trial;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * Coroutines as Kotlin applications write them.
 */
@OwnClassPath
class KotlinIT {

	@Test
	void coroutinesFinishBeforeTheirScopesAreCancelledAndThoseFromStartUpAreNotAwaited() throws Exception {
		Trial trial = BesidePlainBoot.stop(LibraryProject.named("kotlin").fork("Scopes", "Orders", "Receipts"));
		assertThat(trial.assertExit(0).assertFasterThan(Duration.ofSeconds(7)).finished())
			.containsExactlyInAnyOrder("bean", "field", "nested", "delegate", "lazy");
	}

	@Test
	@Slow
	void endlessCoroutineIsNamed() throws Exception {
		try (ForkedApp app = LibraryProject.named("kotlin")
			.fork("Follower")
			.properties("drain.stall-timeout=1s")
			.start()) {
			assertThat(app.open(Ledger.ARRIVAL).awaitEvent("arrived").sigterm().assertExit(143).output())
				.contains("Cannot vouch for 1 coroutine from dev.drain.projects.Follower (prices)");
		}
	}

}
