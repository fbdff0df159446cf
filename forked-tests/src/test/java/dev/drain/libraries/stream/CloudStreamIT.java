package dev.drain.libraries.stream;

import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

import dev.drain.libraries.Library;
import dev.drain.libraries.Servers;
import dev.drain.testing.ForkedApp;
import dev.drain.testing.Ledger;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * What {@link LibrariesIT} does not cover of Spring Cloud Stream.
 */
class CloudStreamIT {

	private static final String CONSUMER = "spring.cloud.stream.kafka.binder.consumer-properties.";

	@AutoClose
	private static final Servers servers = new Servers();

	@Test
	void kafkaBindingStopsWithinItsPollOnRequest() throws Exception {
		try (ForkedApp app = Library.STREAM_KAFKA.fork(servers)
			.properties("spring.kafka.listener.immediate-stop=true", "jobs=20", "into-the-stop=true", "millis=500")
			// So that one poll brings them all
			.properties(CONSUMER + "fetch.min.bytes=1000000", CONSUMER + "fetch.max.wait.ms=4000")
			.start()) {
			app.open(Ledger.ARRIVAL).awaitEvent("accepted 0").sigterm().assertExit(0);
			assertThat(app.events()).contains("finished 0").doesNotContain("accepted 4");
		}
	}

}
