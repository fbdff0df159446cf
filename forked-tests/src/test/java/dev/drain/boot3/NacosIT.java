package dev.drain.boot3;

import java.nio.file.Path;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

import dev.drain.stores.ServerProcess;
import dev.drain.testing.BesidePlainBoot;
import dev.drain.testing.ForkedApp;
import dev.drain.testing.LibraryProject;
import dev.drain.testing.Slow;
import dev.drain.testing.Trial;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * Spring Cloud Alibaba with the real Nacos client. The server is a stand-in.
 */
@Slow
class NacosIT {

	// Nacos writes its logs and its cache there
	@TempDir
	private Path home;

	private int grpcPort;

	@Test
	void idleServiceDeregistersAndExitsZero() throws Exception {
		try (ForkedApp server = startServer()) {
			BesidePlainBoot.stop(service(), (trial) -> {
				int port = trial.app().port();
				server.awaitEvent("registerInstance " + port);
				trial.app().sigterm().awaitExit();
				server.awaitEvent("deregisterInstance " + port);
			}).assertExit(0);
		}
	}

	@Test
	void clientThatIsStillOpenClosesBeforeTheHookOfNacos() throws Exception {
		try (ForkedApp server = startServer()) {
			// Deregistering would close the client at the signal
			ForkedApp.Builder consumer = service("Consumer").properties(
					"spring.cloud.nacos.discovery.register-enabled=false",
					"spring.cloud.nacos.discovery.graceful-shutdown-wait-time=0");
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
