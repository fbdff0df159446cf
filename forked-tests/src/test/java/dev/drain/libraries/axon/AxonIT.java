package dev.drain.libraries.axon;

import java.nio.file.Path;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import dev.drain.testing.BesidePlainBoot;
import dev.drain.testing.ForkedApp;
import dev.drain.testing.IdleStop;
import dev.drain.testing.LibraryProject;
import dev.drain.testing.OwnClassPath;
import dev.drain.testing.Slow;
import dev.drain.testing.Trial;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * Axon Framework without Axon Server. Its events and tokens are stored in memory.
 */
@OwnClassPath
class AxonIT {

	// Axon writes a machine id there
	@TempDir
	private Path home;

	@ParameterizedTest
	@ValueSource(strings = { "tracking", "pooled" })
	void eventInProgressFinishesAndRequestsAndTasksCanStillPublish(String mode) throws Exception {
		Trial trial = BesidePlainBoot.stop(orders(mode), (run) -> {
			run.request("/order").app().awaitEvent("accepted invoice 0");
			run.sigtermAt("ordering");
		}).assertExit(0);
		assertThat(trial.finished()).containsExactlyInAnyOrder("/order", "invoice 0", "mail");
		assertThat(trial.app().events()).contains("invoices stored 0").doesNotContain("invoices stored 1");
	}

	@Test
	@Slow
	void idleApplicationStopsAsQuicklyAsOnPlainBoot() throws Exception {
		IdleStop.assertNoSlowerThanPlainBoot(orders("tracking"));
	}

	@Test
	@Slow
	void versionThatHasMovedItsClassesGivesAWarningAndExitCode143() throws Exception {
		try (ForkedApp app = LibraryProject.named("axon5")
			.fork()
			.onNewestJava()
			.jvmOptions("-Duser.home=" + this.home, "-Daxoniq.update-checker.disabled=true")
			.properties("axon.axonserver.enabled=false", "axon.update-check.disabled=true",
					"spring.docker.compose.enabled=false")
			.start()) {
			assertThat(app.awaitOutput("Not watched in a drain").sigterm().assertExit(143).output())
				.contains("Axon has no class", "Cannot vouch for drainAxonAdapter");
		}
	}

	private ForkedApp.Builder orders(String mode) throws Exception {
		return LibraryProject.named("axon")
			.fork("Orders")
			.jvmOptions("-Duser.home=" + this.home, "-Daxoniq.update-checker.disabled=true")
			.properties("axon.axonserver.enabled=false", "axon.update-check.disabled=true",
					"axon.serializer.general=jackson", "axon.eventhandling.processors.invoices.mode=" + mode,
					"axon.eventhandling.processors.invoices.initial-segment-count=1",
					"axon.eventhandling.processors.mails.mode=subscribing");
	}

}
