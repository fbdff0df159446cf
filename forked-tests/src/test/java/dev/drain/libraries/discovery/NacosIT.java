package dev.drain.libraries.discovery;

import java.nio.file.Path;
import java.time.Duration;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import dev.drain.stores.ServerProcess;
import dev.drain.testing.BesidePlainBoot;
import dev.drain.testing.Fixtures;
import dev.drain.testing.ForkedApp;
import dev.drain.testing.Http;
import dev.drain.testing.LibraryProject;
import dev.drain.testing.OwnClassPath;
import dev.drain.testing.Slow;
import dev.drain.testing.Trial;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * Spring Cloud Alibaba with the real Nacos client. The server is a stand-in.
 */
@OwnClassPath
class NacosIT {

	private static final String WAIT = "spring.cloud.nacos.discovery.graceful-shutdown-wait-time";

	// Nacos writes its logs and its cache there
	@TempDir
	private Path home;

	private int grpcPort;

	@Test
	void idleServiceDeregistersAndWaitsOnlyOnce() throws Exception {
		try (ForkedApp server = startServer()) {
			BesidePlainBoot.stop(service(), (trial) -> {
				int port = trial.app().port();
				server.awaitEvent("registerInstance " + port);
				trial.app().sigterm();
				server.awaitEvent("deregisterInstance " + port);
				Fixtures.work(2_000);
				// Plain Spring Boot does not answer: Nacos's hook makes it skip its wait
				trial.expect("a late client's request",
						Http.get(port, "/").thenApply((response) -> response.statusCode() == 404));
			}).assertExit(0).assertFasterThan(Duration.ofSeconds(9));
		}
	}

	@ParameterizedTest
	@CsvSource({ "5, 10000, 10", "5, 4000, 5", "1, , 1" })
	@Slow
	void stopTakesTheLongerOfTheDelayAndAConfiguredWait(int delay, Integer wait, int seconds) throws Exception {
		String[] waits = (wait != null) ? new String[] { WAIT + "=" + wait } : new String[0];
		try (ForkedApp server = startServer();
				ForkedApp app = service().properties("drain.delay=" + delay + "s").properties(waits).start()) {
			server.awaitEvent("registerInstance " + app.port());
			assertThat(app.sigterm().assertExit(0).signalToExit()).isBetween(Duration.ofSeconds(seconds),
					Duration.ofMillis(seconds * 1000L + 3_500));
		}
	}

	@Test
	@Slow
	void timeoutGrowsToFitTheWaitOfNacos() throws Exception {
		try (ForkedApp server = startServer(); ForkedApp app = service().properties(WAIT + "=60000").start()) {
			server.awaitEvent("registerInstance " + app.port());
			assertThat(app.output()).containsPattern("Drain plan: .*; timeout ([6-9]\\d(\\.\\d+)?s|1m)");
		}
	}

	@Test
	@Slow
	void clientThatIsStillOpenClosesBeforeTheHookOfNacos() throws Exception {
		try (ForkedApp server = startServer()) {
			// Deregistering would close the client at the signal
			ForkedApp.Builder consumer = service("Consumer")
				.properties("spring.cloud.nacos.discovery.register-enabled=false", WAIT + "=0");
			Trial trial = BesidePlainBoot.stop(consumer).assertExit(0);
			assertThat(trial.app().events()).contains("found [orders]");
		}
	}

	private ForkedApp startServer() throws Exception {
		this.grpcPort = ServerProcess.freePort();
		return fork("StandInServer")
			.properties("grpc-port=" + this.grpcPort, "drain.enabled=false", "spring.main.web-application-type=none",
					"spring.cloud.nacos.discovery.enabled=false")
			.start();
	}

	private ForkedApp.Builder service(String... sources) throws Exception {
		// The client adds 1000 to the port for gRPC
		return fork(sources).properties("spring.application.name=orders", "spring.cloud.nacos.discovery.ip=127.0.0.1",
				"spring.cloud.nacos.discovery.server-addr=127.0.0.1:" + (this.grpcPort - 1000));
	}

	private ForkedApp.Builder fork(String... sources) throws Exception {
		return LibraryProject.named("nacos").fork(sources).jvmOptions("-Duser.home=" + this.home);
	}

}
