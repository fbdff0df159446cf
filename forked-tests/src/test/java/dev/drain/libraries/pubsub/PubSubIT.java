package dev.drain.libraries.pubsub;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

import dev.drain.stores.ServerProcess;
import dev.drain.testing.BesidePlainBoot;
import dev.drain.testing.ForkedApp;
import dev.drain.testing.LibraryProject;
import dev.drain.testing.OwnClassPath;
import dev.drain.testing.Slow;
import dev.drain.testing.Trial;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * Spring Cloud GCP with the real Pub/Sub client. The server is a stand-in.
 */
@OwnClassPath
class PubSubIT {

	@ParameterizedTest
	@ValueSource(strings = { "Subscription", "SubscriberBean" })
	void messagesInProgressAreAcknowledgedAndTheOthersGoBackToTheServer(String source) throws Exception {
		withABacklog(fork("Project", source), "handling", (server, stop) -> {
			assertThat(stop.finished()).containsExactly("m0", "m1", "m2", "m3");
			assertThat(messages(server, stop, "rejected")).hasSize(96).doesNotContainAnyElementsOf(stop.finished());
			stop.assertFasterThan(Duration.ofSeconds(12));
		});
	}

	// The server would send the rejected messages straight back on a stream that is open
	@Test
	@Slow
	void everyStreamClosesWithoutWaitingForTheMessagesOfAnother() throws Exception {
		withABacklog(
				fork("Project", "Subscription").properties("spring.cloud.gcp.pubsub.subscriber.parallel-pull-count=2"),
				"handling",
				(server, stop) -> assertThat(server.events()
					.stream()
					.takeWhile((event) -> !event.startsWith(stop.name() + " acknowledged"))
					.filter((stop.name() + " closed a stream")::equals)).hasSize(2));
	}

	@Test
	@Slow
	void taskThatWaitsForAFetchedMessageGetsIt() throws Exception {
		withABacklog(fork("Project", "Subscription", "AwaitedReply"), "arrived",
				(server, stop) -> assertThat(stop.finished()).contains("m5", "task"));
	}

	@ParameterizedTest
	@CsvSource({ "WAIT_FOR_PROCESSING, 6000, 1", "NACK_IMMEDIATELY, 500, 1", "WAIT_FOR_PROCESSING, 500, 0" })
	@Slow
	void subscribersOwnLimitStandsAndWhatItRejectsIsAFailure(String mode, int millis, int code) throws Exception {
		int port = ServerProcess.freePort();
		try (ForkedApp server = startServer(port);
				ForkedApp app = fork("Project", "ImpatientSubscriber")
					.properties("spring.cloud.gcp.pubsub.emulator-host=127.0.0.1:" + port, "trial=impatient",
							"mode=" + mode, "millis=" + millis)
					.start()) {
			server.awaitEvent("impatient received m99");
			assertThat(app.awaitEvent("handling")
				.sigterm()
				.assertExit(code)
				.output()
				.contains("Raise its SubscriberShutdownSettings")).isEqualTo(code == 1);
		}
	}

	private static ForkedApp startServer(int port) throws Exception {
		return fork("StandInServer")
			.properties("grpc-port=" + port, "backlog=100", "drain.enabled=false",
					"spring.cloud.gcp.pubsub.enabled=false")
			.start();
	}

	private static void withABacklog(ForkedApp.Builder subscriber, String event, BiConsumer<ForkedApp, Trial> check)
			throws Exception {
		int port = ServerProcess.freePort();
		try (ForkedApp server = startServer(port)) {
			subscriber.properties("spring.cloud.gcp.pubsub.emulator-host=127.0.0.1:" + port,
					"drain.stall-timeout=500ms");
			check.accept(server, BesidePlainBoot.stop(subscriber, (trial) -> {
				server.awaitEvent(trial.name() + " received m99");
				trial.app().awaitEvents("handling", 4);
				trial.sigtermAt(event);
				server.open(trial.name()).awaitEvent(trial.name() + " is over");
				messages(server, trial, "acknowledged")
					.forEach((id) -> trial.expect(id, CompletableFuture.completedFuture(true)));
			}).assertExit(0));
		}
	}

	private static List<String> messages(ForkedApp server, Trial trial, String outcome) {
		return server.eventsStartingWith(trial.name() + " " + outcome + " ");
	}

	// Google's SDK must not look for credentials or for a metadata server
	private static ForkedApp.Builder fork(String... sources) throws Exception {
		return LibraryProject.named("pubsub")
			.fork(sources)
			.environment("NO_GCE_CHECK", "true")
			.properties("spring.cloud.gcp.core.enabled=false");
	}

}
