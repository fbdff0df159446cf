package dev.drain.boot3;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import dev.drain.stores.ServerProcess;
import dev.drain.testing.BesidePlainBoot;
import dev.drain.testing.ForkedApp;
import dev.drain.testing.LibraryProject;
import dev.drain.testing.Slow;
import dev.drain.testing.Trial;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * Spring Cloud GCP with the real Pub/Sub client. The server is a stand-in.
 */
@Slow
class PubSubIT {

	@ParameterizedTest
	@ValueSource(strings = { "Subscription", "SubscriberBean" })
	void messagesThatWereFetchedAreAcknowledgedAndNoMoreAreTaken(String source) throws Exception {
		int port = ServerProcess.freePort();
		try (ForkedApp server = fork("StandInServer")
			.properties("grpc-port=" + port, "backlog=100", "drain.enabled=false",
					"spring.cloud.gcp.pubsub.enabled=false")
			.start()) {
			ForkedApp.Builder subscriber = fork("Project", source).properties(
					"spring.cloud.gcp.pubsub.emulator-host=127.0.0.1:" + port,
					"spring.cloud.gcp.pubsub.subscriber.flow-control.max-outstanding-element-count=8",
					"drain.stall-timeout=500ms");
			Trial stop = BesidePlainBoot.stop(subscriber, (trial) -> {
				trial.app().awaitEvents("handling", 4).sigterm().awaitExit();
				server.open(trial.name()).awaitEvent(trial.name() + " is over");
				String acknowledged = trial.name() + " acknowledged ";
				server.events()
					.stream()
					.filter((event) -> event.startsWith(acknowledged))
					.forEach((event) -> trial.expect(event.substring(acknowledged.length()),
							CompletableFuture.completedFuture(true)));
			}).assertExit(0);
			assertThat(stop.finished()).hasSize(8);
			stop.assertFasterThan(Duration.ofSeconds(12));
		}
	}

	// Google's SDK must not look for credentials or for a metadata server
	private static ForkedApp.Builder fork(String... sources) throws Exception {
		return LibraryProject.named("pubsub")
			.fork(sources)
			.environment("NO_GCE_CHECK", "true")
			.properties("spring.cloud.gcp.core.enabled=false");
	}

}
